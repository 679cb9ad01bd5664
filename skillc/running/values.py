"""Values on their way to a script: typed on a command line, read as JSON, or given by a step."""

from collections.abc import Iterable
from contextlib import suppress
from re import Match
from typing import Any

from msgspec import DecodeError, json

from skillc import limits
from skillc.contracts import REFERENCE
from skillc.diagnostics import SkillcError, error
from skillc.ir import Field
from skillc.scalars import FLAGS, INTEGER, NUMBER

_ABSENT = object()


def from_json(data: str | bytes) -> Any:
    """Raises ValueError, with the reason, for anything but JSON of a sane depth."""
    try:
        value = json.decode(data)
    except (DecodeError, UnicodeError, RecursionError) as problem:
        raise ValueError(str(problem).removeprefix("JSON is malformed: ")) from None
    level = [value]
    for _ in range(limits.NESTING):
        containers = [one for one in level if isinstance(one, list | dict)]
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    if level:
        raise ValueError(f"it is nested more than {limits.NESTING} deep")
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.encode(value).decode()


def from_typed(pairs: Iterable[tuple[str, str]], fields: tuple[Field, ...]) -> dict[str, Any]:
    """`--input` values, each as its field's type. One for an array may be repeated."""
    by_name = {field.name: field for field in fields}
    values: dict[str, Any] = {}
    for name, text in pairs:
        field = by_name.get(name, Field())
        value = _typed(text, field)
        if field.type == "array":
            items = value if isinstance(value, list) else [_typed(text, field.items or Field())]
            value = [*values.get(name, ()), *items]
        values[name] = value
    return values


def _typed(text: str, field: Field) -> Any:
    """What does not fit stays text, for the contract to refuse."""
    if field.type == "string":
        return text
    if field.type == "boolean":
        return FLAGS.get(text.lower(), text)
    if field.type in ("integer", "number") and NUMBER.fullmatch(text):
        return int(text) if INTEGER.fullmatch(text) else float(text)
    with suppress(ValueError):
        value = from_json(text)
        if isinstance(value, list | dict) or as_text(value) == text:  # `1.10` is not `1.1`
            return value
    return text


def filled_in(value: Any, known: dict[str, Any]) -> Any:
    """With each `{{ step.output }}` filled in. One that a step did not give is left out."""
    if isinstance(value, list):
        items = [filled_in(item, known) for item in value]
        return [item for item in items if item is not _ABSENT]
    if isinstance(value, dict):
        parts = {key: filled_in(part, known) for key, part in value.items()}
        return {key: part for key, part in parts.items() if part is not _ABSENT}
    if not isinstance(value, str):
        return value
    if whole := REFERENCE.fullmatch(value.strip()):
        return known[whole[1]].get(whole[2], _ABSENT)

    def spliced(found: Match[str]) -> str:
        if found[2] not in known[found[1]]:
            message = f"`{value}` needs `{found[1]}.{found[2]}`, which has no value"
            raise SkillcError(error("missing-input", message, None, "give it a `default`"))
        return as_text(known[found[1]][found[2]])

    return REFERENCE.sub(spliced, value)

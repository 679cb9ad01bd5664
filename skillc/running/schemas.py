"""A contract as JSON Schema, and values checked against it."""

import marshal
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from msgspec import json

from skillc.contracts import as_typed
from skillc.diagnostics import suggest
from skillc.ir import Field, Outline
from skillc.text import shorten

_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}  # after `min` or `max`
_MOST_PROBLEMS = 20
_PATTERN_SECONDS = 2
# No engine bounds both compiling and matching, so patterns get a process that ends itself.
_MATCHER = f"""
import faulthandler, marshal, re, sys
faulthandler.dump_traceback_later({_PATTERN_SECONDS}, exit=True)
for pattern, text in marshal.load(sys.stdin.buffer):
    print(int(bool(re.search(pattern, text))), end="", flush=True)
"""
_PATTERN_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\$", re.DOTALL)


class Contract:
    """One side of a skill: its inputs, or its outputs."""

    def __init__(self, fields: tuple[Field, ...], closed: bool) -> None:
        self._whole = Field(type="object", properties=fields)
        self._closed = closed

    @classmethod
    def of_inputs(cls, skill: Outline) -> "Contract":
        """A skill that declares its inputs takes no others."""
        return cls(skill.inputs, closed=bool(skill.inputs or skill.flow))

    @classmethod
    def of_outputs(cls, skill: Outline) -> "Contract":
        return cls(skill.outputs, closed=False)

    def schema(self, without: str = "multipleOf") -> dict[str, Any]:
        """Without one keyword: most validators find that 19.99 is no `multipleOf` 0.01."""
        closed = {"additionalProperties": False} if self._closed else {}
        return {"properties": {}} | _schema(self._whole, without) | closed

    def with_defaults(self, values: Any) -> Any:
        return _with_defaults(values, self._whole)

    def problems(self, values: Any) -> list[str]:
        names = [field.name for field in self._whole.properties]
        if not names and not self._closed:
            return []
        import jsonschema_rs

        schema = self.schema(without="pattern")
        validator = jsonschema_rs.Draft202012Validator(schema, validate_formats=True)
        found = []
        for problem in islice(validator.iter_errors(values), _MOST_PROBLEMS):
            where = ".".join(map(str, problem.instance_path))
            message = problem.message
            if len(message) > 240:  # it starts with the value, and ends with what is wrong
                message = f"{message[:80]}…{message[-120:]}"
            if problem.schema_path == ["additionalProperties"]:
                unknown = (name for name in values if name not in names)
                found += [f"`{n}` is not declared; {suggest(n, names, 'drop it')}" for n in unknown]
            else:
                found.append(f"`{where}`: {message}" if where else message)
        return [*found, *_mismatches(list(_patterned(values, self._whole, "")))][:_MOST_PROBLEMS]


def _schema(field: Field, without: str) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": None if field.type == "any" else field.type,
        "description": field.description or None,
        "default": as_typed(field.default, field),
        "enum": [as_typed(choice, field) for choice in field.enum] or None,
        "pattern": field.validation or None,
        "format": field.format or None,
        "multipleOf": None if field.precision is None else float(f"1e{-field.precision}") or None,
        "items": field.items and _schema(field.items, without),
        "properties": {part.name: _schema(part, without) for part in field.properties} or None,
        "required": [p.name for p in field.properties if p.required and p.default is None] or None,
    }
    for side, keyword, bound in (("min", "minimum", field.min), ("max", "maximum", field.max)):
        if bound is not None and field.type not in _SIZES:
            schema[keyword] = int(bound) if bound % 1 == 0 else bound
        for kind, size in _SIZES.items():
            if bound is not None and field.type in (kind, "any"):
                schema[side + size] = max(0, int(bound))
    schema[without] = None
    return {keyword: value for keyword, value in schema.items() if value is not None}


def _with_defaults(value: Any, field: Field) -> Any:
    if field.type == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)  # JSON Schema takes 3.0 for an integer, and a script may not
    if isinstance(value, list) and field.items:
        return [_with_defaults(item, field.items) for item in value]
    if not isinstance(value, dict):
        return value
    filled = dict(value)
    for part in field.properties:
        if part.name in value or part.default is not None:
            given = value.get(part.name, as_typed(part.default, part))
            filled[part.name] = _with_defaults(given, part)
    return filled


def _patterned(value: Any, field: Field, where: str) -> Iterator[tuple[str, str, str]]:
    """Each text that has a pattern to match: its place, the pattern, and the text."""
    if isinstance(value, str) and field.validation:
        yield where.lstrip("."), field.validation, value
    elif isinstance(value, list) and field.items:
        for number, item in enumerate(value):
            yield from _patterned(item, field.items, f"{where}.{number}")
    elif isinstance(value, dict):
        for part in field.properties:
            yield from _patterned(value.get(part.name), part, f"{where}.{part.name}")


def _mismatches(texts: list[tuple[str, str, str]]) -> Iterator[str]:
    if not texts:
        return
    asked = marshal.dumps([(_strictly(pattern), text) for _, pattern, text in texts])
    command = [sys.executable, "-I", "-S", "-c", _MATCHER]
    answers = subprocess.run(command, input=asked, capture_output=True).stdout.decode()
    # A digit for each text. If the process was stopped, `?` falls on the one that it was at.
    for (where, pattern, text), answer in zip(texts, f"{answers}?", strict=False):
        if answer == "0":
            yield f"`{where}`: {json.encode(shorten(text, 80)).decode()} does not match `{pattern}`"
        elif answer == "?":
            yield f"`{where}`: the pattern `{pattern}` took over {_PATTERN_SECONDS} seconds"


@cache
def _strictly(pattern: str) -> str:
    """Python's `$` lets a final newline through, which JSON Schema's does not."""
    if re.compile(pattern).flags & re.MULTILINE:
        return pattern
    return _PATTERN_PART.sub(lambda part: r"\Z" if part[0] == "$" else part[0], pattern)

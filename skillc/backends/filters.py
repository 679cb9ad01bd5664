"""The filters that templates use to keep an author's text as text."""

import json
import re
from typing import Any

from skillc import lazy
from skillc.contracts import REFERENCE, WORKFLOW_INPUTS, type_name
from skillc.edit.yaml_writer import line, plain
from skillc.frontends.nodes import quote, scalar
from skillc.globs import expand_globs
from skillc.ir import Field
from skillc.markdown import fence_for
from skillc.text import one_line

Words = dict[str, str]
_CONTROL = lazy.pattern(r"[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def toml(text: str) -> str:
    if "\n" not in text:
        return to_json(text).replace("\x7f", "\\u007f")
    escaped = text.replace("\\", "\\\\").replace('""', '"\\"')
    escaped = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
    return f'"""\n{escaped}"""'


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub("", text)


def xml(text: str) -> str:
    return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def comma_globs(globs: tuple[str, ...]) -> str:
    """These tools split at every comma, so one in a file's name is matched by `?`."""
    return ",".join(glob.replace(",", "?") for glob in expand_globs(globs))


def code(text: str) -> str:
    if "`" not in text:
        return f"`{one_line(text) if chr(10) in text else text}`"
    ticks = fence_for(text, 1)
    return f"{ticks} {one_line(text)} {ticks}"


def fenced(text: str, language: str = "text") -> str:
    fence = fence_for(text)
    return f"{fence}{language}\n{text.strip(chr(10))}\n{fence}"


def item(text: str, number: int | None = None) -> str:
    """One item of a Markdown list, however many lines it has."""
    marker = f"{number}. " if number else "- "
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip())


def bullets(heading: str, items: list[str]) -> str:
    return "\n".join([f"## {heading}\n", *map(item, items)]) if items else ""


def number(value: float) -> str:
    return str(int(value) if value == int(value) else value)


def field(value: Field, say: Words) -> str:
    facts = [type_name(value), say["required"] if value.required else ""]
    details = {
        "default": "" if value.default is None else code(to_json(value.default)),
        "one_of": say["comma"].join(code(str(choice)) for choice in value.enum),
        "matching": value.validation and code(value.validation),
        "at_least": "" if value.min is None else number(value.min),
        "at_most": "" if value.max is None else number(value.max),
        "format": value.format,
        "precision": "" if value.precision is None else str(value.precision),
    }
    facts += [say[word].format(detail) for word, detail in details.items() if detail]
    text = f"{code(value.name)} ({'; '.join(filter(None, facts))})"
    if value.description:
        text += say["colon"] + value.description.strip()
    parts = value.properties or (value.items.properties if value.items else ())
    return "\n".join([text, *(item(field(part, say)) for part in parts)])


def wired(value: Any, say: Words) -> str:
    """Where a workflow's step gets an input."""
    if isinstance(value, str) and (whole := REFERENCE.fullmatch(value)):
        word = "input_of" if whole[1] == WORKFLOW_INPUTS else "output_of"
        return say[word].format(code(whole[1]), code(whole[2]))
    return code(REFERENCE.sub(r"<\1.\2>", to_json(value)))


FILTERS = {
    **{one.__name__: one for one in (quote, scalar, line, toml, printable, xml, comma_globs)},
    **{one.__name__: one for one in (plain, code, fenced, item, number, field, wired)},
    "json": to_json,
}

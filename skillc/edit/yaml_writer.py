"""Values as YAML. A tuple is a list that reads best on one line.

PyYAML's dumpers differ from each other, and give up on a block text that has a trailing space.
"""

import re
from typing import Any, NamedTuple

from skillc import lazy
from skillc.edit.syntax import Bare
from skillc.frontends.nodes import quote, scalar

WIDTH = 100
_UNFIT_FOR_BLOCK = lazy.pattern(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_UNFIT_FOR_BRACKETS = lazy.pattern(r"""[|>]|(?!["'\[{]).*?(?:[,?\[\]{}\n]|:(?!\S))""")
_VERSION = lazy.pattern(r"[0-9]+(?:\.[0-9]+){2,}")
_BARE_LINE = lazy.pattern(r"[^\W\d_](?!.*(?::\s|\s#|---|:$)).* .*\S")


class Style(NamedTuple):
    step: str = "  "  # from a key to the keys under it
    dash: str = "  "  # from a key to the dashes of its list
    folding: bool = False  # of long sentences
    blocks: bool = True  # for text of several lines


def line(text: str) -> str:
    """For frontmatter that is read line by line: bare wherever YAML would read it the same."""
    return text if text.isprintable() and _BARE_LINE.fullmatch(text) else quote(text)


def plain(text: str) -> str:
    """A YAML string as a person would type it: with quotes only where it needs them."""
    return line(text) if " " in text else scalar(text)


def mapping(tree: dict[str, Any], indent: str = "", style: Style = Style()) -> str:  # noqa: B008
    lines = []
    for name, value in tree.items():
        lead = f"{indent}{scalar(name)}:"
        lines.append(lead + after(lead, value, indent, style))
    return "\n".join(lines)


def items(values: list[Any] | tuple[Any, ...], indent: str, style: Style) -> str:
    return "\n".join(f"{indent}-" + after(f"{indent}-", value, indent, style) for value in values)


def fits_brackets(source: str) -> bool:
    """Whether a value, as it is typed, means the same between brackets."""
    return not _UNFIT_FOR_BRACKETS.match(source)


def on_one_line(value: Any) -> str:
    if isinstance(value, dict):
        entries = (f"{scalar(name)}: {on_one_line(item)}" for name, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(on_one_line, value)) + "]"
    if isinstance(value, str):
        return value if isinstance(value, Bare) and fits_brackets(value) else scalar(value)
    if value is None:
        return "null"
    return re.sub(r"^(-?\d+)e", r"\1.0e", str(value).lower())  # YAML 1.1 takes `1e+20` for text


def after(lead: str, value: Any, indent: str, style: Style) -> str:
    """What follows a key's colon or an item's dash. `indent` is that key's or dash's."""
    if lead.endswith("-"):
        step = dash = "  "
    else:
        step, dash = style.step, style.dash
    if isinstance(value, str):
        return " " + _text(value, indent, step, WIDTH - len(lead) - 1, style)
    if not value or not isinstance(value, dict | list | tuple):
        return " " + on_one_line(value)
    if isinstance(value, tuple) and len(lead + on_one_line(value)) < WIDTH:
        return " " + on_one_line(value)
    if isinstance(value, dict):
        lines = mapping(value, indent + step, style)
    else:
        lines = items(value, indent + dash, style)
    return " " + lines.lstrip() if lead.endswith("-") else "\n" + lines


def _text(text: str, indent: str, step: str, room: int, style: Style) -> str:
    if (isinstance(text, Bare) and "\n" not in text) or _VERSION.fullmatch(text):
        return text
    if _UNFIT_FOR_BLOCK.search(text) or not text.strip() or text.endswith("\n\n"):
        return quote(text)
    indent += step
    if "\n" in text and style.blocks:
        indentation = len(step) if text[0].isspace() else ""
        chomping = "" if text.endswith("\n") else "-"
        lines = text.removesuffix("\n").split("\n")
        return "\n".join([f"|{indentation}{chomping}", *(one and indent + one for one in lines)])
    if style.folding and len(text) > room and " " in text and " ".join(text.split()) == text:
        return ">-" + "".join(f"\n{indent}{one}" for one in wrapped(text, WIDTH - len(indent)))
    return plain(text)


def wrapped(text: str, width: int) -> list[str]:
    """Lines that break only at spaces."""
    import textwrap

    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)

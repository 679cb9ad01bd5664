"""The tree that YAML, JSON, frontmatter and the DSL are all read into.

A scalar is always the text that the author typed. Only the key that holds it decides whether
`no` is a flag or `1.10` a number.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from skillc import lazy
from skillc.diagnostics import Span
from skillc.scalars import INTEGER, NUMBER

_NULLS = ("", "~", "null", "Null", "NULL")
_LITERALS = {"true": True, "True": True, "false": False, "False": False}
_NOT_TEXT = lazy.pattern(r"y|n|yes|no|on|off|true|false|null|~|[-+.]?\d.*|[-+]?\.(inf|nan)", re.I)
_TYPED = lazy.pattern(r"[\w.:+~-]+(?: [\d:.+Z-]+)?")
_WORD = lazy.pattern(r"[A-Za-z](?:-?[A-Za-z0-9_./])*")
_UNPRINTABLE = lazy.pattern(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_json_string = json.JSONEncoder(ensure_ascii=False).encode


class Node(Struct, gc=False):
    value: "str | list[Node] | dict[str, Node]"
    span: Span
    plain: bool = False  # typed without quotes
    line: str = ""  # the source up to its line's end, if YAML may have misread a sentence
    key: Span | None = None  # of the key that holds it
    source: Sequence[str] = ()  # the lines of its file

    @property
    def is_null(self) -> bool:
        return self.plain and self.value in _NULLS

    @property
    def items(self) -> "list[Node]":
        """Where a list is expected, a lone value stands for a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.is_null else [self]

    @property
    def described(self) -> str:
        if isinstance(self.value, str):
            return f"`{self.value[:40]}`" if self.value.isprintable() else "text"
        return "a list" if isinstance(self.value, list) else "a mapping"


def as_data(node: Node) -> Any:
    """A node as JSON data. A number that would not print the same, like `1.10`, stays text."""
    if isinstance(node.value, dict):
        return {key: as_data(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [as_data(child) for child in node.value]
    text = node.value
    if not node.plain:
        return text
    if NUMBER.fullmatch(text):
        number = int(text) if INTEGER.fullmatch(text) else float(text)
        return number if str(number) == text else text
    return None if node.is_null else _LITERALS.get(text, text)


def as_flat_text(node: Node) -> str:
    """Any node as one string, since the Agent Skills specification allows no more in `metadata`."""
    if isinstance(node.value, str):
        return node.value
    if isinstance(node.value, list) and all(isinstance(item.value, str) for item in node.value):
        return ", ".join(map(as_flat_text, node.value))
    return _json_string(as_data(node))


def quote(text: str) -> str:
    """A YAML string on one line. Some tools end the frontmatter at any `---`, so none is left."""
    quoted = _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", _json_string(text))
    return re.sub("-(?=--)", r"\\x2d", quoted) if "---" in quoted else quoted


@lru_cache(maxsize=4096)  # a collection repeats its keys, and many of its values
def scalar(text: str) -> str:
    """A YAML string, bare where no reader could take it for anything else."""
    return text if _WORD.fullmatch(text) and not _NOT_TEXT.fullmatch(text) else quote(text)


def as_yaml(node: Node, indent: str = "  ") -> str:
    """What follows `key:` in block YAML. Numbers, flags and dates stay exactly as typed."""
    value = node.value
    if isinstance(value, str):
        if node.is_null:
            return " null"
        typed = node.plain and _NOT_TEXT.fullmatch(value) and _TYPED.fullmatch(value)
        return " " + (value if typed and "---" not in value and value[-1] != ":" else scalar(value))
    if not value:
        return " []" if isinstance(value, list) else " {}"
    deeper = indent + "  "
    if isinstance(value, dict):
        return "".join(f"\n{indent}{scalar(key)}:{as_yaml(value[key], deeper)}" for key in value)
    return "".join(f"\n{indent}- {as_yaml(item, deeper).lstrip()}" for item in value)

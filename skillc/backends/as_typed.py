"""A SKILL.md's frontmatter, with each entry that did not change left as its author typed it."""

from skillc import lazy
from skillc.frontends.nodes import scalar
from skillc.ir import TypedEntry

_ENTRY = lazy.pattern(r"(?m)^([\w.-]+):.*\n(?: .*\n)*|^.*\n")


def with_typed_entries(content: str, values: dict[str, str], typed: dict[str, TypedEntry]) -> str:
    """`content` is the rendered text. `values` are its entries, as `nodes.as_yaml` has them."""
    pieces, end = [], content.index("\n---\n") + 1
    for entry in _ENTRY.finditer(content, 0, end):
        original = typed.get(entry[1])
        is_unchanged = original and original.value == values.get(entry[1])
        pieces.append(original.text if original and is_unchanged else entry[0])
    return "".join([*pieces, content[end:]])


def text_value(text: str) -> str:
    return " " + scalar(text)


def mapping_value(texts: dict[str, str]) -> str:
    return "".join(f"\n  {scalar(key)}:{text_value(text)}" for key, text in texts.items())

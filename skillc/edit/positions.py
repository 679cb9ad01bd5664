"""Where the values of JSON and TOML lie, which the standard library's parsers do not tell."""

from collections.abc import Callable
from functools import cache
from typing import Any

from lark import Lark

from skillc import resources
from skillc.edit.syntax import Keys, Member


@cache
def _parser(grammar: str) -> Lark:
    return Lark(resources.read(f"grammar/{grammar}"), parser="lalr", propagate_positions=True)


def parse(text: str, grammar: str) -> list[Any]:
    return _parser(grammar).parse(text).children


def entry_of(tree: Any, parent: Member | None, read_key: Callable[[str], Keys]) -> Member:
    """Of a `pair`, or of a value by itself. It joins its parent's children."""
    value = tree
    keys: Keys = ()
    if parent and tree.data == "pair":
        key, value = tree.children
        keys = (*parent.keys, *read_key(key))
    elif parent:
        keys = (*parent.keys, len(parent.children))
    entry = Member(keys, parent, tree.meta.start_pos, value.meta.start_pos, value.meta.end_pos)
    if parent:
        parent.children.append(entry)
    if value.data == "brackets":
        entry.form = "brackets"
        for child in value.children:
            entry_of(child, entry, read_key)
    return entry

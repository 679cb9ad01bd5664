"""The parsers for the files in `grammar/`. Lark is slow to load, so import this late."""

from functools import cache

from lark import Lark

from skillc import resources


@cache
def lark_parser(name: str, positions: bool = True) -> Lark:
    """With `positions`, each tree knows where it starts and ends."""
    grammar = resources.read(f"grammar/{name}.lark")
    return Lark(grammar, parser="lalr", propagate_positions=positions)

"""The parsers for the files in `grammar/`. Lark is slow to load, so import this late."""

from functools import cache
from importlib.util import cache_from_source

from lark import Lark

from skillc import resources


@cache
def lark_parser(name: str, positions: bool = True) -> Lark:
    """With `positions`, each tree knows where it starts and ends."""
    grammar = resources.read(f"grammar/{name}.lark")
    # Working out the tables takes longer than a rebuild. Lark keeps them with this module's
    # bytecode, which is trusted as much, and renews them if the grammar or Lark has changed.
    tables = f"{cache_from_source(__file__)}.{name}{'-positions' if positions else ''}"
    return Lark(grammar, parser="lalr", propagate_positions=positions, cache=tables)

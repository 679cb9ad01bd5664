"""The parsers for the files in `grammar/`. Lark is slow to load, so import this late."""

from functools import cache

from lark import Lark

from skillc import resources


@cache
def lark_parser(name: str, positions: bool = True) -> Lark:
    """With `positions`, each tree knows where it starts and ends."""
    grammar = resources.read(f"grammar/{name}.lark")
    # Working out the tables takes longer than a rebuild. Lark renews them when they are stale.
    tables = f"{resources.compiled_folder()}/lark-{name}{'-positions' if positions else ''}.cache"
    return Lark(grammar, parser="lalr", propagate_positions=positions, cache=tables)

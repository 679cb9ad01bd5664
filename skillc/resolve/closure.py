"""The transitive closure of a set of skills."""

from collections.abc import Iterable, Mapping


def with_requirements(names: Iterable[str], needs: Mapping[str, Iterable[str]]) -> set[str]:
    waiting = list(names)
    found = set(waiting)
    while waiting:
        new = set(needs.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found

"""A literal prefilter: a regular expression is tried only on texts that hold its fixed parts.

Without this, a library's tests would try each pattern on each prompt.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from skillc.routing.patterns import parsed

Need = tuple[str, ...]  # literals, of which every match must contain one
# Fuzzy matching and POSIX classes, which `regex` runs, but which `re` parses as plain text.
_READ_OTHERWISE = re.compile(r"\{(?!\d*,?\d*\})|\[:")
_LIKE_ASCII = str.maketrans("İıſ", "iis")  # to a pattern that ignores case
_SHORTEST_USEFUL, _LONGEST = 3, 24  # characters


class Sieve:
    def __init__(self, patterns: Iterable[tuple[int, str]]) -> None:
        """Each pattern comes with the number of its owner."""
        needs = [(owner, _needs_of(pattern)) for owner, pattern in patterns]
        shared = Counter(text for _, found in needs for need in found for text in need)

        def commonness(need: Need) -> tuple[bool, int, int]:
            shortest = _shortest(need)
            return shortest < _SHORTEST_USEFUL, sum(shared[text] for text in need), -shortest

        self._owners: dict[str, list[int]] = {}
        for owner, found in needs:
            for text in min(found, key=commonness, default=("",)):
                self._owners.setdefault(text, []).append(owner)
        self._lengths = set(map(len, self._owners))

    def owners(self, text: str) -> set[int]:
        """The owners of all the patterns that may match."""
        text = text.translate(_LIKE_ASCII).lower()
        pieces = (text[at : at + n] for n in self._lengths for at in range(len(text) - n + 1))
        return {owner for piece in self._owners.keys() & pieces for owner in self._owners[piece]}


def _needs_of(pattern: str) -> list[Need]:
    try:
        return [] if _READ_OTHERWISE.search(pattern) else list(_needs(parsed(pattern)))
    except (re.error, RecursionError, OverflowError):  # trying it will tell
        return []


def _needs(sequence: Any) -> Iterator[Need]:
    for is_text, run in groupby(sequence, _is_text):
        if is_text:
            yield ("".join(chr(value) for _, value in run).lower()[-_LONGEST:],)
        else:
            for kind, value in run:
                yield from _inner_needs(str(kind), value)


def _inner_needs(kind: str, value: Any) -> Iterator[Need]:
    if kind == "SUBPATTERN" or (kind.endswith("_REPEAT") and value[0]):
        yield from _needs(value[-1])
    elif kind == "BRANCH":
        branches = [max(_needs(branch), key=_shortest, default=()) for branch in value[1]]
        if all(branches):
            yield tuple(text for need in branches for text in need)


def _is_text(part: tuple[Any, Any]) -> bool:
    """Outside ASCII, `lower` and a pattern can disagree about case."""
    kind, value = part
    return str(kind) == "LITERAL" and (value < 128 or chr(value).lower() == chr(value).upper())


def _shortest(need: Need) -> int:
    return min(map(len, need))

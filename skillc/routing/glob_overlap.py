"""Whether two lists of globs can match one path.

Each glob's regular expression becomes an automaton, and all are walked together, shortest path
first. The expressions are those of `Patterns.covers`, so the two cannot disagree.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from skillc.globs import expand_globs
from skillc.routing.patterns import Patterns, parsed

_MOST_STATES = 20_000
_ANY_PATH = r"^(?:\.*[^/.][^/]*/)*\.*[^/.][^/]*$"
_UNDOTTED_PATH = r"^(?:[^/.][^/]*/)*[^/.][^/]*$"


class _Characters(NamedTuple):
    ranges: tuple[tuple[int, int], ...]
    negated: bool = False

    def holds(self, code: int) -> bool:
        return any(low <= code <= high for low, high in self.ranges) != self.negated


class _Choice(NamedTuple):
    ways: "tuple[_Rest, ...]"


class _Repeat(NamedTuple):
    """Any number of times."""

    body: "_Rest"
    kind: str = "repeat"  # keeps it from being equal to a `_Choice`, as tuples would be


_Rest = tuple[_Characters | _Choice | _Repeat | None, ...]  # what is still to match; None ends it
_State = frozenset[_Rest]  # each is empty, or starts with characters
_Side = tuple[tuple[bool, _State], ...]  # for each glob, whether it takes files in
_ANYTHING = _Repeat((_Characters((), negated=True),))


def common_path(
    first: tuple[str, ...], second: tuple[str, ...], names_file: Callable[[str], bool]
) -> str | None:
    """None if there is none, and empty if the globs are too intricate to tell.

    `names_file` says of a glob that it does not stand for a folder. Without that, `*.py` and
    `*.md` would share `a.py/a.md`.
    """
    sides = (_side(first, names_file), _side(second, names_file))
    found = _search(sides, _ANY_PATH)
    if found and "/." in f"/{found}":
        return _search(sides, _UNDOTTED_PATH) or found  # `a.py` reads better than `.py`
    return found


def can_match_below(globs: tuple[str, ...], folder: str) -> bool:
    side = _side(globs, lambda glob: False)
    for character in f"{folder}/":
        side = _advanced(side, ord(character))
    return bool(_search((side,), _ANY_PATH))


def _side(globs: tuple[str, ...], names_file: Callable[[str], bool]) -> _Side:
    side = []
    translated = Patterns().translated
    for glob in globs:
        takes_in = not glob.startswith("!")
        for part in expand_globs((glob.removeprefix("!"),)):
            for pattern in translated(part):
                side.append((takes_in, _start(pattern, takes_in and names_file(part))))
    return tuple(side)


def _start(pattern: str, files_only: bool = False) -> _State:
    before = () if pattern.startswith("^") else (_ANYTHING,)
    parts = _parts(parsed(pattern.removeprefix("^")), files_only)
    return frozenset(_unfolded((*before, *parts, _ANYTHING)))


def _parts(nodes: Any, files_only: bool) -> _Rest:
    parts: _Rest = ()
    for operator, value in nodes:
        kind = str(operator)
        if kind == "AT":
            parts += (None,)
        elif kind == "BRANCH":
            parts += (_Choice(tuple(_parts(way, files_only) for way in value[1])),)
        elif kind == "SUBPATTERN" and value[0] and files_only:
            parts += (_Choice(()),)  # the only named group is the slash after a folder
        elif kind == "SUBPATTERN":
            parts += _parts(value[-1], files_only)
        elif kind.endswith("_REPEAT"):  # `?`, `*` or `+`
            least, most, repeated = value
            body = _parts(repeated, files_only)
            parts += (_Choice(((), body)),) if most == 1 else (*body * least, _Repeat(body))
        else:
            parts += (_characters(kind, value),)
    return parts


def _characters(kind: str, value: Any) -> _Characters:
    if kind in ("LITERAL", "NOT_LITERAL"):
        return _Characters(((value, value),), negated=kind == "NOT_LITERAL")
    if kind == "ANY":
        return _Characters((), negated=True)
    ranges = []
    for operator, member in value:
        if str(operator) == "LITERAL":
            ranges.append((member, member))
        elif str(operator) == "RANGE":
            ranges.append(member)
    return _Characters(tuple(ranges), negated=str(value[0][0]) == "NEGATE")


def _unfolded(rest: _Rest) -> Iterator[_Rest]:
    head = rest[0] if rest else None
    if head is None:
        yield ()
    elif isinstance(head, _Choice):
        for way in head.ways:
            yield from _unfolded(way + rest[1:])
    elif isinstance(head, _Repeat):
        yield from _unfolded(rest[1:])
        yield from _unfolded(head.body + rest)
    else:
        yield rest


def _advanced(side: _Side, code: int) -> _Side:
    """After one more character. A glob that can no longer match is dropped."""
    alive = []
    for takes_in, state in side:
        following: set[_Rest] = set()
        for rest in state:
            if rest and isinstance(rest[0], _Characters) and rest[0].holds(code):
                following.update(_unfolded(rest[1:]))
        if following:
            alive.append((takes_in, frozenset(following)))
    return tuple(alive)


def _matches(side: _Side) -> bool:
    """The last glob that matches decides."""
    return next((takes_in for takes_in, state in reversed(side) if () in state), False)


def _telling_characters(sides: Iterable[_Side]) -> list[int]:
    """One of each group of characters that the globs treat alike at this point."""
    tests: set[_Characters] = set()
    for side in sides:
        for _, state in side:
            tests.update(rest[0] for rest in state if rest and isinstance(rest[0], _Characters))
    edges: set[int] = set()
    for test in tests:
        for low, high in test.ranges:
            edges.update((low, min(high + 1, sys.maxunicode)))
    by_answers: dict[tuple[bool, ...], int] = {}
    for code in (*b"xyz", *sorted(edges), ord(" ")):
        by_answers.setdefault(tuple(test.holds(code) for test in tests), code)
    return list(by_answers.values())


def _search(sides: tuple[_Side, ...], shape: str) -> str | None:
    start = (*sides, ((True, _start(shape)),))
    waiting = deque([("", start)])
    seen = {start}
    while waiting:
        path, now = waiting.popleft()
        if all(map(_matches, now)):
            return path
        if len(seen) > _MOST_STATES:
            return ""
        for code in _telling_characters(now):
            after = tuple(_advanced(side, code) for side in now)
            is_alive = all(any(takes_in for takes_in, _ in side) for side in after)
            if is_alive and after not in seen:
                seen.add(after)
                waiting.append((path + chr(code), after))
    return None

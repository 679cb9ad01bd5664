"""Authors' patterns and globs, run so that none can hang."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from functools import cache
from re import _parser  # type: ignore[attr-defined, unused-ignore]
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import regex

_TIMEOUT = 0.05  # seconds, for one pattern on one text
_MOST_GIVEN_UP = 20  # after which none is tried, so that many slow ones cannot add up
_LARGEST = 20_000  # parts of a pattern, with its repeats written out


class Patterns:
    def __init__(self) -> None:
        self.given_up: list[str] = []  # these count as not matching
        self._compiled: dict[str, regex.Pattern[str]] = {}
        self.translated = cache(_as_regexes)

    def finds(self, pattern: str, text: str) -> bool:
        """Anywhere in the text, whatever the case."""
        return self._search(pattern, text, ignore_case=True)

    def covers(self, globs: tuple[str, ...], path: str) -> bool:
        """As in a `.gitignore`: `*.py` is at any depth, and `!` takes paths out again."""
        covered = False
        for glob in globs:
            if any(self._search(one, path) for one in self.translated(glob.removeprefix("!"))):
                covered = not glob.startswith("!")
        return covered

    def _search(self, pattern: str, text: str, ignore_case: bool = False) -> bool:
        import regex

        if pattern in self.given_up or len(self.given_up) >= _MOST_GIVEN_UP:
            return False
        try:
            if pattern not in self._compiled:
                if _is_too_large(pattern):
                    raise OverflowError
                self._compiled[pattern] = regex.compile(pattern, regex.I if ignore_case else 0)
            return bool(self._compiled[pattern].search(text, timeout=_TIMEOUT))
        except (TimeoutError, RecursionError, OverflowError, re.error, regex.error):
            self.given_up.append(pattern)
            return False


def _as_regexes(glob: str) -> list[str]:
    from pathspec import GitIgnoreSpec

    from skillc.globs import expand_globs

    found = []
    for part in expand_globs((glob,)):
        # A malformed glob matches no file. Python warns of `[[]`, which is a plain bracket.
        with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
            lines = GitIgnoreSpec.from_lines([part]).patterns
            found += [line.regex.pattern for line in lines if line.regex]
    return found


def _unrolled_size(node: Any) -> int:
    """Compiling has no timeout, and writes a repeat out: `x{1000}` a thousand times, `x+` twice."""
    if isinstance(node, _parser.SubPattern):
        size = 0
        for kind, value in node:
            if str(kind).endswith("_REPEAT"):
                least, most, repeated = value
                size += min(least + 1, most) * _unrolled_size(repeated)
            else:
                size += 1 + _unrolled_size(value)
        return size
    return sum(map(_unrolled_size, node)) if isinstance(node, tuple | list) else 0


def _is_too_large(pattern: str) -> bool:
    # `regex` takes `{1 000}` for a number in a verbose pattern, where `re` sees only text.
    plain = re.sub(r"\{[0-9,\s]{1,40}\}", lambda found: "".join(found[0].split()), pattern)
    return _unrolled_size(parsed(plain)) > _LARGEST


def parsed(pattern: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _parser.parse(pattern)

"""Source positions: where a value, or a part of its text, was typed.

Parsing resolves escapes, folds lines and removes indentation, and keeps no record of that. Few
values are ever reported on, so a part is looked up on demand, within the span of its value.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from skillc import lazy
from skillc.declare import declared
from skillc.diagnostics import Span
from skillc.ir import Origin, Passage, Skill

KEY_MARK = ".:"  # `variables.a` marks the value of `a`, and `variables.a.:` the key itself
Locate = Callable[[Passage, int, int], Span]
# The escapes of each kind of quotes. The group is empty if the escape stands for a blank.
_SINGLE_QUOTE_ESCAPE = r"('')"
_DSL_ESCAPE = r"""\\[nrt]|(\\["\\])"""
_YAML_ESCAPE = r"\\[\snrtvfNLP_]|(\\u[dD][89abAB]..\\u....|\\x..|\\u....|\\U.{8}|\\\S)"
_CODE_POINT = lazy.pattern(r"\\(?:x|u|U0000)([0-9a-fA-F]{2,4})")  # which may be a blank too
_OPENING_QUOTE = lazy.pattern(r"""(?:[&!]\S*\s+)*(["'])""")  # after any anchor and tag
_NOT_BLANK = lazy.pattern(r"\S")
_CHUNK = 1024  # characters


def cut(lines: Sequence[str], span: Span) -> str:
    rows = list(lines[span.line - 1 : span.end_line]) or [""]
    rows[-1] = rows[-1][: span.end_column - 1]
    return "\n".join(rows)[span.column - 1 :]


def through(lines: Sequence[str], span: Span, line: int, column: int) -> Span:
    """From the start of a span to another end."""
    if line <= span.line or not lines:
        return Span(span.path, span.line, span.column, max(1, column - span.column))
    length = max(1, len(lines[span.line - 1]) + 1 - span.column)
    return Span(span.path, span.line, span.column, length, (line, column))


def stripped(span: Span, typed: str, start: int = 0) -> Span:
    """The span of `typed[start:]` without the blanks around it. `typed` begins at `span`."""
    first = _NOT_BLANK.search(typed, start)
    return span.within(typed, first.start(), len(typed.rstrip())) if first else span


class SourceMap:
    """Maps offsets in a value's text to spans in a file with these lines.

    Parsing changes only blanks and escapes, so the two are matched by counting the characters
    that are not blank. The count starts at the end, since an anchor, a tag or frontmatter may
    come before the text. It is kept for each chunk, so that no lookup reads the whole value.
    """

    def __init__(self, lines: Sequence[str], value: Passage) -> None:
        self.text, self.span = value.text, value.span
        self.typed = self.masked = cut(lines, self.span)  # `masked` has stand-ins for escapes
        self.escape = _escape_pattern(self.typed, value)
        if self.escape:
            self.typed = self.typed[:-1]  # without the closing quote
            self.masked = re.sub(self.escape, _masked, self.typed)
        self.text_counts = _counts_by_chunk(self.text)
        self.typed_counts = _counts_by_chunk(self.masked)
        starts = [(at, at) for at in range(0, len(self.typed) + 1, _CHUNK)]
        self.chunk_spans = list(self.span.each(self.typed, starts))

    def locate(self, start: int, end: int) -> Span:
        """The span of `text[start:end]`, or failing that the span of the whole value."""
        part, typed = self.text[start:end], self.typed
        first, last = self._typed_range(start, end)
        if typed[first:last] != part:  # it has escapes or folded lines, or the text was changed
            if typed.count(part) == self.text.count(part):
                first = len(typed.rsplit(part, self.text.count(part, start))[0])
                last = first + len(part)
            elif not self.escape and not _visible(typed).endswith(_visible(self.text[start:])):
                return self.span
        if first == last:
            return self.span
        chunk, inside = divmod(first, _CHUNK)
        from_chunk = typed[first - inside : last]
        return self.chunk_spans[chunk].within(from_chunk, inside, len(from_chunk))

    def _typed_range(self, start: int, end: int) -> tuple[int, int]:
        chunk, inside = divmod(start, _CHUNK)
        before = self.text_counts[chunk] + len(_visible(self.text[start - inside : start]))
        before += self.typed_counts[-1] - self.text_counts[-1]
        size = len(_visible(self.text[start:end]))
        if before < 0 or not size:
            return 0, 0
        last = self._offset(before + size - 1)
        escape = self.escape and re.compile(self.escape).match(self.typed, last)
        return self._offset(before), escape.end() if escape else last + 1

    def _offset(self, number: int) -> int:
        """Where the non-blank character with this number was typed."""
        chunk = bisect_right(self.typed_counts, number) - 1
        found = _NOT_BLANK.finditer(self.masked, chunk * _CHUNK)
        return next(islice(found, number - self.typed_counts[chunk], None)).start()


def _visible(text: str) -> str:
    return "".join(text.split())


def _counts_by_chunk(text: str) -> list[int]:
    """How many non-blank characters come before each chunk, and then the total."""
    sizes = (len(_visible(text[at : at + _CHUNK])) for at in range(0, len(text), _CHUNK))
    return list(accumulate(sizes, initial=0))


def _escape_pattern(typed: str, value: Passage) -> str:
    """Empty unless the value is in quotes."""
    opening = _OPENING_QUOTE.match(typed)
    if not opening or typed[-1] != opening[1] or _visible(typed) == _visible(value.text):
        return ""
    if opening[1] == "'":
        return _SINGLE_QUOTE_ESCAPE
    return _DSL_ESCAPE if value.span.path.lower().endswith(".skl") else _YAML_ESCAPE


def _masked(escape: re.Match[str]) -> str:
    """A stand-in of the same length, with as many non-blank characters as the escape gives."""
    code_point = _CODE_POINT.fullmatch(escape[0])
    is_blank = not escape[1] or (code_point and chr(int(code_point[1], 16)).isspace())
    return ("" if is_blank else "?").ljust(len(escape[0]))


def locator(read: Callable[[str], str]) -> Locate:
    """`SourceMap.locate` for any value. A file is read only when it is asked about."""
    lines_of = lru_cache(maxsize=4)(lambda path: read(path).split("\n"))
    map_of = lru_cache(maxsize=1)(lambda value: SourceMap(lines_of(value.span.path), value))
    return lambda value, start, end: map_of(value).locate(start, end)


def translated(origin: Origin, locale: str) -> Origin:
    """An origin in which each translated key points at its translation."""
    at, marks = f"i18n.{locale}.", dict(origin.marks)
    for mark, span in origin.marks.items():
        if mark.startswith(at) and mark != f"{at}name":  # that one is a title
            marks[mark.removeprefix(at)] = span
    return replace(origin, marks=marks)


def marks_below(marks: dict[str, Span], at: str) -> dict[str, Span]:
    """Those of one item of a list, such as `hooks.0.`, as if it stood alone."""
    return {mark.removeprefix(at): span for mark, span in marks.items() if mark.startswith(at)}


def bodies(skill: Skill) -> list[Passage]:
    return [Passage(skill.instructions, skill.origin.span("instructions")), *skill.fragments]


def all_prose(skill: Skill, sign: str) -> list[Passage]:
    """Each text that contains `sign`: the skill's own, its fragments and its translations."""
    texts = [*prose(skill, skill.origin, sign)]
    texts += [part for part in skill.fragments if sign in part.text]
    for key in ("i18n", "overrides"):
        for name, record in getattr(skill, key).items():
            texts += prose(record, skill.origin, sign, f"{key}.{name}.")
    return texts


def prose(value: Any, origin: Origin, sign: str, at: str = "") -> Iterator[Passage]:
    """Each piece of prose in a record that contains `sign`. `at` is its key path, and a dot."""
    if isinstance(value, str):
        if sign in value:
            yield Passage(value, origin.span(at[:-1]))
    elif not value or sign.encode() not in msgpack.encode(value):
        return
    elif isinstance(value, tuple):
        for number, item in enumerate(value):
            yield from prose(item, origin, sign, f"{at}{number}.")
    else:
        record: type = type(value)
        for key in declared(record):
            if key.key.prose:
                yield from prose(getattr(value, key.attribute), origin, sign, f"{at}{key.name}.")

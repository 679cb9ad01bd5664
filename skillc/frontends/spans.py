"""Where a part of a value was typed.

Reading a value resolves escapes, folds lines and takes off margins, and keeps no record of that.
Few values are ever reported on, so a part is looked for again in the value's own span.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from skillc import lazy
from skillc.declare import declared
from skillc.diagnostics import Span
from skillc.ir import Origin, Passage, Skill

KEY_MARK = ".:"  # after the mark of a value in a map, for the mark of its name
Locate = Callable[[Passage, int, int], Span]
# How one character is typed between quotes. The group has it unless it stands for a blank.
_IN_SINGLE_QUOTES = r"(''|\S)"
_IN_DSL_QUOTES = r"""\\[nrt]|(\\["\\]|\S)"""
_IN_YAML_QUOTES = r"\\[\snrtvfNLP_]|(\\u[dD][89abAB]..\\u....|\\x..|\\u....|\\U.{8}|\\?\S)"
_NUMBERED = lazy.pattern(r"\\(?:x|u|U0000)([0-9a-fA-F]{2,4})")  # which may be a blank too
_NOT_BLANK = lazy.pattern(r"\S")
_MOST_TO_SPELL_OUT = 200_000  # characters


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
    """The span of what was typed there, from `start` and without the blanks around it."""
    first = _NOT_BLANK.search(typed, start)
    return span.within(typed, first.start(), len(typed.rstrip())) if first else span


def locate(lines: Sequence[str], value: Passage, start: int, end: int) -> Span:
    """The span of `value.text[start:end]` in a file of these lines, or failing that the value's.

    It counts from the end, since an anchor, a tag or frontmatter may come before the text.
    """
    text, typed = value.text, cut(lines, value.span)
    part = text[start:end]
    if typed.count(part) == text.count(part):
        at = len(typed.rsplit(part, text.count(part, start))[0])
        return value.span.within(typed, at, at + len(part))
    rest, spelling = _visible(text[start:]), r"(\S)"
    has_escapes = not _visible(typed).endswith(rest)
    if len(typed) > _MOST_TO_SPELL_OUT or (has_escapes and not typed.endswith(("'", '"'))):
        return value.span
    if has_escapes:
        spelling = _IN_DSL_QUOTES if value.span.path.lower().endswith(".skl") else _IN_YAML_QUOTES
        typed, spelling = typed[:-1], _IN_SINGLE_QUOTES if typed[-1] == "'" else spelling
    found = _characters(typed, spelling)[-len(rest) :][: len(_visible(part))]
    return value.span.within(typed, found[0][0], found[-1][1]) if found else value.span


def _visible(text: str) -> str:
    return "".join(text.split())


@lru_cache(maxsize=1)
def _characters(typed: str, spelling: str) -> list[tuple[int, int]]:
    """Where each character that is no blank was typed."""
    found = []
    for match in re.finditer(spelling, typed):
        numbered = _NUMBERED.fullmatch(match[0])
        if match[1] and not (numbered and chr(int(numbered[1], 16)).isspace()):
            found.append(match.span())
    return found


def locator(read: Callable[[str], str]) -> Locate:
    """`locate`, for files that it reads only when it is asked about them."""
    lines_of = lru_cache(maxsize=4)(lambda path: read(path).split("\n"))
    return lambda value, start, end: locate(lines_of(value.span.path), value, start, end)


def translated(origin: Origin, locale: str) -> Origin:
    """With the places of a translation for those of the texts that it replaces."""
    at, marks = f"i18n.{locale}.", dict(origin.marks)
    for mark, span in origin.marks.items():
        if mark.startswith(at) and mark != f"{at}name":  # that one is a title
            marks[mark.removeprefix(at)] = span
    return replace(origin, marks=marks)


def bodies(skill: Skill) -> list[Passage]:
    return [Passage(skill.instructions, skill.origin.span("instructions")), *skill.fragments]


def prose(value: Any, origin: Origin, sign: str, at: str = "") -> Iterator[Passage]:
    """Each piece of a record's prose that holds `sign`. `at` is the record's mark, and a dot."""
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

"""What skillc tells an author: a stable code, a place, the cause and what to do."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

Severity = Literal["error", "warning", "note"]
_MOST_ALIKE = 4


class Span(Struct, frozen=True, array_like=True, gc=False):
    """A place in a file. The path is relative to the project; lines and columns start at 1."""

    path: str
    line: int = 0  # 0: the file as a whole
    column: int = 1
    length: int = 1  # on its first line
    end: tuple[int, int] | None = None  # the line and column, if it has several lines

    @property
    def end_line(self) -> int:
        return self.end[0] if self.end else self.line

    @property
    def end_column(self) -> int:
        """That of the character after its last."""
        return self.end[1] if self.end else self.column + self.length

    def within(self, text: str, start: int, end: int) -> "Span":
        """The place of a part of a text that begins here, and is as the file has it."""
        line, column = self.line + text.count("\n", 0, start), start - text.rfind("\n", 0, start)
        if line == self.line:
            column = self.column + start
        if (first_break := text.find("\n", start, end)) < 0:
            return Span(self.path, line, column, max(1, end - start))
        last = (line + text.count("\n", start, end), end - text.rfind("\n", start, end))
        return Span(self.path, line, column, max(1, first_break - start), last)

    def each(self, text: str, parts: Iterable[tuple[int, int]]) -> Iterator["Span"]:
        """The same for many parts in order, without counting the lines again for each."""
        span, passed = self, 0
        for start, end in parts:
            yield (span := span.within(text[passed:end], start - passed, end - passed))
            passed = start


class Diagnostic(Struct, frozen=True, omit_defaults=True, gc=False):
    severity: Severity
    code: str
    message: str
    span: Span | None = None
    help: str = ""
    notes: tuple[str, ...] = ()
    quotable: bool = True  # False keeps the source line, a secret perhaps, out of reports
    members: tuple["Diagnostic", ...] = ()  # where it stands for several files: each one's own
    cause: str = ""  # where its code has several, for `check` to group or mend them by

    @property
    def singly(self) -> tuple["Diagnostic", ...]:
        return self.members or (self,)


class SkillcError(Exception):
    """Stops one piece of work, for reasons that the user can mend."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("; ".join(diagnostic.message for diagnostic in diagnostics))
        self.diagnostics = diagnostics


class UsageError(SkillcError):
    """The call was wrong, not the project."""


def error(
    code: str, message: str, span: Span | None = None, help: str = "", notes: Iterable[str] = ()
) -> Diagnostic:
    return Diagnostic("error", code, message, span, help, tuple(notes))


def warning(
    code: str, message: str, span: Span | None = None, help: str = "", notes: Iterable[str] = ()
) -> Diagnostic:
    return Diagnostic("warning", code, message, span, help, tuple(notes))


def note(code: str, message: str, span: Span | None = None, help: str = "") -> Diagnostic:
    return Diagnostic("note", code, message, span, help)


def over_limit(what: str, span: Span | None, help: str = "") -> SkillcError:
    return SkillcError(error("limit-exceeded", what, span, help))


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in sorted(known)}
    matches = get_close_matches(word.lower()[:100], spellings, 1, cutoff)
    return spellings[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    match = nearest(word, known)
    return f"did you mean `{match}`?" if match else otherwise


def listed(names: list[str], most: int = 5) -> str:
    if len(names) <= most:
        return quoted(names)
    return f"{quoted(names[:most])} and {len(names) - most:,} more"


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def as_json(diagnostic: Diagnostic) -> dict[str, Any]:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "path": span.path if span else None,
        "line": span.line if span else 0,
        "column": span.column if span else 0,
        "length": span.length if span and diagnostic.quotable else 0,
        "end_line": span.end_line if span else 0,
        "end_column": span.end_column if span and span.line else 0,
        "help": diagnostic.help,
        "notes": list(diagnostic.notes),
    }


def from_json(item: dict[str, Any]) -> Diagnostic:
    line, column, end = item["line"], item["column"], (item["end_line"], item["end_column"])
    length = item["length"] or max(1, end[1] - column)
    span = Span(item["path"], line, column, length, end if end[0] > line else None)
    text = (item["severity"], item["code"], item["message"])
    if item["path"] is None:
        return Diagnostic(*text, None, item["help"], tuple(item["notes"]))
    return Diagnostic(*text, span, item["help"], tuple(item["notes"]), item["length"] > 0)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once, by place, with the errors last, where a terminal leaves them in view."""

    def position(one: Diagnostic) -> tuple[bool, str, int, int]:
        span = one.span or Span("")
        return one.severity == "error", span.path, span.line, span.column

    return sorted(dict.fromkeys(diagnostics), key=position)


def as_json_in_order(diagnostics: Iterable[Diagnostic]) -> list[dict[str, Any]]:
    return [as_json(one) for one in in_order(diagnostics)]


def missing_extra(extra: str, message: str, requirements: str) -> SkillcError:
    advice = (
        f'run `pipx install --force ".[{extra}]"` in your clone of skillc, '
        f'or `"{sys.executable}" -m pip install {requirements}`'
    )
    return SkillcError(error("missing-dependency", message, None, advice))


def one_for_each_cause(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Where the same is said of many files, the first is kept, with a count of the others."""
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    for one in dict.fromkeys(diagnostics):
        words = (word for word in one.message.split() if "/" not in word)
        groups.setdefault((one.code, " ".join(words)), []).append(one)
    found = []
    for group in groups.values():
        if len(group) <= _MOST_ALIKE:
            found += group
            continue
        others = [one.span.path for one in group[1:] if one.span]
        count = f"the same holds for {len(group) - 1:,} more, such as {', '.join(others[:2])}"
        found.append(replace(group[0], notes=(*group[0].notes, count), members=tuple(group)))
    return found


def io_error(problem: OSError, root: str) -> Diagnostic:
    name = str(problem.filename2 or problem.filename or "").replace("\\", "/")
    path = name.removeprefix(root.replace("\\", "/") + "/")
    path = re.sub(r"^.*/staging/\d+-\d+-tree/", "", path)  # a staged file, by where it was to go
    message = f"{path or 'a file'} could not be read or written: {problem.strerror or problem}"
    advice = "mend that and run it again; no file was left half written"
    return error("io-error", message, Span(path) if path else None, advice)

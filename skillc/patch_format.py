"""A patch file: a header, and a unified diff of one skill, with paths from the skill's folder.

Git may change its line endings and a formatter may trim its lines, so no white space at the end of
a line counts. Where a new line has some, or ends unlike its file's others, a line after it says so.
A file that is no text is compared as lines of base64.
"""

import json
import re
from base64 import b64decode, encodebytes
from difflib import SequenceMatcher

from msgspec import Struct

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import PATCHES

FORMAT = 1
ENDING = ".patch"
_BLANKS = " \t\r\n"
_ENDS_WITH = "\\ Ends with "
_HEADER = re.compile(r"skillc patch (\d{1,9})\nlibrary: (.+)\nsource: (.+)\n")
_HUNK = re.compile(r"@@ -(\d{1,9}),(\d{1,9}) \+\d+,(\d{1,9}) @@")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Line(Struct):
    sign: str  # "+", "-" or " "
    text: str
    ending: str | None = None  # None: that of its file


class Hunk(Struct):
    start: int  # in the library's file, from 0
    lines: list[Line]

    def without(self, sign: str) -> list[str]:
        return [line.text for line in self.lines if line.sign != sign]


class Patch(Struct):
    name: str  # of the skill, in this project
    library: str
    source: str  # the skill's folder or file in the library
    files: dict[str, list[Hunk]]

    @property
    def path(self) -> str:
        return patch_path(self.name)


def patch_path(name: str) -> str:
    return f"{PATCHES}/{name}{ENDING}"


def is_text(data: bytes) -> bool:
    return b"\0" not in data and data.decode(errors="replace").encode() == data


def _lines(data: bytes, as_text: bool) -> list[str]:
    return _LINE.findall((data if as_text else encodebytes(data)).decode())


def _usual_ending(lines: list[str]) -> str:
    return "\r\n" if lines and lines[0].endswith("\r\n") else "\n"


def with_endings_of(original: bytes, text: bytes) -> bytes:
    """`text` has only LF. Its unchanged lines end as in the original, which may mix endings."""
    old, new = _lines(original, True), _lines(text, True)
    ending = _usual_ending(old)
    lines = [line.replace("\n", ending) for line in new]
    matcher = SequenceMatcher(None, [line.replace("\r\n", "\n") for line in old], new)
    for old_start, new_start, length in matcher.get_matching_blocks():
        lines[new_start : new_start + length] = old[old_start : old_start + length]
    return "".join(lines).encode()


def hunks_between(original: bytes, edited: bytes) -> list[Hunk]:
    """An edited text must be a text."""
    as_text = is_text(original)
    old, new = _lines(original, as_text), _lines(edited, as_text)
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        lines = []
        for kind, start, end, new_start, new_end in group:
            sign = " " if kind == "equal" else "-"
            lines += [Line(sign, line.rstrip(_BLANKS)) for line in old[start:end]]
            if kind == "equal":
                continue
            for line in new[new_start:new_end]:
                text = line.rstrip(_BLANKS)
                ending = line[len(text) :]
                lines.append(Line("+", text, None if ending == _usual_ending(old) else ending))
        hunks.append(Hunk(group[0][1], lines))
    return hunks


def applied(hunks: list[Hunk], original: bytes) -> bytes | None:
    """None if a hunk does not fit."""
    as_text = is_text(original)
    old = _lines(original, as_text)
    trimmed = [line.rstrip(_BLANKS) for line in old]
    new: list[str] = []
    done = 0
    for hunk in hunks:
        if (at := _place_of(hunk, trimmed, done)) is None:
            return None
        new += old[done:at]
        for line in hunk.lines:
            if line.sign == "+":
                new.append(line.text + (_usual_ending(old) if line.ending is None else line.ending))
                continue
            if line.sign == " ":
                new.append(old[at])
            at += 1
        done = at
    data = "".join([*new, *old[done:]]).encode()
    try:
        return data if as_text else b64decode(data)
    except ValueError:
        return None


def _place_of(hunk: Hunk, lines: list[str], earliest: int) -> int | None:
    """One that has moved, as after a merge of branches, must fit in a single place."""
    wanted = hunk.without("+")

    def fits(at: int) -> bool:
        return lines[at : at + len(wanted)] == wanted

    if earliest <= hunk.start <= len(lines) and fits(hunk.start):
        return hunk.start
    places = list(filter(fits, range(earliest, len(lines) - len(wanted) + 1)))
    return places[0] if len(places) == 1 else None


def encode_patch(patch: Patch) -> bytes:
    lines = [f"skillc patch {FORMAT}", f"library: {patch.library}"]
    lines += [f"source: {patch.source or '.'}", ""]
    for path, hunks in sorted(patch.files.items()):
        lines += [f"--- a/{path}", f"+++ b/{path}"]
        shift = 0
        for hunk in hunks:
            old, new, first = len(hunk.without("+")), len(hunk.without("-")), hunk.start + 1
            lines.append(f"@@ -{first},{old} +{first + shift},{new} @@")
            shift += new - old
            for line in hunk.lines:
                lines.append((line.sign + line.text).rstrip(_BLANKS))
                if line.ending is not None:
                    lines.append(_ENDS_WITH + json.dumps(line.ending))
    return "\n".join(lines).rstrip("\n").encode() + b"\n"


def bad_patch(name: str, cause: str, advice: str = "") -> SkillcError:
    path = patch_path(name)
    advice = advice or "restore it from git, or delete it"
    return SkillcError(error("bad-patch", f"{path} {cause}", Span(path), advice))


def decode_patch(name: str, data: bytes) -> Patch:
    if not is_text(data):
        raise bad_patch(name, "is not UTF-8")
    text = "\n".join(line.rstrip(_BLANKS) for line in data.decode("utf-8-sig").split("\n"))
    if re.search("^<{7} ", text, re.MULTILINE):
        raise bad_patch(name, "has a merge conflict")
    version = re.match(r"skillc patch (\d{1,9})", text)
    if version and int(version[1]) > FORMAT:
        cause = f"has format {version[1]}, and this skillc reads up to {FORMAT}"
        raise bad_patch(name, cause, "upgrade skillc")
    if not (header := _HEADER.match(text)):
        raise bad_patch(name, "does not start as skillc's patches do")
    patch = Patch(name, header[2], paths.normal("", header[3]), {})
    waiting = text[header.end() :].split("\n")[::-1]
    hunks = None
    while waiting:
        line = waiting.pop()
        if line.startswith("--- a/") and waiting and waiting.pop() == f"+++ b/{line[6:]}":
            hunks = patch.files.setdefault(_inside(name, line[6:]), [])
        elif hunks is not None and (found := _HUNK.fullmatch(line)):
            hunks.append(_read_hunk(name, found, waiting))
        elif line:
            raise bad_patch(name, f"is damaged at {line[:60]!a}")
    return patch


def _inside(name: str, path: str) -> str:
    if path != paths.normal("", path) or paths.is_outside(path) or "\\" in path:
        raise bad_patch(name, f"changes {path!a}, which is not inside its skill")
    return path


def _read_hunk(name: str, heading: re.Match[str], waiting: list[str]) -> Hunk:
    """`waiting` are the file's remaining lines, last first."""
    hunk = Hunk(int(heading[1]) - 1, [])
    old, new = int(heading[2]), int(heading[3])  # the lines still to come, on each side
    trimmed = 3  # the empty lines of context that the end of the file may have lost
    while old or new:
        if not waiting:
            trimmed -= 1
        text = waiting.pop() if waiting else ""
        line = Line(text[:1] or " ", text[1:])
        if line.sign != "+":
            old -= 1
        if line.sign != "-":
            new -= 1
        if line.sign not in "+- " or min(old, new, trimmed) < 0:
            raise bad_patch(name, f"is damaged below `{heading[0]}`")
        if waiting and re.fullmatch(r'\\ Ends with "(?: |\\[trn])*"', waiting[-1]):
            line.ending = json.loads(waiting.pop().removeprefix(_ENDS_WITH))
        hunk.lines.append(line)
    return hunk

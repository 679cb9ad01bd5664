"""Renaming a skill in free text: `/old`, `$old`, links, and paths that lead through its folder."""

import os
import re
from collections.abc import Iterator

from skillc import paths
from skillc.fs.files import Files
from skillc.markdown import Code, relink

_PATH = re.compile(r"[\w.@+~:/\\-]+")
_SEPARATOR = re.compile(r"([/\\]+)")
# What a path may follow, to start at the project or at the skill: `$ROOT`, `"${ROOT}"`, `$(pwd)`.
_AFTER_VARIABLE = re.compile(r"""(\$\w+|\{[^{}]*\}+|\$\([^()]*\))["']?$""")
_LEAD = re.compile(r"@|mdc:|")
_BEFORE_COMMAND = r"""(?:(?<![\w/\\.~$:<})\]@#%&?=+-])|(?<=\\n))"""
_AFTER_COMMAND = r"(?![A-Za-z0-9_/\\=-]|[.:?#][A-Za-z0-9_*])|(?=\\n)"
_BEFORE_ADDRESS = re.compile(
    r"""(\]\(<?|\]: +|=["']|[})]["']|\b(GET|POST|PUT|PATCH|DELETE|HEAD|cd|ls) +)$"""
)
_NEARBY = 200  # characters before a mention that can change what it means


def with_commands(text: str, old: str, new: str, signs: str) -> str:
    """`signs` are those that start a skill in this kind of file."""
    pattern = rf"{_BEFORE_COMMAND}([{signs}]){re.escape(old)}(?:{_AFTER_COMMAND})"
    is_variable = re.search(rf"(?<![\w-]){re.escape(old)} ?=|\b(for|read) {re.escape(old)}\b", text)
    code = Code(text)

    def renamed(match: re.Match[str]) -> str:
        before = _line_before(text, match.start())
        is_glob = before.endswith("*") and not re.search(r"(^|\s)\*+$", before)
        is_glob |= before.endswith("*") and "*" not in text[match.end() :].partition("\n")[0]
        if is_glob or _BEFORE_ADDRESS.search(before) or (match[1] == "$" and is_variable):
            return match[0]
        # Within a line of a code block, one plain word is more often a folder or a variable.
        if "-" not in old and before.strip(" \t>") and code.is_fenced(match.start()):
            return match[0]
        return match[1] + new

    return re.sub(pattern, renamed, text)


def _line_before(text: str, position: int) -> str:
    return text[max(0, position - _NEARBY) : position].rpartition("\n")[2]


class NewPaths:
    """Each place keeps its folder, so a path changes in one part and keeps its spelling."""

    def __init__(self, files: Files, places: dict[str, str]) -> None:
        """`places` has the new path of each file or folder, by the old."""
        self.files, self.places = files, places
        self.old_names = {paths.base(place) for place in places}
        self._root = files.root.replace(os.sep, "/")

    def respelled(self, written: str, start: str) -> str:
        """A path that starts in a folder, as it must be written afterwards."""
        parts = _SEPARATOR.split(written)
        folder = "/" if written.startswith("/") else start
        for number in range(0, len(parts), 2):
            step = paths.normal(folder, parts[number])
            if paths.is_within(step, self._root):
                step = paths.normal("", paths.relative(step, self._root))
            if step in self.places and parts[number] == paths.base(step):  # not `.` or `..`
                parts[number] = paths.base(self.places[step])
            folder = self.files.probe(step).real
        return "".join(parts)

    def with_links(self, text: str, start: str) -> str:
        def moved(written: str) -> str | None:
            if self.old_names.isdisjoint(written.split("/")):
                return None
            new = self.respelled(written, start)
            return None if new == written else new

        return relink(text, moved)

    def with_paths(self, text: str, starts: list[str]) -> str:
        """A path may start at any of `starts`. The first from which it names something decides."""
        for position, written in reversed(list(self._paths_in(text))):
            new = self._from_any(written, starts)
            text = text[:position] + new + text[position + len(written) :]
        return text

    def first_in(self, text: str, starts: list[str]) -> tuple[int, str, str] | None:
        """The position of the first old path, with its old and its new spelling."""
        for position, written in self._paths_in(text):
            if (new := self._from_any(written, starts)) != written:
                return position, written, new
        return None

    def _from_any(self, written: str, starts: list[str]) -> str:
        first = _SEPARATOR.split(written)[0]
        for start in starts:
            is_there = bool(self.files.probe(paths.normal(start, written)).kind)
            if first in self.old_names and not is_there:  # as in "old/new", which is prose
                continue
            new = self.respelled(written, start)
            if is_there or new != written:
                return new
        return written

    def _paths_in(self, text: str) -> Iterator[tuple[int, str]]:
        """The relative ones that have an old name among their parts, each with its position."""
        for match in _PATH.finditer(text):
            if not any(name in match[0] for name in self.old_names):
                continue
            start = match.start() + len(_LEAD.findall(match[0])[0])
            written = text[start : match.end()].partition(":")[0].rstrip(".")
            if text.endswith("$", 0, start) or written.startswith("/"):
                slash = written.find("/")
                variable = _AFTER_VARIABLE.search(_line_before(text, start + max(slash, 0)))
                if not variable or "HOME" in variable[1]:
                    continue
                start, written = start + slash + 1, written[slash + 1 :]
            parts = _SEPARATOR.split(written)
            if len(parts) > 1 and parts[0] and not self.old_names.isdisjoint(parts):
                yield start, written

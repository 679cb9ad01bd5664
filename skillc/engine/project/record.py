"""The record of what skillc wrote, which alone lets it replace or remove a file.

Constraints:
- It must travel with committed outputs. So one copy lies in `.agents/` or, where git ignores
  that but not every output, in a folder of its own. It merges by line: each line stands alone,
  and git is told to keep both sides.
- It must also know this checkout's ignored outputs after a pull. So a second copy stays local.
- It changes in one transaction with the outputs. A journal is read only where 0.1.0 left one.
- `import` claims a person's files for the next build. Such a claim counts only while its source
  exists, so that a branch switch, a stash or a reset takes it away too.
- A clone is untrusted. Only a local copy with this checkout's seal may name files that are not
  in some tool's folder.

Reading takes them all together, and passes over any line that it cannot use, merge markers too.
"""

import json
import os
import re
import stat
import sys
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import STATE_FOLDER
from skillc.fs.files import Files
from skillc.fs.stat_keys import seal

FORMAT = 2  # only a record with an `OwnedEntry` says so, since 0.1.0 would drop that line
SHARED_RECORDS = (".agents/.skillc/owned", "skillc-record/owned")
LOCAL_RECORD, JOURNAL, CLAIMS = "owned", "journal", "claims"
BLOCK, ENTRY = "block", "entry"  # in place of a digest: only a part of that file is skillc's
_FEW_PATHS = 60  # to find in the text, before it pays to parse all of it
_HEADER = re.compile(r"^skillc-owned (\d{1,9})(?: (\S+))?", re.MULTILINE)

Line = tuple[str, str, str]  # a digest, the path, and the source that it was built from


class RecordedKey(NamedTuple):
    """An item that skillc put into a tool's settings."""

    tool: str
    how: str
    made_file: bool
    value: str

    def line(self, path: str) -> Line:
        return ENTRY, path, f"{self.tool} {self.how} {int(self.made_file)} {self.value}"


def paragraph(lines: Iterable[Line]) -> str:
    """One skill's lines. Blank lines around them keep two branches' changes from touching."""
    return "\n".join(map("\t".join, lines))


def is_owned_entry(line: Line) -> bool:
    """Its last field is JSON, where that of a `RecordedKey` starts with a tool's name."""
    return line[0] == ENTRY and line[2].startswith("{")


def source_of(line: Line) -> str:
    """Of an owned entry."""
    try:
        return str(json.loads(line[2])["source"])
    except (ValueError, KeyError, RecursionError):
        return line[2]


def whole_files(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line[0] not in (BLOCK, ENTRY)]


def parsed(text: str) -> list[Line]:
    parts = (line.split("\t") for line in text.split("\n"))
    return [(part[0], part[1], part[2]) for part in parts if len(part) == 3]


def _grouped(lines: list[Line]) -> dict[str, list[Line]]:
    by_path: dict[str, list[Line]] = {}
    for line in dict.fromkeys(lines):
        by_path.setdefault(line[1], []).append(line)
    return by_path


def with_header(body: str, sealed_by: str = "") -> str:
    version = FORMAT if "\t{" in body and any(map(is_owned_entry, parsed(body))) else 1
    return f"skillc-owned {version} {sealed_by}".rstrip() + "\n" + body


class _Copy:
    def __init__(self, text: str, shown: str) -> None:
        self.text = text
        top = _HEADER.search(self.text, 0, 1000)
        if top and int(top[1]) > FORMAT:
            message = f"{shown} was written by a newer skillc"
            raise SkillcError(error("newer-format", message, Span(shown, 1), "upgrade skillc"))
        self.seal = top[2] if top else None

    @cached_property
    def lines(self) -> list[Line]:
        return parsed(self.text)

    def lines_besides(self, paragraphs: set[str]) -> list[Line]:
        own = self.text.rstrip("\n").split("\n\n")
        return parsed("\n".join(text for text in own if text not in paragraphs))

    def find(self, path: str) -> list[Line]:
        """One path's lines, without parsing all the others."""
        text, found, at = self.text, [], 0
        while (at := text.find(f"\t{path}\t", at + 1)) >= 0:
            found += parsed(text[text.rfind("\n", 0, at) + 1 : (text.find("\n", at) + 1 or None)])
        return found


def _read(path: str) -> str:
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return ""
    except (FileNotFoundError, NotADirectoryError):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read().replace("\0", "")


class Records:
    def __init__(self, root: str, state: str, travels: bool = True) -> None:
        self.root, self.state, self.travels = root, state, travels
        self._added: list[Line] = []
        self._questions = 0

    @classmethod
    def committed(cls, commit: Files) -> "Records":
        """As a fresh clone of a commit has them."""
        records = cls(commit.root, os.path.join(commit.root, STATE_FOLDER))
        records.local = records.journal = records.claims = records.shared = _Copy("", "")
        for path in SHARED_RECORDS:
            if commit.probe(path) == ("file", path):
                text = (commit.read(path, sys.maxsize) or b"").decode("utf-8-sig", "replace")
                records.shared_path, records.shared = path, _Copy(text.replace("\r", ""), path)
        return records

    @cached_property
    def shared_path(self) -> str:
        usual, other = SHARED_RECORDS
        return other if os.path.lexists(os.path.join(self.root, other)) else usual

    @cached_property
    def shared(self) -> _Copy:
        path = os.path.join(self.root, self.shared_path) if self.travels else ""
        return _Copy(_read(path), self.shared_path)

    @cached_property
    def local(self) -> _Copy:
        return self._local(LOCAL_RECORD)

    @cached_property
    def journal(self) -> _Copy:
        return self._local(JOURNAL)

    @cached_property
    def claims(self) -> _Copy:
        return self._local(CLAIMS)

    @cached_property
    def lapsed_claims(self) -> list[Line]:
        lines = self.claims.lines
        return [line for line in lines if not os.path.exists(os.path.join(self.root, line[2]))]

    @cached_property
    def pending(self) -> list[Line]:
        """What the journal names, and what an import has claimed."""
        lapsed = set(self.lapsed_claims)
        return [*self.journal.lines, *(line for line in self.claims.lines if line not in lapsed)]

    def add_pending(self, lines: list[Line]) -> None:
        """Take these for this checkout's own, until the record is next written."""
        self.pending.extend(lines)
        self._added += lines
        for derived in ("by_path", "vouched", "_journalled"):
            self.__dict__.pop(derived, None)

    def _local(self, name: str) -> _Copy:
        path = os.path.join(self.state, name)
        return _Copy(_read(path), os.path.relpath(path, self.root) if self.travels else path)

    @cached_property
    def by_path(self) -> dict[str, list[Line]]:
        return _grouped([*self.local.lines, *self.pending, *self.shared.lines])

    def besides(self, paragraphs: set[str]) -> dict[str, list[Line]]:
        """By path, all but the lines of these paragraphs."""
        local, shared = (copy.lines_besides(paragraphs) for copy in (self.local, self.shared))
        return _grouped([*local, *self.pending, *shared])

    def lines_for(self, path: str) -> list[Line]:
        self._questions += 1
        if self._questions > _FEW_PATHS:
            return self.by_path.get(path, [])
        pending = (line for line in self.pending if line[1] == path)
        return list(dict.fromkeys([*self.local.find(path), *pending, *self.shared.find(path)]))

    def owns(self, path: str) -> bool:
        return bool(whole_files(self.lines_for(path)))

    def has_source(self, path: str) -> bool:
        named = (f"\t{path}\n", f'"source":{json.dumps(path, ensure_ascii=False)}')
        return any(text in copy.text for copy in (self.local, self.shared) for text in named)

    def has_outputs_in(self, folder: str) -> bool:
        """In the tools' hidden folders there."""
        pattern = re.compile(rf"\t{re.escape(folder)}/\.[^\t\n]*\t")
        return any(pattern.search(copy.text) for copy in (self.local, self.shared))

    def has_entries_in(self, path: str) -> bool:
        return any(map(is_owned_entry, self.lines_for(path)))

    def keys_in(self, path: str) -> list[RecordedKey]:
        lines = (line for line in self.lines_for(path) if not is_owned_entry(line))
        parts = (line[2].split(" ", 3) for line in lines if line[0] == ENTRY)
        found = (
            RecordedKey(part[0], part[1], part[2] == "1", part[3])
            for part in parts
            if len(part) == 4
        )
        return list({entry.value: entry for entry in found}.values())

    @cached_property
    def vouched(self) -> set[Line]:
        """What this very checkout is known to have written or adopted."""
        own = seal(self.state)
        found = set(self._added)
        for copy in (self.local, self.journal, self.claims):
            if copy.seal == own or not self.travels:
                found.update(copy.lines)
        return found

    @cached_property
    def _shared_digests(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for digest, path, _ in self.shared.lines:
            found.setdefault(path, set()).add(digest)
        return found

    def was_merged(self, path: str) -> bool:
        """Two branches each built it, so git may have made a third version of it."""
        return len(self._shared_digests.get(path, ())) > 1

    def is_shared(self, path: str) -> bool:
        """The copy that travels with the outputs names it."""
        return path in self._shared_digests

    def was_given_up(self, path: str) -> bool:
        """This checkout once wrote it, but on the present branch it is not skillc's."""
        claimed = self.is_shared(path) or path in self._journalled
        return self.travels and not claimed

    @cached_property
    def _journalled(self) -> set[str]:
        return {line[1] for line in self.pending}

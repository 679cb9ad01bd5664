"""The output folder. Packages are staged whole, and replace only what an earlier `pack` wrote."""

import os
import stat
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import DecodeError, json

from skillc import paths
from skillc.backends.registry import is_safe_place
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.formatting import likeness, may_be_formatted
from skillc.fs.digests import chunks_of, loosely, stream_digest
from skillc.fs.disk import Disk
from skillc.fs.lookup import Found, Lookup
from skillc.fs.stat_keys import key_of
from skillc.fs.state import CREATE, State
from skillc.fs.text_store import TextStore
from skillc.fs.transaction import Change, Prepared, Transaction, replacement
from skillc.ir import Asset
from skillc.lockfile import Versioned

RECORD = ".skillc-pack.json"
FORMAT = 1
_UNIX = 3  # as the system that made a zip, so that its modes count
Content = bytes | Asset


class _Record(Versioned):
    files: dict[str, list[str]]  # their digests; 0.1.0 left two where it was killed


class _Staged(NamedTuple):
    file: str
    digest: str
    executable: bool
    private: int


class OutputFolder:
    def __init__(self, state: State, folder: str, shown: str) -> None:
        """`folder` is absolute, and `shown` is how messages name it."""
        self.state, self.shown = state, shown
        self.sources, self.lookup = Disk(state.root), Lookup(folder)
        self.staged: dict[str, _Staged] = {}
        self.written: list[str] = []
        self.removed: list[str] = []
        self.backups: list[str] = []
        self._store = TextStore(state.folder)
        self._doubtful: list[Found] = []  # probably only formatted, so a copy is kept

    def _chunks(self, content: Content) -> Iterator[bytes]:
        if isinstance(content, bytes):
            return iter([content])
        return chunks_of(self.sources.full(content.source))

    def size(self, content: Content) -> int:
        if isinstance(content, bytes):
            return len(content)
        return os.path.getsize(self.sources.full(content.source))

    def add(self, path: str, content: Content, private: int = 0) -> None:
        file, executable = self.state.scratch(), _is_executable(content)
        private |= _private(content)
        mode = 0o777 if executable else 0o666
        with open(os.open(file, CREATE, mode & ~private), "wb") as target:
            target.writelines(self._chunks(content))
        self.staged[path] = _Staged(file, stream_digest(chunks_of(file)), executable, private)

    def add_archive(self, path: str, members: dict[str, Content], private: int) -> str:
        """Stored and not compressed, since two builds of zlib give different bytes."""
        file = self.state.scratch()
        with zipfile.ZipFile(file, "x") as archive:
            for name, content in members.items():
                member = zipfile.ZipInfo(name)
                member.create_system, member.file_size = _UNIX, self.size(content)
                private |= _private(content)
                mode = 0o755 if _is_executable(content) else 0o644
                member.external_attr = (stat.S_IFREG | mode) << 16
                with archive.open(member, "w") as target:
                    target.writelines(self._chunks(content))
        os.chmod(file, stat.S_IMODE(os.stat(file).st_mode) & ~private)
        self.staged[path] = _Staged(file, stream_digest(chunks_of(file)), False, private)
        return file

    def _recorded(self) -> dict[str, list[str]]:
        found, name = self.lookup.look(RECORD), f"{self.shown}/{RECORD}"
        if found.kind == "missing":
            return {}
        cause = "is damaged"
        with suppress(DecodeError):
            data = self.lookup.read(RECORD) if found.kind == "file" else b""
            if json.decode(data, type=Versioned).version > FORMAT:
                cause = "is from a newer skillc"
            else:
                files = json.decode(data, type=_Record).files
                if all(map(is_safe_place, files)):
                    return files
        advice = "delete it; files that differ then count as a person's"
        raise SkillcError(error("bad-package", f"{name} {cause}", Span(name), advice))

    def apply(self, formats: list[str], force: bool, writes: bool) -> None:
        """Make the folders of these formats hold what is staged."""
        recorded = self._recorded()
        foreign: list[Found] = []
        ours = dict.fromkeys(path for path in recorded if path.partition("/")[0] in formats)
        for found in (self.lookup.look(path) for path in ours if path not in self.staged):
            if found.kind == "file":
                self.removed.append(found.path)
                if not self._is_ours(found, self.lookup.digest(found), recorded[found.path]):
                    foreign.append(found)
        self.lookup.plan_removal(self.removed)
        for path, staged in self.staged.items():
            found = self.lookup.look(path)
            digest = self.lookup.digest(found) if found.kind == "file" else ""
            if digest != staged.digest or not _has_mode(found, staged):
                self.written.append(path)
            known = [loosely(staged.digest), *recorded.get(path, ())]
            if found.kind != "missing" and not self._is_ours(found, digest, known):
                foreign.append(found)
        if refused := [one for one in foreign if not force or one.kind != "file"]:
            raise SkillcError(*(self._in_the_way(one, one.path in recorded) for one in refused))
        if writes:
            record = {path: digests for path, digests in recorded.items() if path not in ours}
            record |= {path: [loosely(staged.digest)] for path, staged in self.staged.items()}
            self._commit(None if record == recorded else record, [*foreign, *self._doubtful])

    def _is_ours(self, found: Found, digest: str, known: list[str]) -> bool:
        """Whether `pack` wrote the file, and nothing but a formatter has changed it since."""
        if loosely(digest) in known:
            return True
        if found.kind != "file" or not may_be_formatted(found.path):
            return False
        earlier = [*filter(None, map(self._store.find, known))]
        if staged := self.staged.get(found.path):
            earlier.append(b"".join(chunks_of(staged.file)))
        there = self.lookup.read(found.path)
        near = {likeness(there, text, found.path) for text in earlier}
        if "similar" in near and "same" not in near:
            self._doubtful.append(found)
        return bool(near - {"different"})

    def _in_the_way(self, found: Found, is_recorded: bool) -> Diagnostic:
        name = f"{self.shown}/{found.path}"
        if found.kind != "file":
            what = "is in the way of a package, which skillc does not write through links"
            return error("foreign-file", f"{name} {what}", Span(name), "move it away")
        advice = "move it, choose another folder with `-o`, or pass `--force`, which keeps a copy"
        if is_recorded:
            return error("edited-output", f"{name} was edited by hand", Span(name), advice)
        return error("foreign-file", f"{name} was not written by skillc", Span(name), advice)

    def _commit(self, record: dict[str, list[str]] | None, to_back_up: list[Found]) -> None:
        texts = (self.staged[path] for path in self.written if may_be_formatted(path))
        self._store.add((one.digest, b"".join(chunks_of(one.file))) for one in texts)
        root = self.state.root
        changes = [replacement(root, self._from_root(path), None) for path in self.removed]
        emptied = [change.path for change in changes]
        for path in self.written:
            status = self.lookup.look(path).status
            content = Prepared(self.staged[path].file)
            expected = key_of(status) if status else None
            changes.append(Change("write", self._from_root(path), content, expected))
        if record is not None:
            changes.append(replacement(root, self._from_root(RECORD), _encoded(record)))
        copies = [self._from_root(found.path) for found in to_back_up]
        floor = self._from_root("")
        self.backups = Transaction(self.state).commit(changes, copies, emptied, floor).backups

    def _from_root(self, path: str) -> str:
        return paths.normal(self.shown, path)


def _encoded(files: dict[str, list[str]]) -> bytes:
    lines = [b"  %b: %b" % (json.encode(path), json.encode(files[path])) for path in sorted(files)]
    return b'{"version": %d, "files": {\n%b\n}}\n' % (FORMAT, b",\n".join(lines))


def _is_executable(content: Content) -> bool:
    return isinstance(content, Asset) and content.executable


def _private(content: Content) -> int:
    return content.private if isinstance(content, Asset) else 0


def _has_mode(found: Found, staged: _Staged) -> bool:
    mode = found.status.st_mode if found.status else 0
    is_right = bool(mode & stat.S_IXUSR) == staged.executable and not mode & staged.private
    return os.name == "nt" or is_right

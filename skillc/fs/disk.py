"""Reading a project. Every read is noted, so that the next build knows what to look at."""

import os
import re
import stat
import time
from functools import cached_property
from typing import NamedTuple

from skillc import limits, paths
from skillc.diagnostics import SkillcError, Span, error, over_limit
from skillc.engine.cache import snapshot
from skillc.engine.cache.snapshot import DOUBT, Snapshot, key_of
from skillc.fs.digests import CHUNK, content_digest, stream_digest
from skillc.fs.repository import LINK_MODE, Repositories

# A file system's clock moves in steps, and a second change within one step leaves no trace.
TICK_NS = 16_000_000 if os.name == "nt" else 10_000_000
_COARSE_TICK_NS = 2_000_000_000
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
LONGEST_LINK = 256  # bytes
_KEPT_BYTES = 48 * 1024 * 1024  # of small assets, between hashing and writing them


class Probe(NamedTuple):
    kind: str  # "file", "folder", "other", or empty where there is nothing
    real: str


def settled_key(status: os.stat_result, tick: int = TICK_NS) -> int:
    """The key of a file, or doubt if it could still change without changing that."""
    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    if changed % 10_000_000 == 0:
        tick = _COARSE_TICK_NS
    return key_of(status) if not tick or changed + tick <= time.time_ns() else DOUBT


def denied_permissions(status: os.stat_result) -> int:
    """All the bits of the group, and of others, if they cannot read this file or folder."""
    needed = 0o011 if stat.S_ISDIR(status.st_mode) else 0o044
    lacking = needed & ~status.st_mode
    return (0o070 if lacking & 0o070 else 0) | (0o007 if lacking & 0o007 else 0)


def unreadable(path: str, problem: OSError) -> SkillcError:
    message = f"{path or '.'} cannot be read: {problem.strerror}"
    return SkillcError(error("unreadable", message, Span(path), "check its permissions"))


def changed_meanwhile(path: str) -> SkillcError:
    message = f"{path} changed while skillc was working"
    return SkillcError(error("changed-meanwhile", message, Span(path), "run it again"))


class _Noting:
    def __init__(self, touched: list[str], inputs: list[str]) -> None:
        self._touched, self._inputs, self._start = touched, inputs, len(touched)

    def __enter__(self) -> list[str]:
        return self._inputs

    def __exit__(self, *_: object) -> None:
        self._inputs += self._touched[self._start :]


class Files:
    def __init__(
        self, root: str, before: Snapshot | None = None, changed: set[str] | None = None
    ) -> None:
        self.root = root
        self.is_committed = False  # these are a commit's files, so all of them are tracked
        self.changed = changed or set()
        self.keys = dict(before.inputs) if before else {}
        self.probes = dict(before.probes) if before else {}
        for path in self.changed:
            self.keys.pop(path, None)
            self.probes.pop(path, None)
        self.touched: list[str] = []
        self.kept: dict[str, bytes] = {}
        self.private: dict[str, int] = {}  # by path: its `denied_permissions`, if there are any
        self._room = _KEPT_BYTES
        self._prefix = os.path.join(root, "")

    @cached_property
    def repositories(self) -> Repositories:
        return Repositories(self)

    def full(self, path: str) -> str:
        return path if paths.is_absolute(path) else self._prefix + path

    def seen(self, state: str) -> Snapshot:
        """All that this run's work depends on."""
        found, touched = Snapshot(self.root, state), set(self.touched)
        found.inputs, found.probes = dict(self.keys), dict(self.probes)
        for known in (found.inputs, found.probes):
            for path in known.keys() - touched:
                del known[path]
        return found

    def noting(self, inputs: list[str]) -> "_Noting":
        """Adds to `inputs` what one piece of work depends on."""
        return _Noting(self.touched, inputs)

    def _note(self, path: str, status: os.stat_result | None) -> None:
        self._note_key(path, settled_key(status) if status else DOUBT)
        self.touched.append(path)
        if status and status.st_mode & 0o055 != 0o055 and (denied := denied_permissions(status)):
            self.private[path] = denied

    def depend_on(self, path: str) -> None:
        """Note a file that another program reads on the build's behalf. It need not exist."""
        kind, real = self.probe_disk(path)
        if kind == "file" and real in self.keys:
            self.touched.append(real)
        elif kind == "file":
            self._note(real, os.stat(self.full(real)))

    def variable(self, name: str) -> str:
        """From the environment."""
        return self.probe_disk(snapshot.VARIABLE + name).real

    def _note_key(self, path: str, key: int) -> None:
        if self.keys.setdefault(path, key) != key:
            self.keys[path] = DOUBT

    def absorb(
        self, keys: dict[str, int], probes: dict[str, tuple[str, str]], kept: dict[str, bytes]
    ) -> None:
        """Take in what a second process read. Where the two saw different things, doubt wins."""
        for path, key in keys.items():
            self._note_key(path, key)
        for path, found in probes.items():
            if self.probes.setdefault(path, found) != found:
                self.keys[path] = DOUBT
        if (size := sum(map(len, kept.values()))) < self._room + _KEPT_BYTES:
            self.kept |= kept
            self._room -= size

    def probe(self, path: str) -> Probe:
        """With links followed, also those that git had to check out as text files."""
        found = self.probe_disk(path)
        for _ in range(limits.NESTING):
            if found.kind == "folder" or paths.is_outside(found.real):
                break
            steps = [found.real] if found.kind else paths.parents(found.real)
            link = next((step for step in steps if os.path.lexists(self.full(step))), None)
            if link is None or (target := self.link_in_text(link)) is None:
                break
            found = self.probe_disk(paths.normal(target, found.real[len(link) + 1 :]))
        return found

    def link_in_text(self, path: str) -> str | None:
        """Where a file leads that git tracks as a link."""
        status = os.lstat(self.full(path))
        if not stat.S_ISREG(status.st_mode) or not 0 < status.st_size < LONGEST_LINK:
            return None
        with open(self.full(path), "rb") as file:
            written = os.fsdecode(file.read())
        repository = None if "\n" in written else self.repositories.of(path)
        if not repository or repository.has_links or repository.mode(path) != LINK_MODE:
            return None
        self._note(path, status)
        return paths.normal(paths.parent(path), written)

    def probe_disk(self, path: str) -> Probe:
        if path not in self.probes:
            self.probes[path] = snapshot.probe(self.root, path)
        self.touched.append(path)
        return Probe(*self.probes[path])

    def listing(self, folder: str) -> dict[str, str]:
        """Each name in a folder, in order, with its kind. Links are not followed."""
        full = self.full(folder)
        try:
            self._note(folder or ".", os.stat(full))
            with os.scandir(full) as entries:
                return dict(sorted([(entry.name, _kind(entry)) for entry in entries]))
        except OSError as problem:
            self._note(folder or ".", None)
            raise unreadable(folder, problem) from None

    def _open(self, path: str) -> tuple[int, os.stat_result]:
        try:
            descriptor = os.open(self.full(path), _READ)
        except OSError as problem:
            self._note(path, None)
            raise unreadable(path, problem) from None
        self._note(path, status := os.fstat(descriptor))
        if not stat.S_ISREG(status.st_mode):
            os.close(descriptor)
            raise SkillcError(error("unreadable", f"{path} is not a file", Span(path)))
        return descriptor, status

    def read_bytes(self, path: str) -> bytes:
        descriptor, status = self._open(path)
        try:
            if status.st_size > limits.SOURCE_BYTES:
                advice = "move the bulk into a file beside the skill, which may have any size"
                raise over_limit(
                    f"{path} is over {limits.SOURCE_BYTES >> 20} MB", Span(path), advice
                )
            return _read_all(descriptor, status.st_size)
        finally:
            os.close(descriptor)

    def read_if_under(self, size: int, path: str) -> bytes:
        descriptor, status = self._open(path)
        try:
            return _read_all(descriptor, status.st_size) if status.st_size < size else b""
        finally:
            os.close(descriptor)

    def read_text(self, path: str) -> str:
        return decode(self.read_bytes(path), path)

    def hash_asset(self, path: str) -> tuple[str, bool, bytes]:
        """Its digest, whether it is executable, and its bytes unless it is large."""
        descriptor, status = self._open(path)
        try:
            if status.st_size > CHUNK:
                data = b""
                found = stream_digest(iter(lambda: os.read(descriptor, CHUNK), b""))
            else:
                found = content_digest(data := _read_all(descriptor, status.st_size))
                if len(data) < max(self._room, 256):
                    self.kept[path] = data
                    self._room -= len(data)
        finally:
            os.close(descriptor)
        return found, bool(status.st_mode & stat.S_IXUSR) and os.name != "nt", data


def _read_all(descriptor: int, size: int) -> bytes:
    data = os.read(descriptor, size)
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data


def is_link(status: os.stat_result) -> bool:
    """A Windows junction is one too."""
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0) & 0x20000000)


def _kind(entry: os.DirEntry[str]) -> str:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_symlink() or (os.name == "nt" and is_link(entry.stat(follow_symlinks=False))):
        return "link"
    return "folder" if entry.is_dir() else "other"


def decode_as_is(data: bytes, path: str) -> str:
    """With its BOM and line endings, for a file that is written back."""
    decode(data, path)
    return data.decode()


def decode(data: bytes, path: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as problem:
        at = problem.start + len(data) - len(problem.object)
        before = data[:at].decode("utf-8-sig")
        span = Span(path, 1).within(before, len(before), len(before))
        message = f"{path} is not UTF-8: it has the byte 0x{data[at]:02X} here"
        raise SkillcError(error("not-utf8", message, span, "save it as UTF-8")) from None
    if "\0" in text[:4]:
        message = f"{path} is not UTF-8: it looks like UTF-16"
        raise SkillcError(error("not-utf8", message, Span(path, 1), "save it as UTF-8"))
    return re.sub("\r\n?", "\n", text) if "\r" in text else text

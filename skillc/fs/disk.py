"""A project's files as the disk has them."""

import os
import stat

from skillc import limits, paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.fs.digests import CHUNK, content_digest, stream_digest
from skillc.fs.files import LONGEST_LINK, Files, Hashed, Probe
from skillc.fs.read_log import ReadLog
from skillc.fs.repository import LINK_MODE
from skillc.fs.stat_keys import DOUBT, settled_key, status_at, status_behind, status_of

_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


class Disk(Files):
    def __init__(self, root: str, log: ReadLog | None = None) -> None:
        super().__init__(root, log or ReadLog())

    def probe(self, path: str) -> Probe:
        """Links that git had to check out as text files are followed too."""
        kind, real = self.log.probe(self.root, path)
        for _ in range(limits.NESTING):
            if kind == "folder" or paths.is_outside(real):
                break
            steps = [real] if kind else paths.parents(real)
            link = next((step for step in steps if os.path.lexists(self.full(step))), None)
            if link is None or (target := self._link_in_text(link)) is None:
                break
            kind, real = self.log.probe(self.root, paths.normal(target, real[len(link) + 1 :]))
        return Probe(kind, real)

    def _link_in_text(self, path: str) -> str | None:
        """Where a file leads that git tracks as a link."""
        status = status_at(self.full(path))
        if not stat.S_ISREG(status.st_mode) or not 0 < status.st_size < LONGEST_LINK:
            return None
        with open(self.full(path), "rb") as file:
            written = paths.decoded(file.read())
        repository = None if "\n" in written else self.repositories.of(path)
        if not repository or repository.has_links or repository.mode(path) != LINK_MODE:
            return None
        self._note(path, status)
        return paths.normal(paths.parent(path), written)

    def listing(self, folder: str) -> dict[str, str]:
        full = self.full(folder)
        try:
            self._note(folder or ".", status_behind(full))
            with os.scandir(full) as entries:
                return dict(sorted([(entry.name, _kind(entry)) for entry in entries]))
        except OSError as problem:
            raise self._unreadable(folder or ".", problem) from None

    def read(self, path: str, most: int) -> bytes | None:
        descriptor, status = self._open(path)
        try:
            return _read_all(descriptor, status.st_size) if status.st_size <= most else None
        finally:
            os.close(descriptor)

    def hash(self, path: str) -> Hashed:
        descriptor, status = self._open(path)
        executable = bool(status.st_mode & stat.S_IXUSR) and os.name != "nt"
        try:
            if status.st_size > CHUNK:
                chunks = iter(lambda: os.read(descriptor, CHUNK), b"")
                return Hashed(stream_digest(chunks), executable, b"")
            data = _read_all(descriptor, status.st_size)
            return Hashed(content_digest(data), executable, data)
        finally:
            os.close(descriptor)

    def _open(self, path: str) -> tuple[int, os.stat_result]:
        try:
            descriptor = os.open(self.full(path), _READ)
        except OSError as problem:
            raise self._unreadable(path, problem) from None
        self._note(path, status := status_of(descriptor))
        if not stat.S_ISREG(status.st_mode):
            os.close(descriptor)
            raise SkillcError(error("unreadable", f"{path} is not a file", Span(path)))
        return descriptor, status

    def _note(self, path: str, status: os.stat_result) -> None:
        self.log.note(path, settled_key(status))
        if denied := denied_permissions(status):
            self.private[path] = denied

    def _unreadable(self, path: str, problem: OSError) -> SkillcError:
        self.log.note(path, DOUBT)
        message = f"{path} cannot be read: {problem.strerror}"
        return SkillcError(error("unreadable", message, Span(path), "check its permissions"))


def denied_permissions(status: os.stat_result) -> int:
    """All the bits of the group, and of others, if they cannot read this file or folder."""
    needed = 0o011 if stat.S_ISDIR(status.st_mode) else 0o044
    lacking = needed & ~status.st_mode
    return (0o070 if lacking & 0o070 else 0) | (0o007 if lacking & 0o007 else 0)


def is_link(status: os.stat_result) -> bool:
    """A Windows junction is one too."""
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0) & 0x20000000)


def _read_all(descriptor: int, size: int) -> bytes:
    data = os.read(descriptor, size)
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data


def _kind(entry: os.DirEntry[str]) -> str:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_symlink() or (os.name == "nt" and is_link(entry.stat(follow_symlinks=False))):
        return "link"
    return "folder" if entry.is_dir() else "other"

"""What is at a path that is to be written. No link is ever followed."""

import os
import stat

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.fs.digests import CHUNK, chunks_of, content_digest, stream_digest
from skillc.fs.disk import is_link
from skillc.fs.stat_keys import probe, settled_key, status_at
from skillc.names import folded


class Found(Struct, frozen=True):
    kind: str  # "missing", "file", or what is in the way: "link", "folder" or "other"
    path: str  # of that thing, which may be a folder on the way
    status: os.stat_result | None = None


class Lookup:
    def __init__(self, root: str, seen: dict[str, int | None] | None = None) -> None:
        """`seen` gets the key of each path that is looked at, or None if nothing is there."""
        self.root, self._seen = root, {} if seen is None else seen
        self._folders: dict[str, Found] = {}
        self._leaving: dict[str, str] = {}

    def full(self, path: str) -> str:
        return os.path.join(self.root, path)

    def plan_removal(self, removed: list[str]) -> None:
        """From now on, answer as if these files were gone."""
        self._leaving = {folded(path): path for path in removed}
        self._folders.clear()

    def look(self, path: str) -> Found:
        above = self.folder(paths.parent(path))
        if above.kind != "folder":
            return above
        found = self.lstat(path)
        if found.kind == "folder" and self._empties(path):
            return Found("missing", path)
        return found

    def folder(self, path: str) -> Found:
        """Where it is missing, `path` of the result is the highest folder that is."""
        if path not in self._folders:
            if not path or path[1:] == ":":
                return Found("folder", path)
            found = self.folder(paths.parent(path))
            if found.kind == "folder":
                found = self.lstat(path)
            self._folders[path] = replace(found, kind="other") if found.kind == "file" else found
        return self._folders[path]

    def lstat(self, path: str) -> Found:
        try:
            status = status_at(self.full(path))
        except FileNotFoundError:
            self._seen.setdefault(path, None)
            return Found("missing", path)
        self._seen.setdefault(path, settled_key(status))
        if is_link(status):
            return Found("link", path, status)
        if stat.S_ISDIR(status.st_mode):
            return Found("folder", path, status)
        # Where case does not count, a file that is renamed by case is found under both names.
        leaving = self._leaving.get(folded(path)) if self._leaving else None
        if leaving and os.path.samestat(status, os.lstat(self.full(leaving))):
            return Found("missing", path)
        return Found("file" if stat.S_ISREG(status.st_mode) else "other", path, status)

    def _empties(self, folder: str) -> bool:
        for name in os.listdir(self.full(folder)):
            kind = self.lstat(path := f"{folder}/{name}").kind
            if kind != "missing" and not (kind == "folder" and self._empties(path)):
                return False
        return True

    def read(self, path: str) -> bytes:
        with open(self.full(path), "rb", buffering=0) as file:
            return file.read()

    def digest(self, found: Found) -> str:
        if found.status and found.status.st_size > CHUNK:
            return stream_digest(chunks_of(self.full(found.path)))
        return content_digest(self.read(found.path))


def through_link(link: Found, root: str) -> SkillcError:
    real = probe(root, link.path)[1]
    where = "out of the project" if paths.is_outside(real) else f"to {real or '.'}"
    message = f"{link.path} is a link {where}, and skillc would have to write through it"
    return SkillcError(error("unsafe-path", message, Span(link.path), "remove the link"))

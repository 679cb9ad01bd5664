"""A project's files as they would be after some changes, none of which has reached the disk."""

import os
import stat

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.fs.digests import content_digest
from skillc.fs.files import Files, Hashed, Probe
from skillc.fs.lookup import Lookup, through_link
from skillc.fs.transaction import Change, Copy, replacement


class Overlay(Files):
    def __init__(self, base: Files) -> None:
        super().__init__(base.root, base.log)
        self.base = base
        self.private, self.is_committed = base.private, base.is_committed
        self.repositories = base.repositories
        self.written: dict[str, bytes] = {}
        self.copied: dict[str, str] = {}  # from these files, which are never held in memory
        self.removed: list[str] = []
        self.to_back_up: list[str] = []
        self.changed: set[str] = set()  # all of those paths, and the folders above them
        self._kinds: dict[str, dict[str, str]] = {}  # by folder and name; empty where it is gone
        self.digests: dict[str, str] = {}  # of the base's files

    def make_folder(self, path: str) -> None:
        """Only for reading: on the disk, a folder comes with its first file."""
        self._kinds.setdefault(path, {})
        self._place(path, "folder")

    def write(self, path: str, data: bytes) -> None:
        self.base.probe(path)  # so that a file which appears there from now on is not replaced
        self.written[path] = data
        self._place(path, "file")

    def copy(self, path: str, original: str) -> None:
        self.copied[path] = original
        self._place(path, "file")

    def remove(self, path: str) -> None:
        self.removed.append(path)
        self._place(path, "")

    def _place(self, path: str, kind: str) -> None:
        for step in (path, *paths.parents(path)):
            self._kinds.setdefault(paths.parent(step), {})[paths.base(step)] = kind
            self.changed.add(step)
            kind = "folder"

    def full(self, path: str) -> str:
        return self.base.full(self.copied.get(path, path))

    def probe(self, path: str) -> Probe:
        found = self.base.probe(path)
        if found.real != path and any(paths.is_within(path, link) for link in self.removed):
            found = Probe("", path)
        for seen in (path, found.real):
            kind = self._kinds.get(paths.parent(seen), {}).get(paths.base(seen))
            if kind is not None and not (kind == "folder" and found.kind):
                return Probe(kind, seen)
        return found

    def listing(self, folder: str) -> dict[str, str]:
        if folder not in self._kinds:
            return self.base.listing(folder)
        self.log.touched.append(folder or ".")
        kinds = self.base.listing(folder) if self.base.probe(folder).kind == "folder" else {}
        for name, kind in self._kinds[folder].items():
            if kind != "folder" or name not in kinds:  # a link to a folder stays a link
                kinds[name] = kind
        return {name: kinds[name] for name in sorted(kinds) if kinds[name]}

    def ignored(self, asked: list[str]) -> set[str]:
        return self.base.ignored([path for path in asked if path not in self.changed])

    def search(self, names: list[str], untracked: bool) -> list[str]:
        return [*self.base.search(names, untracked), *self.written, *self.copied]

    def read(self, path: str, most: int) -> bytes | None:
        self.log.touched.append(path)
        if path not in self.written:
            return self.base.read(self.copied.get(path, path), most)
        return self.written[path] if len(self.written[path]) <= most else None

    def hash(self, path: str) -> Hashed:
        self.log.touched.append(path)
        if path not in self.written:
            hashed = self.base.hash(original := self.copied.get(path, path))
            self.digests.setdefault(original, hashed.digest)
            return hashed
        # A file that is replaced keeps its mode.
        is_executable = self.base.probe(path) == ("file", path) and self.base.hash(path).executable
        return Hashed(content_digest(self.written[path]), is_executable, self.written[path])

    def digest(self, path: str) -> str:
        self.log.touched.append(path)
        if path in self.written:
            return content_digest(self.written[path])
        if (original := self.copied.get(path, path)) not in self.digests:
            self.digests[original] = self.base.digest(original)
        return self.digests[original]

    def check_paths(self) -> None:
        """A clone's links must not send a write elsewhere."""
        lookup = Lookup(self.root)
        found = [lookup.look(path) for path in (*self.written, *self.copied)]
        found += [lookup.folder(paths.parent(path)) for path in self.removed]
        for one in found:
            if one.kind == "link" and one.path not in self.removed:
                raise through_link(one, self.root)
            if one.kind == "other":
                message = f"{one.path} is in the way, and is no folder"
                raise SkillcError(error("foreign-file", message, Span(one.path), "move it away"))

    def changes(self) -> list[Change]:
        """What would make the disk the same. Each expects its file to be as it was read."""
        self.check_paths()
        changes = [replacement(self.root, path, None) for path in self.removed]
        changes += [replacement(self.root, path, data) for path, data in self.written.items()]
        for path in self.copied:
            mode = stat.S_IMODE(os.stat(self.full(path)).st_mode)
            changes.append(Change("write", path, Copy(self.full(path)), mode=mode))
        for change in changes:
            change.private = self.private.get(change.path, 0)
            if self.log.probes.get(change.path) == ("", change.path):
                change.expected = None
            elif change.expected is not None:
                change.expected = self.log.keys.get(change.path) or change.expected
        return changes

"""Changes to a project's sources: rehearsed in memory first, and then written."""

import os

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.apply.boundaries import through_link
from skillc.engine.cache.memo import Cache
from skillc.engine.compile.compilation import Compilation
from skillc.engine.project.record import Line, Records
from skillc.engine.request import Request
from skillc.engine.root import STATE_FOLDER
from skillc.fs.digests import content_digest
from skillc.fs.disk import Files, Probe
from skillc.fs.lookup import Lookup
from skillc.fs.state import State
from skillc.parallel import MANY_FILES, in_parallel


class Overlay(Files):
    """A project's files as they would be. Nothing reaches the disk before `commit`."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.written: dict[str, bytes] = {}
        self.copied: dict[str, str] = {}  # from these files, which are never held in memory
        self.removed: list[str] = []
        self.to_back_up: list[str] = []
        self.claims: list[Line] = []  # files that the next build may replace or remove
        self._kinds: dict[str, dict[str, str]] = {}  # by folder and name; empty where it is gone

    def make_folder(self, path: str) -> None:
        """Only for the rehearsal: on the disk, a folder comes with its first file."""
        self._kinds.setdefault(path, {})
        self._place(path, "folder")

    def write(self, path: str, data: bytes) -> None:
        self.written[path] = data
        self._place(path, "file")

    def copy(self, path: str, original: str) -> None:
        self.copied[path] = original
        self._place(path, "file")

    def full(self, path: str) -> str:
        return super().full(self.copied.get(path, path))

    def remove(self, path: str) -> None:
        self.removed.append(path)
        self._place(path, "")

    def _place(self, path: str, kind: str) -> None:
        for step in (path, *paths.parents(path)):
            self._kinds.setdefault(paths.parent(step), {})[paths.base(step)] = kind
            self.changed.add(step)
            kind = "folder"

    def probe(self, path: str) -> Probe:
        found = super().probe(path)
        for seen in (path, found.real):
            kind = self._kinds.get(paths.parent(seen), {}).get(paths.base(seen))
            if kind is not None and not (kind == "folder" and found.kind):
                return Probe(kind, seen)
        return found

    def listing(self, folder: str) -> dict[str, str]:
        if folder not in self._kinds:
            return super().listing(folder)
        self.touched.append(folder or ".")
        there = super().listing(folder) if os.path.isdir(self.full(folder)) else {}
        ours = self._kinds[folder].items()
        kinds = there | {name: kind for name, kind in ours if kind != "folder" or name not in there}
        return {name: kinds[name] for name in sorted(kinds) if kinds[name]}

    def read_bytes(self, path: str) -> bytes:
        if path not in self.written:
            return super().read_bytes(path)
        self.touched.append(path)
        return self.written[path]

    def read_if_under(self, size: int, path: str) -> bytes:
        if path not in self.written:
            return super().read_if_under(size, path)
        return self.read_bytes(path) if len(self.written[path]) < size else b""

    def hash_asset(self, path: str) -> tuple[str, bool, bytes]:
        if path not in self.written:
            return super().hash_asset(path)
        self.kept[path] = self.read_bytes(path)
        return content_digest(self.written[path]), False, self.written[path]

    def records(self) -> Records:
        """The record of ownership, as it will read with the claims."""
        records = Records(self.root, os.path.join(self.root, STATE_FOLDER))
        records.add_pending(self.claims)
        return records

    def compiled(self, before: Compilation | None = None) -> Compilation:
        """`before` is the project without these changes, whose work is reused."""
        return Compilation(
            self, Request(dry_run=True), self.records(), before.cache() if before else Cache()
        )

    def check_paths(self) -> None:
        """A clone's links must not send a write elsewhere."""
        disk = Lookup(Files(self.root))
        for path in (*self.written, *self.copied, *map(paths.parent, self.removed)):
            is_new = path in self.written or path in self.copied
            found = disk.look(path) if is_new else disk.folder(path)
            if found.kind == "link" and found.path not in self.removed:
                raise through_link(found, self.root)
            if found.kind == "other":
                message = f"{found.path} is in the way of {path}"
                raise SkillcError(error("foreign-file", message, Span(found.path), "move it away"))

    def commit(self) -> list[str]:
        """Under the project's lock. A text exists in its new place before it leaves the old one.

        Returns the backups.
        """
        if not (self.written or self.removed or self.claims):
            return []
        self.check_paths()
        with State(self.root) as state:
            backups = state.back_up(self.to_back_up)

            def copy(part: list[str]) -> list[str]:
                for path in part:
                    state.copy(
                        self.full(path), os.path.join(self.root, path), self.private.get(path, 0)
                    )
                return part

            in_parallel(copy, list(self.copied), MANY_FILES)
            for path, data in self.written.items():
                state.replace(self.full(path), data, private=self.private.get(path, 0))
            state.claim(Records(self.root, state.folder), self.claims)
            for path in self.removed:
                os.unlink(self.full(path))
        return backups

"""A project as one commit has it, read from git's objects without a checkout."""

import os
from contextlib import suppress

from skillc import git, paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.root import STATE_FOLDER
from skillc.fs.digests import content_digest
from skillc.fs.disk import Files, Probe
from skillc.fs.repository import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, Repository

_KINDS = {"040000": "folder", SUBMODULE_MODE: "folder", LINK_MODE: "link"}
_MOST_LINKS = 40


class GitTree(Files):
    """Fetched libraries are in no commit, so skillc's own folder is the one on the disk."""

    def __init__(self, repository: Repository, commit: str) -> None:
        super().__init__(repository.files.root)
        self.is_committed = True
        self._objects = {"": ("040000", "")}  # by path: its mode and its name in git
        self._listings: dict[str, dict[str, str]] = {}
        for line in repository.names(
            "ls-tree", "-r", "-t", "-z", f"{commit}:{repository.inner('')}"
        ):
            about, _, path = line.partition("\t")
            mode, _, name = about.split()
            self._objects[path] = mode, name
            listing = self._listings.setdefault(paths.parent(path), {})
            listing[paths.base(path)] = _KINDS.get(mode, "file")
        self._reader = git.start(self.root, "cat-file", "--batch", **git.OFFLINE)

    def close(self) -> None:
        self._reader.communicate()

    def probe(self, path: str) -> Probe:
        return self.probe_disk(path)

    def probe_disk(self, path: str) -> Probe:
        if paths.is_within(path, STATE_FOLDER):
            return super().probe_disk(path)
        for _ in range(_MOST_LINKS):
            steps = reversed([path, *paths.parents(path)])
            link = next((step for step in steps if self._mode(step) == LINK_MODE), None)
            if link is None:
                mode = self._mode(path)
                return Probe(mode and _KINDS.get(mode, "file"), path)
            target = paths.normal(paths.parent(link), os.fsdecode(self.read_bytes(link)))
            path = paths.normal(target, path[len(link) + 1 :])
        return Probe("", path)

    def _mode(self, path: str) -> str:
        return self._objects.get(path, ("", ""))[0]

    def listing(self, folder: str) -> dict[str, str]:
        if paths.is_within(folder, STATE_FOLDER):
            return super().listing(folder)
        return dict(sorted(self._listings.get(folder, {}).items()))

    def read_bytes(self, path: str) -> bytes:
        if paths.is_within(path, STATE_FOLDER):
            return super().read_bytes(path)
        asking, answering = self._reader.stdin, self._reader.stdout
        assert asking and answering
        with suppress(BrokenPipeError):  # git ends at an object that it may not fetch
            os.write(asking.fileno(), f"{self._objects.get(path, ('', ''))[1]}\n".encode())
        size = answering.readline().split()[-1:]
        if not size or not size[0].isdigit():
            raise SkillcError(error("unreadable", f"git has no copy of {path}", Span(path)))
        return answering.read(int(size[0]) + 1)[:-1]

    def read_if_under(self, size: int, path: str) -> bytes:
        data = self.read_bytes(path)
        return data if len(data) < size else b""

    def hash_asset(self, path: str) -> tuple[str, bool, bytes]:
        if paths.is_within(path, STATE_FOLDER):
            return super().hash_asset(path)
        data = self.read_bytes(path)
        return content_digest(data), self._mode(path) == EXECUTABLE_MODE, data

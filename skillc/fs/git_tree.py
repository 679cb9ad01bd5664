"""A project as one commit has it, read from git's objects without a checkout."""

import os
from contextlib import suppress
from subprocess import Popen

from skillc import git, limits, paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import STATE_FOLDER
from skillc.fs.digests import CHUNK, content_digest
from skillc.fs.disk import Disk
from skillc.fs.files import Files, Hashed, Probe
from skillc.fs.repository import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, Repository

_FOLDER_MODE = "040000"
_LIST = ("ls-tree", "-r", "-t", "-z")
_KINDS = {"": "", _FOLDER_MODE: "folder", SUBMODULE_MODE: "folder", LINK_MODE: "link"}


class GitTree(Files):
    """Fetched libraries are in no commit, so skillc's own folder is the one on the disk."""

    is_committed = True

    def __init__(self, repository: Repository, commit: str) -> None:
        self._disk = self._state = Disk(repository.root)
        super().__init__(repository.root, self._disk.log)
        self._modes = {"": _FOLDER_MODE}
        self._objects: dict[str, str] = {}
        self._listings: dict[str, dict[str, str]] = {}
        # By process, since two cannot share a pipe, and by submodule.
        self._readers: dict[tuple[int, str], Popen[bytes]] = {}
        self._blobs: dict[str, bytes] = {}  # the small ones, by object
        self._unopened: set[str] = set()  # submodules
        self._add("", repository.names(*_LIST, f"{commit}:{repository.inner('')}"))
        self._own_paths = list(self._objects)

    def _add(self, folder: str, lines: list[str]) -> None:
        for line in lines:
            about, _, inner = line.partition("\t")
            path = paths.join(folder, inner)
            self._modes[path], _, self._objects[path] = about.split()
            self._listings.setdefault(paths.parent(path), {})[paths.base(path)] = self._kind(path)
            if self._modes[path] == SUBMODULE_MODE:
                self._unopened.add(path)

    def _open(self, folder: str) -> None:
        """A submodule is empty unless this checkout has fetched its commit."""
        if folder not in self._unopened:
            return
        self._unopened.remove(folder)
        if self._disk.probe(f"{folder}/.git").kind and self._disk.probe(folder).real == folder:
            with suppress(SkillcError):
                asked = (*_LIST, self._objects[folder])
                self._add(
                    folder,
                    git.names(git.output(self.full(folder), *asked, given=b"", **git.OFFLINE)),
                )

    def read_state_from(self, root: str) -> None:
        """Takes skillc's own folder from another place, which has this commit's libraries."""
        self._state = Disk(root)

    def __enter__(self) -> "GitTree":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].communicate()

    def _kind(self, path: str) -> str:
        return _KINDS.get(self._modes.get(path, ""), "file")

    def full(self, path: str) -> str:
        if paths.is_within(path, STATE_FOLDER):
            return self._state.full(path)
        return super().full(path)

    def probe(self, path: str) -> Probe:
        if paths.is_within(path, STATE_FOLDER):
            return self._state.probe(path)
        for _ in range(limits.NESTING):
            steps = [*reversed([*paths.parents(path)]), path]
            for step in steps if self._unopened else ():
                self._open(step)
            link = next((step for step in steps if self._kind(step) == "link"), None)
            if link is None:
                return Probe(self._kind(path), path)
            target = paths.normal(paths.parent(link), paths.decoded(self._blob(link)))
            path = paths.normal(target, path[len(link) + 1 :])
        return Probe("", path)

    def listing(self, folder: str) -> dict[str, str]:
        if paths.is_within(folder, STATE_FOLDER):
            return self._state.listing(folder)
        self._open(folder)
        return dict(sorted(self._listings.get(folder, {}).items()))

    def search(self, names: list[str], untracked: bool) -> list[str]:
        return self._own_paths

    def read(self, path: str, most: int) -> bytes | None:
        if paths.is_within(path, STATE_FOLDER):
            return self._state.read(path, most)
        data = self._blob(path)
        return data if len(data) <= most else None

    def hash(self, path: str) -> Hashed:
        if paths.is_within(path, STATE_FOLDER):
            return self._state.hash(path)
        data = self._blob(path)
        return Hashed(content_digest(data), self._modes[path] == EXECUTABLE_MODE, data)

    def _blob(self, path: str) -> bytes:
        """A skill's files are asked for again for each folder that has a copy."""
        name = self._objects.get(path, "")
        data = self._blobs[name] if name in self._blobs else self._ask_git(path)
        if len(data) <= CHUNK:
            self._blobs[name] = data
        return data

    def _ask_git(self, path: str) -> bytes:
        submodules = (one for one in paths.parents(path) if self._modes.get(one) == SUBMODULE_MODE)
        key = (os.getpid(), home := next(submodules, ""))
        if key not in self._readers:
            self._readers[key] = git.start(self.full(home), "cat-file", "--batch", **git.OFFLINE)
        reader = self._readers[key]
        assert reader.stdin and reader.stdout
        # Git ends at an object that it may not fetch. Windows calls the broken pipe "invalid".
        with suppress(OSError):
            os.write(reader.stdin.fileno(), f"{self._objects.get(path, '')}\n".encode())
        size = reader.stdout.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise SkillcError(error("unreadable", f"git has no copy of {path}", Span(path)))
        return reader.stdout.read(int(size) + 1)[:-1]

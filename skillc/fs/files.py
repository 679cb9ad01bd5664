"""The interface through which a build reads: a disk, an overlay on one, or a commit."""

import os
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

from skillc import limits, paths
from skillc.diagnostics import SkillcError, Span, error, over_limit
from skillc.fs.decoding import decode
from skillc.fs.read_log import ReadLog
from skillc.fs.repository import Repositories
from skillc.fs.stat_keys import VARIABLE

LONGEST_LINK = 256  # bytes


class Probe(NamedTuple):
    kind: str  # "file", "folder", "other", or empty where there is nothing
    real: str  # the path with links followed


class Hashed(NamedTuple):
    digest: str
    executable: bool
    data: bytes  # empty for a large file


def changed_meanwhile(path: str) -> SkillcError:
    message = f"{path} changed while skillc was working"
    return SkillcError(error("changed-meanwhile", message, Span(path), "run it again"))


class Files(ABC):
    """Paths are from the project's root, or absolute outside it."""

    is_committed = False  # these are a commit's files, so all of them are tracked

    def __init__(self, root: str, log: ReadLog) -> None:
        self.root = root
        self.log = log
        self.private: dict[str, int] = {}  # of what was read: the permissions that it denies
        self._prefix = os.path.join(root, "")

    @abstractmethod
    def probe(self, path: str) -> Probe: ...

    @abstractmethod
    def listing(self, folder: str) -> dict[str, str]:
        """Each name in a folder, in order, with its kind. Links are not followed."""

    @abstractmethod
    def read(self, path: str, most: int) -> bytes | None:
        """None for a file of more than `most` bytes."""

    @abstractmethod
    def hash(self, path: str) -> Hashed: ...

    def digest(self, path: str) -> str:
        """For comparing: it may be of the file as it was when first asked."""
        return self.hash(path).digest

    @cached_property
    def repositories(self) -> Repositories:
        return Repositories(self.root, self.log)

    def ignored(self, asked: list[str]) -> set[str]:
        """Those that no clone has."""
        return set() if self.is_committed else set(self.repositories.ignored(asked))

    def search(self, names: list[str], untracked: bool) -> list[str]:
        """At least the paths that have, or lie in, one of these names at any depth.

        They come from git's list, since a walk through a large repository is slow.
        """
        repository = self.repositories.around("")
        return repository.search(names, untracked) if repository else []

    def full(self, path: str) -> str:
        """For the operating system."""
        return path if paths.is_absolute(path) else self._prefix + path

    def variable(self, name: str) -> str:
        """From the environment."""
        return self.log.probe(self.root, VARIABLE + name)[1]

    def read_bytes(self, path: str) -> bytes:
        data = self.read(path, limits.SOURCE_BYTES)
        if data is None:
            advice = "move the bulk into a file beside the skill, which may have any size"
            raise over_limit(f"{path} is over {limits.SOURCE_BYTES >> 20} MB", Span(path), advice)
        return data

    def read_text(self, path: str) -> str:
        return decode(self.read_bytes(path), path)

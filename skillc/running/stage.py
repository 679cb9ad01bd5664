"""Where a run's writes wait until all of it has succeeded. The project is only read here.

Each process that is kept adds a layer, so a failed attempt can be dropped without the steps
before it. The layers are stacked with overlayfs where that works; elsewhere there is a copy.
"""

import os
import stat
import sys
from abc import ABC, abstractmethod
from collections import ChainMap

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.running import tree
from skillc.running.hidden import HiddenPaths
from skillc.running.sandbox import Mounts
from skillc.running.tree import Tree

Layer = dict[str, str | None]  # for each path, where its new content is, or None if it is gone


def denied(path: str, reason: str) -> SkillcError:
    message = f"the run wrote {path}, {reason}"
    return SkillcError(error("permission-denied", paths.readable(message)))


def _not_read(path: str, reason: str, advice: str) -> SkillcError:
    message = f"the run would replace or remove {path}, which it could not read: {reason}"
    return SkillcError(error("permission-denied", paths.readable(message), None, advice))


def _is_readable(status: os.stat_result) -> bool:
    """Judged by the mode alone: in a sandbox, even root has no rights beyond it."""
    if sys.platform == "win32":
        return True
    if status.st_uid == os.getuid():
        return bool(status.st_mode & stat.S_IRUSR)
    is_member = status.st_gid in (os.getgid(), *os.getgroups())
    return bool(status.st_mode & (stat.S_IRGRP if is_member else stat.S_IROTH))


class StagingArea(ABC):
    def __init__(self, root: str, scratch: str, hidden: HiddenPaths) -> None:
        self.project = Tree(root)
        self.scratch = scratch
        self.hidden = hidden
        self.emptied: set[str] = set()  # the hidden files for which the stage has an empty one
        self.folder = root  # where a process works if there is no sandbox
        self.layers: list[Layer] = []
        self._scratch_path = os.path.relpath(scratch, root) if scratch.startswith(root) else ""
        self.baseline: dict[str, int] = {}
        self.folder_modes: dict[str, int] = {}
        for path, status in tree.walk(root, [self._scratch_path]):
            self.baseline[path] = tree.key(status)
            if stat.S_ISDIR(status.st_mode):
                self.folder_modes[path] = status.st_mode & 0o777
        self.guarded = self._guarded_paths()

    def _guarded_paths(self) -> list[str]:
        """Each `.git` and `.skillc`, and any folder of the project that a `.git` leads to."""
        guarded = set()
        for path in self.baseline:
            if path.lower().endswith((".git", ".skillc")) and tree.is_guarded(path):
                guarded.add(path)
                if path.endswith(".git"):
                    real = tree.git_folder(self.project.full(path))
                    guarded.add(real.removeprefix(self.project.full("")).replace(os.sep, "/"))
        return sorted(guarded & self.baseline.keys())

    @abstractmethod
    def mount(self) -> Mounts:
        """The project with all layers so far, for one process to write to."""

    @abstractmethod
    def keep(self) -> None:
        """Make a layer of what the last process wrote."""

    @abstractmethod
    def rewind(self, depth: int) -> None:
        """Drop the layers past this many, and whatever was written since the last."""

    def keep_private(self, folder: str) -> None:
        """Make a layer of what a process that cannot read the project wrote to an empty folder."""
        layer: Layer = {}
        for path, status in tree.walk(folder):
            present = self.source(path)
            is_folder = stat.S_ISDIR(status.st_mode)
            if present and stat.S_ISDIR(os.lstat(present).st_mode) != is_folder:
                raise denied(path, "but the project has something of another kind there")
            if present and not is_folder:
                advice = "give the skill `read_file`, or move the file away"
                raise _not_read(path, "the skill does not have `read_file`", advice)
            if present:
                tree.set_mode(f"{folder}/{path}", tree.mode_of(present))
            layer[path] = f"{folder}/{path}"
        self.layers.append(self._checked(layer))

    def source(self, path: str, depth: int | None = None) -> str | None:
        """The file that holds a path's content after so many layers, or all. None if it is gone."""
        for layer in reversed(self.layers[:depth]):
            if path in layer:
                return layer[path]
        return self.project.full(path) if self.project.key(path) is not None else None

    def merged(self, depth: int = 0) -> Layer:
        return dict(ChainMap(*reversed(self.layers[depth:])))

    def files_since(self, depth: int) -> list[str]:
        files = []
        for path, source in self.merged(depth).items():
            if not source or not stat.S_ISDIR(os.lstat(source).st_mode):
                files.append(paths.readable(path))
        return sorted(files)

    def _checked(self, layer: Layer) -> Layer:
        for path, source in layer.items():
            if self._is_guarded(path):
                raise denied(path, "but `.git` and `.skillc` are never writable")
            self._check_was_readable(path)
            if not source:
                continue
            mode = os.lstat(source).st_mode
            if stat.S_ISLNK(mode):
                self._check_link(path, os.readlink(source))
            elif stat.S_ISDIR(mode):
                if not os.access(source, os.R_OK | os.X_OK):
                    raise denied(path, "a folder that cannot be read")
                if mode & 0o700 != 0o700 and mode & 0o777 != self.folder_modes.get(path):
                    raise denied(path, "a folder that is closed to its owner")
            elif not stat.S_ISREG(mode):
                raise denied(path, "which is neither a file, a folder nor a link")
        return layer

    def _check_was_readable(self, path: str) -> None:
        if path in self.hidden.files or path in self.hidden.links:
            reason = "the sandbox hides credentials, sockets and pipes"
            raise _not_read(path, reason, "have the script leave it, and its folder, in place")
        if path in self.baseline and self.project.key(path):
            status = os.lstat(self.project.full(path))
            if stat.S_ISREG(status.st_mode) and not _is_readable(status):
                raise _not_read(path, "its mode forbids that", "make it readable, or move it away")

    def _is_guarded(self, path: str) -> bool:
        return tree.is_guarded(path) or any(paths.is_within(path, one) for one in self.guarded)

    def _check_link(self, path: str, target: str) -> None:
        """Refuse a new link out of the project or into `.git`: a later write would follow it."""
        if self.project.describe(path) == f"link {target}":
            return
        goal = os.path.join(self.project.top, paths.parent(path), target)
        climbs_late = ".." in target.lstrip("./").split("/")  # after a link, that leads anywhere
        for reached in (os.path.normpath(goal), os.path.realpath(goal)):
            inside = os.path.relpath(reached, self.project.top).replace(os.sep, "/")
            if climbs_late or paths.is_outside(inside) or self._is_guarded(inside):
                raise denied(path, f"a link to {target}, where it may not write")

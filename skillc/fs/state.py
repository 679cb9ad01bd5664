"""skillc's own folder: local, ignored by git, and home to the backups."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import count

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import STATE_FOLDER
from skillc.fs import windows_moves
from skillc.fs.stat_keys import SEAL_FILE
from skillc.parallel import MANY_FILES, parallel_map

CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, data[written:])


def move_into_place(staged: str, path: str) -> None:
    try:
        if os.name == "nt":
            windows_moves.replace(staged, path)
        else:
            os.replace(staged, path)
    except OSError as problem:
        if problem.errno != errno.EXDEV:
            raise
        # On another file system, as with a mounted `.claude`, the rename must start beside it.
        near = os.path.join(os.path.dirname(path), ".skillc-staging")
        remove_tree(near)
        try:
            shutil.move(staged, near)
            os.replace(near, path)
        finally:
            remove_tree(near)


def remove_tree(path: str) -> None:
    if os.name == "nt":
        windows_moves.make_removable(path)
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def prune(root: str, emptied: Iterable[str], floor: str) -> None:
    """Remove the folders above these paths that are empty, but none at or above `floor`."""
    for folder in sorted(paths.folders_above(emptied), reverse=True):
        if folder != floor and paths.is_within(folder, floor):
            with suppress(OSError):  # it holds something else, or is gone
                os.rmdir(os.path.join(root, folder))


def _check_state_folder(state: str, shown: str) -> None:
    """A clone can ship `.skillc/`, with links in it."""
    inner = [f"{state}/cache", f"{state}/backups"]
    names = [f"{state}/{name}" for name in os.listdir(state)] if os.path.isdir(state) else []
    for path in (state, *names):
        is_folder = path == state or path in inner
        if os.path.islink(path) or (is_folder and os.path.exists(path) and not os.path.isdir(path)):
            name = shown + path.removeprefix(state)
            message = f"{name} must be skillc's own, but is a link or a file"
            raise SkillcError(error("unsafe-path", message, Span(name), "remove it"))


class State:
    """Use it as a context, under the project's lock. Nothing is created before that."""

    def __init__(self, root: str, folder: str | None = None) -> None:
        self.root = root
        self.folder = folder or os.path.join(root, STATE_FOLDER)
        self.staging = os.path.join(self.folder, "staging")
        self._names = count()
        _check_state_folder(self.folder, folder or STATE_FOLDER)

    def __enter__(self) -> "State":
        remove_tree(self.staging)
        os.makedirs(self.folder, exist_ok=True)
        os.mkdir(self.staging, 0o700)  # what is staged may be private
        ignore = os.path.join(self.folder, SEAL_FILE)
        if not os.path.exists(ignore):
            self.replace(ignore, b"*\n")
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # the next build clears it
            remove_tree(self.staging)

    def clear(self, *names: str) -> None:
        """Remove these, and the folder itself unless it holds backups or anything else."""
        for name in names:
            remove_tree(os.path.join(self.folder, name))
        if os.listdir(self.folder) == [SEAL_FILE]:
            remove_tree(self.folder)

    def scratch(self, name: str = "file") -> str:
        """A path in the staging folder that nothing has yet."""
        return os.path.join(self.staging, f"{os.getpid()}-{next(self._names)}-{name}")

    def replace(self, path: str, *parts: bytes, private: int = 0) -> None:
        """Write a whole file or none of it. One that exists keeps its other permissions."""
        staged = self.scratch()
        descriptor = os.open(staged, CREATE, 0o666 & ~private)
        try:
            for part in parts:
                write_all(descriptor, part)
        finally:
            os.close(descriptor)
        if os.path.isfile(path) and not os.path.islink(path):
            os.chmod(staged, stat.S_IMODE(os.stat(path).st_mode) & ~private)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        move_into_place(staged, path)

    @cached_property
    def _backups(self) -> str:
        """A new folder for this run's copies, so that no earlier one is ever overwritten."""
        stem = os.path.join(self.folder, "backups", time.strftime("%Y%m%d-%H%M%S"))
        folder = next(f for n in count(1) if not os.path.lexists(f := f"{stem}-{n}"))
        os.makedirs(folder, 0o700)  # a private file may have lain in a private folder
        return folder

    def back_up(self, originals: Iterable[str]) -> list[str]:
        """Copy files, links or folders of the project, and say where to."""
        if not (due := list(dict.fromkeys(originals))):
            return []
        folder = self._backups
        return parallel_map(
            lambda part: [self._back_up(one, folder) for one in part], due, MANY_FILES
        )

    def _back_up(self, path: str, folder: str) -> str:
        source = os.path.join(self.root, path)
        staged = self.scratch()
        if os.path.isdir(source) and not os.path.islink(source):
            shutil.copytree(source, staged, symlinks=True)
        else:
            shutil.copy2(source, staged, follow_symlinks=False)
        copy = os.path.join(folder, paths.unanchored(path))
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        os.replace(staged, copy)
        return self._shown(copy)

    def move_to_backups(self, folder: str) -> str:
        os.rename(folder, moved := os.path.join(self._backups, os.path.basename(folder)))
        return self._shown(moved)

    def _shown(self, path: str) -> str:
        return path.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")

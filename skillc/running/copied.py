"""A stage in a copy of the project, for where there is no overlayfs or no sandbox."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from tempfile import mkdtemp

from skillc import paths
from skillc.fs.state import remove_tree
from skillc.running import git_data, tree
from skillc.running.hidden import HiddenPaths
from skillc.running.sandbox import Mounts
from skillc.running.stage import StagingArea, denied
from skillc.running.tree import FOLDER_KEY, Tree
from skillc.sandbox.bubblewrap import read_only


class CopyStage(StagingArea):
    """`.git`, `.skillc` and installed packages are large, so they are shared and not copied."""

    def __init__(
        self, root: str, scratch: str, hidden: HiddenPaths, sandboxed: bool, keeps_changes: bool
    ) -> None:
        super().__init__(root, scratch, hidden)
        self.folder = os.path.join(mkdtemp(dir=scratch), os.path.basename(root) or "project")
        self._copy = Tree(self.folder)
        self._shared: set[str] = set()
        os.mkdir(self.folder)
        skipped = {self._scratch_path} - {""}
        for path, key in self.baseline.items():
            if path in skipped or paths.parent(path) in skipped:
                skipped.add(path)
            elif key == FOLDER_KEY and self._is_shared(path):
                skipped.add(path)
                self._shared.add(path)
                _share(self.project.full(path), self._copy.full(path), sandboxed, keeps_changes)
            else:
                self._copy_entry(path, self.project.full(path))
        self._keys = self._scan()

    def _is_shared(self, path: str) -> bool:
        is_installed = paths.base(path) == "node_modules" or f"{path}/pyvenv.cfg" in self.baseline
        return is_installed or tree.is_guarded(path)

    def _copy_entry(self, path: str, source: str) -> None:
        """A file that has vanished, cannot be read, or is a socket or the like, is left out."""
        target = self._copy.full(path)
        if path in self.hidden.files:
            tree.make_empty(target)
            if not self._is_guarded(path):  # the original is mounted over such a folder
                self.emptied.add(path)
            return
        with suppress(FileNotFoundError, PermissionError):
            if stat.S_IFMT(os.lstat(source).st_mode) in (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR):
                tree.copy(source, target)

    def mount(self) -> Mounts:
        shared = map(self.project.full, sorted(self._shared))
        return Mounts(["--bind", self.folder, self.project.top, *read_only(shared)])

    def _scan(self) -> dict[str, int]:
        """The stat key of each file in the copy, and the mode of each folder."""
        return {path: tree.key(status) or status.st_mode for path, status in tree.walk(self.folder)}

    def _dirty(self, now: dict[str, int]) -> set[str]:
        return {path for path, _ in self._keys.items() ^ now.items()}

    def keep(self) -> None:
        now = self._scan()
        dirty = self._dirty(now)
        layer = self._checked({p: self._copy.full(p) if p in now else None for p in dirty})
        if shared := dirty & self._shared:
            raise denied(min(shared), "which holds installed packages")
        saved = mkdtemp(dir=self.scratch)
        for number, path in enumerate(dirty & now.keys()):
            layer[path] = target = f"{saved}/{number}"
            tree.copy(self._copy.full(path), target)
        self.layers.append(layer)
        self._keys = now

    def keep_private(self, folder: str) -> None:
        super().keep_private(folder)
        self._restore(self.layers[-1])

    def rewind(self, depth: int) -> None:
        dropped = self.merged(depth)
        del self.layers[depth:]
        self._restore({*dropped, *self._dirty(self._scan())})

    def _restore(self, changed: Collection[str]) -> None:
        for path in sorted(changed):
            source = self.source(path)
            target = self._copy.full(path)
            is_folder = source and stat.S_ISDIR(os.lstat(source).st_mode)
            if not self._copy.reaches(path):
                continue
            if source and is_folder and self._copy.key(path) == FOLDER_KEY:
                tree.set_mode(target, tree.mode_of(source) | 0o700)
                continue
            remove_tree(target)
            if source:
                self._copy_entry(path, source)
        if changed:
            self._keys = self._scan()


def _share(source: str, target: str, sandboxed: bool, keeps_changes: bool) -> None:
    if sandboxed:
        os.mkdir(target)  # to mount it on
    elif not keeps_changes and os.path.basename(source) == ".git":
        git_data.copy_to_discard(source, target)  # through a link, a dry run could commit or reset
    else:
        with suppress(OSError):  # on Windows, links take a privilege
            os.symlink(source, target, target_is_directory=True)

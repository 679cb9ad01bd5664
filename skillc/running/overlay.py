"""A stage on overlayfs: nothing is copied but the files that a run changes."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import mkdtemp

from skillc import paths
from skillc.running import tree
from skillc.running.hidden import Hidden
from skillc.running.sandbox import Mounts, RunSandbox
from skillc.running.stage import Layer, StagingArea
from skillc.running.tree import FOLDER_KEY

_OPAQUE = "user.overlay.opaque"  # on a folder that was removed and made again
_UNSHARE = "/usr/bin/unshare"
# This runs outside the sandbox, so it takes no program from the sandbox's PATH.
_MOUNT_FIRST = 'cd "$1" && /bin/mount -n -t overlay -o "$2" overlay "$3" && shift 3 && exec "$@"'
# Stacks folders, the lowest first, under one that takes the writes, in the place of the lowest.
Stacker = Callable[[list[str], str, str], Mounts]


class OverlayStage(StagingArea):
    def __init__(self, root: str, scratch: str, hidden: Hidden, stack: Stacker) -> None:
        super().__init__(root, scratch, hidden)
        self._stack = stack
        self._folders: list[str] = []  # one for each layer
        self._upper = ""
        self._lowest = [root]
        self.emptied = {p for p in hidden.files if p in self.baseline and not self._is_guarded(p)}
        if self.emptied:
            self._lowest.append(self._empty_files())

    def _empty_files(self) -> str:
        """A layer, not mounts, so that a write to one of them is seen and refuses the run."""
        top = mkdtemp(dir=self.scratch)
        folders = sorted(paths.folders_above(self.emptied))
        for folder in folders:
            os.mkdir(f"{top}/{folder}")
        for path in self.emptied:
            tree.make_empty(f"{top}/{path}")
        for folder in folders:
            tree.set_mode(f"{top}/{folder}", self.folder_modes[folder])
        return top

    def mount(self) -> Mounts:
        self._upper = mkdtemp(dir=self.scratch)
        return self._stack([*self._lowest, *self._folders], self._upper, self.scratch)

    def keep(self) -> None:
        layer: Layer = {}
        covered = set()  # nothing below these shows through
        for path, status in tree.walk(self._upper):
            full = f"{self._upper}/{path}"
            is_whiteout = stat.S_ISCHR(status.st_mode)
            layer[path] = None if is_whiteout else full
            if not stat.S_ISDIR(status.st_mode) or _is_opaque(full):
                covered.add(path)
        earlier = self.merged()
        if any(self.baseline.get(path) == FOLDER_KEY or path in earlier for path in covered):
            for path in (*self.baseline, *earlier):
                if not covered.isdisjoint(paths.parents(path)):
                    layer.setdefault(path, None)
        self.layers.append(self._checked(layer))
        self._folders.append(self._upper)

    def _adopt(self, folder: str, layer: Layer) -> None:
        self._folders.append(folder)

    def rewind(self, depth: int) -> None:
        del self.layers[depth:], self._folders[depth:]


def by_bubblewrap(lower: list[str], upper: str, scratch: str) -> Mounts:
    """This takes bubblewrap 0.11."""
    sources = [word for folder in lower for word in ("--overlay-src", folder)]
    return Mounts([*sources, "--overlay", upper, mkdtemp(dir=scratch), lower[0]])


def by_unshare(lower: list[str], upper: str, scratch: str) -> Mounts:
    """For an older one, which starts in a namespace where the overlay is already mounted."""
    work, merged, link = mkdtemp(dir=scratch), mkdtemp(dir=scratch), f"{upper}-project"
    os.symlink(lower[0], link)  # mount options cannot hold every path, so they get these names
    layers = ":".join(map(os.path.basename, [*reversed(lower[1:]), link]))
    upper, work = os.path.basename(upper), os.path.basename(work)
    options = f"userxattr,lowerdir={layers},upperdir={upper},workdir={work}"
    starter = ("/bin/sh", "-c", _MOUNT_FIRST, "skillc", scratch, options, merged)
    identity = ["--uid", str(os.getuid()), "--gid", str(os.getgid())]
    return Mounts([*identity, "--bind", merged, lower[0]], (_UNSHARE, "-Urm", *starter))


def stacker(sandbox: RunSandbox) -> Stacker | None:
    """The first way to mount an overlay that works here."""
    root, scratch = sandbox.root, sandbox.scratch
    if os.stat(root).st_uid != os.getuid():  # in a sandbox, even root cannot write another's files
        return None
    if not _holds_marks(scratch):
        return None
    for way in (by_bubblewrap, by_unshare) if os.path.exists(_UNSHARE) else (by_bubblewrap,):
        if not sandbox.refusal(way([root], mkdtemp(dir=scratch), scratch)):
            return way
    return None


def _is_opaque(folder: str) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(folder, _OPAQUE) == b"y"
    return False


def _holds_marks(scratch: str) -> bool:
    """Whether a folder's file system can keep overlayfs's marks. An older tmpfs cannot."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(folder := mkdtemp(dir=scratch), _OPAQUE, b"y")
            return _is_opaque(folder)
    return False

"""A stage on overlayfs: nothing is copied but the files that a run changes."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import mkdtemp

from skillc import paths
from skillc.running import tree
from skillc.running.hidden import HiddenPaths
from skillc.running.sandbox import Mounts, RunSandbox
from skillc.running.stage import Layer, StagingArea
from skillc.running.tree import FOLDER_KEY

_OPAQUE = "user.overlay.opaque"  # on a folder that was removed and made again
_UNSHARE = "/usr/bin/unshare"
# This runs outside the sandbox, so it takes no program from the sandbox's PATH.
_MOUNT_FIRST = 'cd "$1" && /bin/mount -n -t overlay -o "$2" overlay "$3" && shift 3 && exec "$@"'
# Given the lower layers, the upper layer and the scratch folder, mounts an overlay on the lowest.
Mounter = Callable[[list[str], str, str], Mounts]


class OverlayStage(StagingArea):
    def __init__(self, root: str, scratch: str, hidden: HiddenPaths, mounter: Mounter) -> None:
        super().__init__(root, scratch, hidden)
        self._mounter = mounter
        self._folders: list[str] = []  # one for each layer
        self._upper = ""
        self._lowest = [root]
        self.emptied = {p for p in hidden.files if p in self.baseline and not self._is_guarded(p)}
        if self.emptied:
            self._lowest.append(self._empty_files())

    def _empty_files(self) -> str:
        """A layer that masks the hidden files. Unlike with mounts, a write to one is noticed."""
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
        return self._mounter([*self._lowest, *self._folders], self._upper, self.scratch)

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

    def keep_private(self, folder: str) -> None:
        super().keep_private(folder)
        self._folders.append(folder)

    def rewind(self, depth: int) -> None:
        del self.layers[depth:], self._folders[depth:]


def by_bubblewrap(lower: list[str], upper: str, scratch: str) -> Mounts:
    """With the overlay options that bubblewrap has since 0.11."""
    sources = []
    for folder in lower:
        sources += ["--overlay-src", folder]
    return Mounts([*sources, "--overlay", upper, mkdtemp(dir=scratch), lower[0]])


def by_unshare(lower: list[str], upper: str, scratch: str) -> Mounts:
    """An older bubblewrap is started in a namespace where the overlay is already mounted."""
    work = os.path.basename(mkdtemp(dir=scratch))
    merged = mkdtemp(dir=scratch)
    link = f"{upper}-project"
    os.symlink(lower[0], link)  # mount options cannot hold every path, so they get these names
    layers = ":".join(map(os.path.basename, [*reversed(lower[1:]), link]))
    options = f"userxattr,lowerdir={layers},upperdir={os.path.basename(upper)},workdir={work}"
    wrapper = ("/bin/sh", "-c", _MOUNT_FIRST, "skillc", scratch, options, merged)
    identity = ["--uid", str(os.getuid()), "--gid", str(os.getgid())]
    return Mounts([*identity, "--bind", merged, lower[0]], (_UNSHARE, "-Urm", *wrapper))


def find_mounter(sandbox: RunSandbox) -> Mounter | None:
    """The first way to mount an overlay that works here."""
    # In a sandbox, even root cannot write another user's files.
    if sys.platform != "linux" or os.stat(sandbox.root).st_uid != os.getuid():
        return None
    probe = mkdtemp(dir=sandbox.scratch)
    with suppress(OSError):
        os.setxattr(probe, _OPAQUE, b"y")
    if not _is_opaque(probe):  # an older tmpfs cannot keep the attributes that overlayfs needs
        return None
    mounters = [by_bubblewrap, by_unshare] if os.path.exists(_UNSHARE) else [by_bubblewrap]
    for mounter in mounters:
        upper = mkdtemp(dir=sandbox.scratch)
        if not sandbox.start_problem(mounter([sandbox.root], upper, sandbox.scratch)):
            return mounter
    return None


def _is_opaque(folder: str) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(folder, _OPAQUE) == b"y"
    return False

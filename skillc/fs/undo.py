"""The journal of a transaction, by which a half-done one is taken back.

Only what is still as the transaction left it goes back: anything else is a person's by now.
"""

import errno
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec import DecodeError, Struct, msgpack

from skillc import paths
from skillc.filenames import UNDO_FOLDER
from skillc.fs.lookup import Lookup
from skillc.fs.stat_keys import seal
from skillc.fs.state import State, move_into_place, prune, remove_tree

_FORMAT = 2
Identity = tuple[int, int]  # a time of change and a size, which no rename alters
_EMPTY_FOLDER = (0, -1)


class UndoStep(Struct, array_like=True, gc=False):
    action: str
    path: str
    mode: int | None  # of what was there, type included
    floor: str  # the deepest folder above it that existed
    identity: Identity | None = None  # of what is written


def identity_of(status: os.stat_result) -> Identity:
    return status.st_mtime_ns, status.st_size


def identity_at(full: str) -> Identity:
    status = os.lstat(full)
    is_empty_folder = stat.S_ISDIR(status.st_mode) and not os.listdir(full)
    return _EMPTY_FOLDER if is_empty_folder else identity_of(status)


def step_for(lookup: Lookup, action: str, path: str) -> UndoStep:
    found = lookup.folder(paths.parent(path))
    if found.kind == "folder":
        found = lookup.lstat(path)
    mode = found.status.st_mode if found.status and found.path == path else None
    return UndoStep(action, path, mode, paths.parent(found.path))


def set_aside(full: str, kept: str) -> None:
    try:
        os.rename(full, kept)
    except OSError as problem:
        if problem.errno != errno.EXDEV:
            raise
        shutil.move(full, kept)


@contextmanager
def journal(state: State, steps: list[UndoStep]) -> Iterator[Callable[[int], str]]:
    """Gives the place for what a step removes. Unless the block ends well, all is taken back."""
    folder = os.path.join(state.folder, UNDO_FOLDER)
    try:
        os.mkdir(folder, 0o700)
        for number, step in enumerate(steps):
            if step.action == "write" and step.mode and not stat.S_ISDIR(step.mode):
                _keep(os.path.join(state.root, step.path), f"{folder}/{number}")
        state.replace(f"{folder}/journal", _header(state), msgpack.encode(steps))
        yield lambda number: f"{folder}/{number}"
        os.unlink(f"{folder}/journal")
    finally:
        with suppress(OSError):  # whoever next takes the lock tries again
            recover(state)


def _keep(full: str, kept: str) -> None:
    try:
        os.link(full, kept, follow_symlinks=False)
    except (OSError, NotImplementedError):  # another device, or one without hard links
        shutil.copy2(full, kept, follow_symlinks=False)


def _header(state: State) -> bytes:
    """A clone can ship a journal, but cannot know the seal."""
    return f"skillc-undo {_FORMAT} {seal(state.folder)}\n".encode()


def recover(state: State) -> None:
    """Take back the transaction whose journal is there, if any."""
    folder = os.path.join(state.folder, UNDO_FOLDER)
    path = f"{folder}/journal"
    steps = []
    if seal(state.folder) and os.path.isfile(path) and not os.path.islink(path):
        with open(path, "rb") as file, suppress(DecodeError):
            if file.readline() == _header(state):
                steps = msgpack.decode(file.read(), type=list[UndoStep])
    # The reverse of the order in which a transaction works.
    for action in ("chmod", "write", "remove"):
        for number, step in reversed(list(enumerate(steps))):
            above = Lookup(state.root).folder(paths.parent(step.path))
            if step.action == action and above.kind in ("folder", "missing"):
                _take_back(step, state.root, f"{folder}/{number}")
    remove_tree(path)
    remove_tree(folder)


def _take_back(step: UndoStep, root: str, kept: str) -> None:
    full = os.path.join(root, step.path)
    is_there = os.path.lexists(full)
    if step.action == "write":
        if is_there and identity_at(full) == step.identity:
            if os.path.lexists(kept):
                move_into_place(kept, full)
            else:
                remove_tree(full)
        prune(root, [step.path], step.floor)
    elif step.mode is None or is_there != (step.action == "chmod"):
        return
    elif step.action == "chmod":
        os.chmod(full, stat.S_IMODE(step.mode))
    elif os.path.lexists(kept):
        os.makedirs(os.path.dirname(full), exist_ok=True)
        move_into_place(kept, full)
    elif stat.S_ISDIR(step.mode):
        os.makedirs(full, stat.S_IMODE(step.mode))

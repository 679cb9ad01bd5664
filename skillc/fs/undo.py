"""The journal of a transaction, by which a half-done one is taken back.

Only what is still as the transaction left it goes back: anything else is a person's by now. No old
file is ever dropped: one that cannot go back goes to the backups.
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
Identity = tuple[int, int]  # an mtime and a size, which no rename alters
_EMPTY_FOLDER = (0, -1)


class UndoStep(Struct, array_like=True, gc=False):
    action: str
    path: str
    mode: int | None  # of what was there, type included
    floor: str  # the deepest folder above it that existed
    identity: Identity | None = None  # of what is written
    new_path: str = ""  # of what is renamed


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
                _keep(os.path.join(state.root, step.path), _kept_at(folder, number, step))
        state.replace(f"{folder}/journal", _header(state), msgpack.encode(steps))
        yield lambda number: _kept_at(folder, number, steps[number])
        os.unlink(f"{folder}/journal")
    finally:
        with suppress(OSError):  # whoever next takes the lock tries again
            recover(state, was_killed=False)


def _kept_at(folder: str, number: int, step: UndoStep) -> str:
    return f"{folder}/{number}-{paths.base(step.path)[-50:]}"


def _keep(full: str, kept: str) -> None:
    try:
        os.link(full, kept, follow_symlinks=False)
    except (OSError, NotImplementedError):  # another device, or one without hard links
        shutil.copy2(full, kept, follow_symlinks=False)


def _header(state: State) -> bytes:
    """A clone can ship a journal, but cannot know the seal."""
    return f"skillc-undo {_FORMAT} {seal(state.folder)}\n".encode()


def recover(state: State, was_killed: bool = True) -> None:
    """Take back the transaction whose journal is there, if any."""
    folder = os.path.join(state.folder, UNDO_FOLDER)
    path = f"{folder}/journal"
    if os.path.isfile(path) and not os.path.islink(path):
        steps = _recorded_steps(state, path)
        for action in ("rename", "chmod", "write", "remove"):
            for number, step in reversed(list(enumerate(steps))):
                above = Lookup(state.root).folder(paths.parent(step.path))
                if step.action == action and above.kind in ("folder", "missing"):
                    with suppress(OSError):  # its old file goes to the backups
                        _take_back(step, state.root, _kept_at(folder, number, step), was_killed)
        if was_killed or len(os.listdir(folder)) > 1:
            _tell(bool(steps), state.move_to_backups(folder))
    remove_tree(path)
    remove_tree(folder)


def _recorded_steps(state: State, path: str) -> list[UndoStep]:
    with open(path, "rb") as file, suppress(DecodeError):
        if seal(state.folder) and file.readline() == _header(state):
            return msgpack.decode(file.read(), type=list[UndoStep])
    return []


def _tell(is_taken_back: bool, backups: str) -> None:
    import logging

    fate = "were taken back" if is_taken_back else "cannot be taken back"
    message = "an earlier command was cut off, and its changes %s; its files are in %s"
    logging.getLogger("skillc").warning(message, fate, backups)


def _take_back(step: UndoStep, root: str, kept: str, keeps_new: bool) -> None:
    """`keeps_new`: a person may have come to rely on what the transaction wrote."""
    full = os.path.join(root, step.path)
    is_there, has_old = os.path.lexists(full), os.path.lexists(kept)
    if step.action == "rename":
        if not is_there:
            os.rename(os.path.join(root, step.new_path), full)
    elif step.action == "write":
        if is_there and identity_at(full) == step.identity:
            if keeps_new:
                set_aside(full, f"{kept}.new")
            elif not has_old or step.identity == _EMPTY_FOLDER:
                remove_tree(full)
            if has_old:
                move_into_place(kept, full)
        elif has_old and not is_there and os.path.lexists(f"{kept}.new"):
            move_into_place(kept, full)  # an earlier recovery was cut off too
        elif is_there and has_old and identity_at(full) == identity_at(kept):
            os.unlink(kept)  # the step was never made
        prune(root, [step.path], step.floor)
    elif step.mode is None or is_there != (step.action == "chmod"):
        return
    elif step.action == "chmod":
        os.chmod(full, stat.S_IMODE(step.mode))
    elif has_old:
        os.makedirs(os.path.dirname(full), exist_ok=True)
        move_into_place(kept, full)
    elif stat.S_ISDIR(step.mode):
        os.makedirs(full, stat.S_IMODE(step.mode))

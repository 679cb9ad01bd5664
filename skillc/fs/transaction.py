"""The one way in which skillc changes files: all of a list of changes, or none.

Constraints:
- A process can die at any point. So every new file is staged first, each old one is kept until the
  end, and a journal says how to put it back. Whoever next takes the lock does that.
- A person may save meanwhile. So nothing is touched if any file is not as it was read.
- A file is never torn: it arrives by one rename.
"""

import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from skillc import paths
from skillc.fs import undo
from skillc.fs.digests import CHUNK, chunks_of, content_digest, stream_digest
from skillc.fs.files import changed_meanwhile
from skillc.fs.lookup import Lookup
from skillc.fs.stat_keys import DOUBT, key_of, settled_key, status_at, status_behind, status_of
from skillc.fs.state import CREATE, State, move_into_place, prune, remove_tree, write_all
from skillc.names import folded
from skillc.parallel import MANY_FILES, parallel_map


class Copy(NamedTuple):
    original: str  # absolute
    digest: str = ""  # that it must still have
    key: int = DOUBT  # while the original has this, it has that digest


class Prepared(NamedTuple):
    """A file, link or folder in the staging folder."""

    path: str


class Link(NamedTuple):
    target: str


class Change(Struct, gc=False):
    action: Literal["write", "remove", "chmod", "rename"]
    path: str  # from the project's root, or absolute
    content: bytes | Callable[[], bytes] | Copy | Prepared | Link = b""
    expected: int | None = None  # the stat key of what is there; None if nothing is
    executable: bool = False
    mode: int | None = None  # exactly this, and not the default for a new file
    private: int = 0  # permission bits that it may not have
    backup: bool = False
    is_recursive: bool = False  # a folder is removed with all that it holds
    reason: str = ""
    new_path: str = ""  # renames come last, so other changes name the old paths
    summary: str = ""  # shown in place of the lines of a file that may hold secrets


class Committed(NamedTuple):
    keys: dict[str, int]  # of the files that were written
    backups: list[str]


def replacement(root: str, path: str, data: bytes | None) -> Change:
    """Write over whatever is at a path now, keeping its permissions. With None, remove it."""
    change = Change("remove" if data is None else "write", path, data or b"")
    with suppress(FileNotFoundError, NotADirectoryError):
        status = status_at(os.path.join(root, path))
        change.expected = key_of(status)
        change.mode = stat.S_IMODE(status.st_mode) if stat.S_ISREG(status.st_mode) else None
    return change


class Transaction:
    def __init__(
        self,
        state: State,
        on_staged: Callable[[list[tuple[Change, bytes]]], None] | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> None:
        """`on_staged` sees each batch of new files, with the bytes of those that are small.

        `meanwhile` is other work for this process, if a second one stages files.
        """
        self.state, self.on_staged, self.meanwhile = state, on_staged, meanwhile
        self._tree = os.path.join(state.scratch("tree"), "")
        self._folders: set[str] = set()  # made in there

    def commit(
        self,
        changes: list[Change],
        back_up: Iterable[str] = (),
        emptied: Iterable[str] = (),
        floor: str = "",
    ) -> Committed:
        """Folders above `emptied` are removed if they are left empty, but none down to `floor`."""
        writes = [change for change in changes if change.action == "write"]
        staged = dict(zip([one.path for one in writes], self._stage_all(writes), strict=True))
        for change in changes:
            if change.expected is not None and self._key(change.path) != change.expected:
                raise changed_meanwhile(change.path)
        backups = self.state.back_up([*back_up, *(one.path for one in changes if one.backup)])
        keys = {path: key for path, (key, _) in staged.items()}
        lookup = Lookup(self.state.root)
        steps = [undo.step_for(lookup, change.action, change.path) for change in changes]
        for step, change in zip(steps, changes, strict=True):
            step.new_path = change.new_path
            if step.action == "write":
                step.identity = staged[step.path][1]
        with undo.journal(self.state, steps) as kept_at:
            # Where it can, a moved text arrives before it leaves.
            removes_first = _is_any_in_the_way(changes)
            if not removes_first:
                keys |= self._move_all(writes, lookup)
            for number, change in enumerate(changes):
                if change.action == "remove":
                    self._remove(change, kept_at(number))
            prune(self.state.root, emptied, floor)
            if removes_first:
                keys |= self._move_all(writes, Lookup(self.state.root))
            for change in changes:
                if change.action == "chmod" and change.mode is not None:
                    os.chmod(self._full(change.path), change.mode & ~change.private)
                    keys[change.path] = settled_key(status_at(self._full(change.path)), 0)
            for change in changes:
                if change.action == "rename":
                    self._rename(change)
        return Committed(keys, backups)

    def _rename(self, change: Change) -> None:
        if os.path.lexists(self._full(change.new_path)):
            raise changed_meanwhile(change.new_path)
        os.rename(self._full(change.path), self._full(change.new_path))

    def _full(self, path: str) -> str:
        return os.path.join(self.state.root, path)

    def _key(self, path: str) -> int | None:
        with suppress(FileNotFoundError):
            return key_of(status_at(self._full(path)))
        return None

    def _staged_at(self, path: str) -> str:
        """The staging folder mirrors the project, so that a new folder can move in whole."""
        inner = paths.unanchored(path)
        self._make_folder(paths.parent(inner))
        return self._tree + inner

    def _make_folder(self, folder: str) -> None:
        if folder not in self._folders:
            if folder:
                self._make_folder(paths.parent(folder))
            self._folders.add(folder)
            with suppress(FileExistsError):  # the other process made it, or it was prepared
                os.mkdir(self._tree + folder)

    def _stage_all(self, writes: list[Change]) -> list[tuple[int, undo.Identity]]:
        if any(isinstance(change.content, Prepared | Link) for change in writes):
            return self._stage(writes)  # neither can be staged a second time
        return parallel_map(self._stage, writes, MANY_FILES, meanwhile=self.meanwhile)

    def _stage(self, writes: list[Change]) -> list[tuple[int, undo.Identity]]:
        results, batch = [], []
        read = lru_cache(maxsize=64)(_read_if_small)  # the copies of one asset lie close together
        places: Iterable[str] = (self._staged_at(change.path) for change in writes)
        # Making all folders first is quicker, but would put one where a prepared folder goes.
        if not any(isinstance(change.content, Prepared) for change in writes):
            places = list(places)
        for change, staged in zip(writes, places, strict=True):
            if isinstance(change.content, Prepared):
                os.rename(change.content.path, staged)
                results.append((DOUBT, undo.identity_at(staged)))
                continue
            if isinstance(change.content, Link):
                os.symlink(change.content.target, staged, os.path.isdir(self._full(change.path)))
                results.append((DOUBT, undo.identity_at(staged)))
                continue
            status, data = _create(staged, change, read)
            results.append((settled_key(status, 0), undo.identity_of(status)))
            batch.append((change, data))
            if self.on_staged and (change is writes[-1] or len(batch) > 100):
                self.on_staged(batch)
                batch = []
        return results

    def _remove(self, change: Change, kept: str) -> None:
        full = self._full(change.path)
        if stat.S_ISDIR(os.lstat(full).st_mode) and not change.is_recursive:
            os.rmdir(full)
        else:
            undo.set_aside(full, kept)

    def _move_all(self, writes: list[Change], lookup: Lookup) -> dict[str, int]:
        """Returns the keys of the files that were renamed one by one, which changes them."""
        moved, keys = set(), {}
        for change in writes:
            above = lookup.folder(paths.parent(change.path))
            path = above.path if above.kind == "missing" else change.path
            if path in moved or paths.parent(path) in moved:
                moved.add(path)
                continue
            moved.add(path)
            full = self._full(path)
            if change.expected is None and os.path.lexists(full):
                if above.kind != "folder" or lookup.look(path).kind != "missing":
                    raise changed_meanwhile(path)
                remove_tree(full)  # only empty folders
            move_into_place(self._tree + paths.unanchored(path), full)
            if path == change.path:
                keys[path] = settled_key(status_at(full), 0)
        return keys


def _is_any_in_the_way(changes: list[Change]) -> bool:
    """Whether something to remove lies at, above or below something to write."""
    removed = {folded(change.path) for change in changes if change.action == "remove"}
    tops = tuple({path.partition("/")[0] for path in removed})
    writes = (folded(change.path) for change in changes if tops and change.action == "write")
    written = {path for path in writes if path.startswith(tops)}
    is_below = not written.isdisjoint(paths.folders_above(removed))
    return is_below or not removed.isdisjoint(written | paths.folders_above(written))


def _create(
    staged: str, change: Change, read: Callable[[Copy], bytes]
) -> tuple[os.stat_result, bytes]:
    mode = 0o777 if change.executable else 0o666
    descriptor = os.open(staged, CREATE, mode & ~change.private)
    try:
        assert not isinstance(change.content, Prepared | Link)
        if not isinstance(change.content, Copy):
            data = change.content() if callable(change.content) else change.content
        elif not (data := read(change.content)):
            _copy(change.content, descriptor, change.path)
        write_all(descriptor, data)
        if change.mode is not None:
            os.chmod(staged, change.mode & ~change.private)
        if change.mode is not None and change.expected is not None:
            os.fsync(descriptor)  # a file that people edit must survive a power cut too
        status = os.fstat(descriptor)
    finally:
        os.close(descriptor)
    # Windows may set a file's times as late as when it is closed.
    return status_at(staged) if os.name == "nt" else status, data


def _read_if_small(copy: Copy) -> bytes:
    """Nothing, too, if it is not as it was."""
    with open(copy.original, "rb", buffering=0) as original:
        data = original.read() if os.fstat(original.fileno()).st_size <= CHUNK else b""
        if key_of(status_of(original.fileno())) == copy.key:
            return data
    return data if copy.digest in ("", content_digest(data)) else b""


def _copy(copy: Copy, descriptor: int, path: str) -> None:
    for chunk in chunks_of(copy.original):
        write_all(descriptor, chunk)
    is_unchanged = key_of(status_behind(copy.original)) == copy.key
    if copy.digest and not is_unchanged and stream_digest(chunks_of(copy.original)) != copy.digest:
        raise changed_meanwhile(path)

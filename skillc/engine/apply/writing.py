"""Carrying out a plan, so that dying at any point tears no file and loses none.

Everything is written aside first. Then come the backups and the journal, and only then the
renames, each of which is atomic. The record follows last.
"""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from skillc import paths
from skillc.engine.apply.plan import Change, Plan
from skillc.engine.cache.memo import Output
from skillc.engine.cache.snapshot import key_of
from skillc.engine.project.record import Records
from skillc.formatting import may_be_formatted
from skillc.fs.digests import CHUNK, chunks_of, content_digest, stream_digest
from skillc.fs.disk import TICK_NS, Files, changed_meanwhile, settled_key
from skillc.fs.lookup import Lookup
from skillc.fs.state import (
    CREATE,
    State,
    move_into_place,
    prune,
    remove_tree,
    unanchored,
    write_all,
)
from skillc.fs.text_store import TextStore
from skillc.parallel import MANY_FILES, in_parallel


class Writer:
    def __init__(
        self, files: Files, state: State, records: Records, tick: Callable[[], None]
    ) -> None:
        self.files, self.state, self.records, self.tick = files, state, records, tick
        self.keys: dict[str, int] = {}  # of the files that it wrote
        self.backups: list[str] = []
        self._store = TextStore(state.folder)
        self._texts: list[tuple[str, bytes]] = []  # for the store
        self._tree = os.path.join(state.staging, "tree", "")
        self._folders = {""}  # made in there
        # The copies of one asset are made close together, and one reading serves them all.
        self._if_small = lru_cache(maxsize=64)(self._read_if_small)

    def apply(self, plan: Plan, top: str, meanwhile: Callable[[], object] | None) -> None:
        """Makes the changes, which are then on the journal until the records are written.

        No folder at or above `top` is removed for being empty.

        `meanwhile` is other work, called at will while a second process stages files: two that
        create files hold each other up in the file system.
        """
        writes = [change for change in plan.changes if change.action == "write"]
        self._stage_all(writes, meanwhile)
        self._store.add(plan.accepted)
        for change in plan.changes:
            self._check_unchanged(change)
        self.backups += self.state.back_up(change.path for change in plan.changes if change.backup)
        self.state.journal(self.records, plan.intended)
        for change in plan.changes:
            if change.action == "remove":
                remove_tree(self.files.full(change.path))
        prune(self.files, plan.dropped, top)
        self._move_all(writes)
        for change in plan.changes:
            if change.action == "chmod":
                self._set_mode(change)

    def _stage_all(self, writes: list[Change], meanwhile: Callable[[], object] | None) -> None:
        os.mkdir(self._tree)
        keys = in_parallel(self._stage, writes, MANY_FILES, lambda _: meanwhile and meanwhile())
        self.keys = dict(zip([change.path for change in writes], keys, strict=True))

    def _stage(self, writes: list[Change]) -> list[int]:
        places = [unanchored(change.path) for change in writes]
        for folder in dict.fromkeys(map(paths.parent, places)):
            self._make_folder(folder)
        statuses = [
            self._create(self._tree + path, one) for path, one in zip(places, writes, strict=True)
        ]
        self._store.add(self._texts)
        self._texts.clear()
        return [settled_key(status, 0) for status in statuses]

    def _make_folder(self, folder: str) -> None:
        if folder not in self._folders:
            self._make_folder(paths.parent(folder))
            self._folders.add(folder)
            with suppress(FileExistsError):  # the other process made it
                os.mkdir(self._tree + folder)

    def _create(self, staged: str, change: Change) -> os.stat_result:
        self.tick()
        output = change.output
        mode = 0o777 if output and output.executable else 0o666
        private = output.private if output else change.private
        descriptor = os.open(staged, CREATE, mode & ~private)
        try:
            data = change.content() if change.content else b""
            if output and output.asset:
                data = self._copy(output, descriptor)
            else:
                write_all(descriptor, data)
            if data and output and may_be_formatted(output.path):
                self._texts.append((output.digest, data))
            if change.shared_mode is not None:
                os.chmod(staged, change.shared_mode & ~private)
                os.fsync(descriptor)  # a person's text must survive a power cut too
            return os.fstat(descriptor)
        finally:
            os.close(descriptor)

    def _copy(self, output: Output, descriptor: int) -> bytes:
        """Returns the bytes, unless they are many."""
        asset, digest = output.asset, output.digest
        if data := self.files.kept.get(asset) or self._if_small(asset, digest):
            write_all(descriptor, data)
        elif stream_digest(self._copied(asset, descriptor)) != digest:
            raise changed_meanwhile(asset)
        return data

    def _read_if_small(self, asset: str, digest: str) -> bytes:
        with open(self.files.full(asset), "rb", buffering=0) as file:
            data = file.read() if os.fstat(file.fileno()).st_size < CHUNK else b""
        return data if content_digest(data) == digest else b""

    def _copied(self, asset: str, descriptor: int) -> Iterator[bytes]:
        for chunk in chunks_of(self.files.full(asset)):
            write_all(descriptor, chunk)
            yield chunk

    def _check_unchanged(self, change: Change) -> None:
        if (
            change.before is not None
            and key_of(os.lstat(self.files.full(change.path))) != change.before
        ):
            raise changed_meanwhile(change.path)

    def _move_all(self, writes: list[Change]) -> None:
        """A folder that is new moves in whole, with one rename."""
        lookup, moved = Lookup(self.files), set()
        for change in writes:
            above = lookup.folder(paths.parent(change.path))
            path = above.path if above.kind == "missing" else change.path
            if path in moved:
                continue
            moved.add(path)
            full = self.files.full(path)
            if change.before is None and os.path.lexists(full):
                if above.kind != "folder" or lookup.look(path).kind != "missing":
                    raise changed_meanwhile(path)
                remove_tree(full)  # only empty folders
            move_into_place(self._tree + unanchored(path), full)
            if path == change.path:
                self.keys[path] = settled_key(os.lstat(full), 0)

    def _set_mode(self, change: Change) -> None:
        full = self.files.full(change.path)
        mode = stat.S_IMODE(os.lstat(full).st_mode)
        assert change.output
        mode = mode | (mode & 0o444) >> 2 if change.output.executable else mode & ~0o111
        os.chmod(full, mode & ~change.output.private)
        self.keys[change.path] = settled_key(os.lstat(full), 0)

    def outlast_tick(self, last: str) -> None:
        """Wait for the file system's clock to move on from the last file that was written, so
        that an edit which follows this build cannot get the timestamps of its own writes."""
        written, deadline = os.stat(last).st_mtime_ns, time.monotonic_ns() + TICK_NS
        while time.monotonic_ns() < deadline:
            os.utime(last)
            if os.stat(last).st_mtime_ns != written:
                return
            time.sleep(0.0005)

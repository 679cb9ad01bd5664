"""Noticing changes, for `build --watch` and `ui`.

A save is answered at once, looking only at the files that the system named. When things are quiet
again a full comparison follows, so a missed event can delay an output but never leave it stale.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress

import watchfiles

from skillc import parallel, paths
from skillc.engine.cache.snapshot import Snapshot
from skillc.engine.request import BuildResult, Request
from skillc.engine.scan import is_litter
from skillc.engine.workspace import Workspace

_QUIET_MS = 8  # saves closer together than this are one burst
_LONGEST_BURST_MS = 1000
_POLL_MS = 80  # for the few inputs outside the source folders, such as the configuration
_PATHS_PER_POLL = 4000


def watch(
    root: str, request: Request, stop: threading.Event | None = None
) -> Iterator[BuildResult]:
    parallel.may_fork = False  # watchfiles has threads that Python does not know of
    watcher = Watcher(root, request)
    if first := watcher.build():
        yield first
    for saved in changes(watcher, stop):
        if result := watcher.build(saved):
            yield result


def changes(watcher: "Lookout", stop: threading.Event | None) -> Iterator[set[str]]:
    """The paths that were saved, or none if anything may have changed. Answer with `follow`."""
    while not (stop and stop.is_set()):
        with suppress(FileNotFoundError):  # a folder went away as the watching began
            yield from _while_folders_last(watcher, stop)
        if not (stop and stop.is_set()):
            yield set()


def _while_folders_last(watcher: "Lookout", stop: threading.Event | None) -> Iterator[set[str]]:
    """The system watches a folder and not its name, so one that git makes again is not watched."""
    folders = watcher.folders
    watched = [os.path.join(watcher.root, folder) for folder in folders]
    inodes = [os.stat(path).st_ino for path in watched]
    watcher.compare_again()  # for what was saved before the watching began
    # With no source folder to watch, the project's top is watched, without its depths.
    for events in watchfiles.watch(
        *watched or [watcher.root],
        recursive=bool(folders),
        watch_filter=lambda _, path: not is_litter(os.path.basename(path)),
        debounce=_LONGEST_BURST_MS,
        step=_QUIET_MS,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    ):
        saved = {path for _, path in events if folders}
        # A new folder often gets the old one's inode, and a renamed one gives no event.
        if not saved.isdisjoint(watched) or inodes != [os.stat(path).st_ino for path in watched]:
            return
        if saved or watcher.has_other_changes():
            yield saved
        if watcher.folders != folders:
            return


class Lookout:
    """The folders that the system watches, and the other inputs, which are polled."""

    def __init__(self, seen: Snapshot) -> None:
        self.root, self.seen = seen.root, seen
        self.folders: list[str] = []  # those that exist
        self._wanted_folders: list[str] = []
        self._polled = seen  # the inputs outside them
        self._comparison: Iterator[object] = iter(())

    def follow(self, seen: Snapshot, folders: list[str]) -> None:
        """Without folders, as after a broken configuration, the last ones stay."""
        self.seen, self._comparison = seen, iter(())
        self._wanted_folders = folders or self._wanted_folders
        self.folders = [
            f for f in self._wanted_folders if os.path.isdir(os.path.join(self.root, f))
        ]
        inside = tuple(f"{folder}/" for folder in self.folders)
        self._polled = Snapshot(self.root, seen.state)
        self._polled.probes = {p: v for p, v in seen.probes.items() if not p.startswith(inside)}
        self._polled.inputs = {p: v for p, v in seen.inputs.items() if not p.startswith(inside)}

    def has_other_changes(self) -> bool:
        return bool(self._polled.changed_inputs() or next(self._comparison, None))

    def compare_again(self) -> None:
        """A step at each poll, so that no save has to wait for all of it."""
        self._comparison = self.seen.changed_in_steps(_PATHS_PER_POLL)


class Watcher(Lookout):
    def __init__(self, root: str, request: Request) -> None:
        self.workspace = Workspace(root, request)
        super().__init__(self.workspace.seen)
        self._findings: object = None

    def build(self, saved: set[str] | None = None) -> BuildResult | None:
        """Nothing, where there is nothing new to tell."""
        named = {os.path.relpath(path, self.root).replace(os.sep, "/") for path in saved or ()}
        result = self.workspace.build(named | set(map(paths.parent, named)) if named else None)
        self.follow(self.workspace.seen, self.workspace.seen.source_folders)
        if named:
            self.compare_again()
        has_news = result.data["changes"] or result.data["diagnostics"] != self._findings
        self._findings = result.data["diagnostics"]
        return result if has_news else None

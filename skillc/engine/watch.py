"""`build --watch`.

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
    while not (stop and stop.is_set()):
        with suppress(FileNotFoundError):  # a folder went away as the watching began
            yield from _while_folders_last(watcher, stop)
        if not (stop and stop.is_set()) and (result := watcher.build()):
            yield result


def _while_folders_last(watcher: "Watcher", stop: threading.Event | None) -> Iterator[BuildResult]:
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
        if saved:
            result = watcher.build(saved)
        elif watcher.has_other_changes():
            result = watcher.build()
        else:
            continue
        if result:
            yield result
        if watcher.folders != folders:
            return


class Watcher:
    def __init__(self, root: str, request: Request) -> None:
        self.root, self.workspace = root, Workspace(root, request)
        self.folders: list[str] = []  # the source folders that exist
        self._source_folders: list[str] = []
        self._polled = self.workspace.seen  # the inputs outside them
        self._comparison: Iterator[object] = iter(())
        self._findings: object = None

    def build(self, saved: set[str] | None = None) -> BuildResult | None:
        """Nothing, where there is nothing new to tell."""
        named = {os.path.relpath(path, self.root).replace(os.sep, "/") for path in saved or ()}
        result = self.workspace.build(named | set(map(paths.parent, named)) if named else None)
        self._follow()
        self._comparison = iter(())
        if named:
            self.compare_again()
        has_news = result.data["changes"] or result.data["diagnostics"] != self._findings
        self._findings = result.data["diagnostics"]
        return result if has_news else None

    def _follow(self) -> None:
        seen = self.workspace.seen
        self._source_folders = seen.source_folders or self._source_folders
        self.folders = [f for f in self._source_folders if os.path.isdir(f"{self.root}/{f}")]
        inside = tuple(f"{folder}/" for folder in self.folders)
        self._polled = Snapshot(self.root, seen.state)
        self._polled.probes = {p: v for p, v in seen.probes.items() if not p.startswith(inside)}
        self._polled.inputs = {p: v for p, v in seen.inputs.items() if not p.startswith(inside)}

    def has_other_changes(self) -> bool:
        return bool(self._polled.changed_inputs() or next(self._comparison, None))

    def compare_again(self) -> None:
        """A step at each poll, so that no save has to wait for all of it."""
        self._comparison = self.workspace.seen.changed_in_steps(_PATHS_PER_POLL)

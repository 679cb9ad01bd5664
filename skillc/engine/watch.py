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
from skillc.engine.build import Session
from skillc.engine.cache import snapshot
from skillc.engine.cache.memo import Cache
from skillc.engine.compile.compilation import Compilation
from skillc.engine.request import BuildResult, Request
from skillc.engine.scan.exclusions import is_litter
from skillc.engine.workspace import last_snapshot, working_on
from skillc.fs.disk import Files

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
    watched = [watcher.files.full(folder) for folder in folders]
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
        self.root, self.request = root, request
        self.before = last_snapshot(root, request.user)
        self.cache: Cache | None = None
        self.files = Files(root)
        self._source_folders: list[str] = []
        self.folders: list[str] = []  # those that exist
        self.suspects: set[str] = set()  # since the last build that could save its snapshot
        self.polled = snapshot.Snapshot(root, self.before.state)
        self._comparison: Iterator[object] = iter(())
        self.findings: object = None
        self.sound: Compilation | None = None  # the last one, if it was written without errors

    def build(self, saved: set[str] | None = None) -> BuildResult | None:
        """Nothing, where there is nothing new to tell."""
        with working_on(self.root, self.request):
            named = {os.path.relpath(path, self.root).replace(os.sep, "/") for path in saved or ()}
            if named:
                changed = self.suspects | named | {paths.parent(path) for path in named}
            else:
                self._comparison, changed = iter(()), self.before.changed()
            if not changed and self.sound:
                return None
            session = Session(self.before, self.request, changed, self.cache)
            if named and self.sound:
                session.write_early(self.sound, named)
            report = session.build()
        self.suspects = changed if session.after is self.before else set()
        self.sound = session.compilation if report["ok"] and report["applied"] else None
        self.before, self.cache, self.files = session.after, session.cache, session.files
        self._follow(session)
        if named:
            self.compare_again()
        has_news = report["changes"] or report["diagnostics"] != self.findings
        self.findings = report["diagnostics"]
        return BuildResult(self.root, report) if has_news else None

    def _follow(self, session: Session) -> None:
        self._source_folders = folders = session.source_folders or self._source_folders
        self.folders = [folder for folder in folders if os.path.isdir(self.files.full(folder))]
        inside = tuple(f"{folder}/" for folder in self.folders)
        others = {path for path in self.files.touched if not path.startswith(inside)}
        seen = session.after if self.sound else self.files.seen(self.before.state)
        probes, keys = seen.probes, seen.inputs
        self.polled.probes = {path: probes[path] for path in others if path in probes}
        self.polled.inputs = {path: keys[path] for path in others if path in keys}

    def has_other_changes(self) -> bool:
        return bool(self.polled.changed_inputs() or next(self._comparison, None))

    def compare_again(self) -> None:
        """A step at each poll, so that no save has to wait for all of it."""
        in_steps = self.before.changed_in_steps(_PATHS_PER_POLL)
        self._comparison = in_steps if self.sound else iter([True])

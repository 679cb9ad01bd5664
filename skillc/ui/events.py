"""Changes on disk: noticing them, and telling the open pages."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from skillc.diagnostics import SkillcError
from skillc.engine.watch import Lookout, changes
from skillc.ui.session import Session

_PAUSE = 1.0  # seconds between looks, where the system cannot watch


class Events:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._ended = threading.Event()
        self._wanted = threading.Event()  # a page listens, so the disk is worth watching
        self._listeners: set[Callable[[], object]] = set()
        self._output_folders: tuple[str, ...] = ()
        session.on_change = self._wake

    async def after(self, known: str) -> AsyncIterator[str]:
        """Server-sent events: each revision other than the one that the page has."""
        loop, woken = asyncio.get_running_loop(), asyncio.Event()

        def listener() -> None:
            loop.call_soon_threadsafe(woken.set)

        self._listeners.add(listener)
        self._wanted.set()
        try:
            while not self._ended.is_set():
                if known != str(self._session.revision):
                    known = str(self._session.revision)
                    yield f"data: {known}\n\n"
                await woken.wait()
                woken.clear()
        finally:
            self._listeners.discard(listener)

    def end(self) -> None:
        self._ended.set()
        self._wanted.set()
        self._wake()

    def watch(self) -> None:
        """From the first listener until `end`. Any sooner, it would hold up the first page."""
        self._wanted.wait()
        lookout = Lookout(self._session.seen)
        while not self._ended.is_set():
            # The system may have no watches left, or the project's folder may be gone for now.
            with suppress(OSError, SkillcError):
                self._look(lookout, set())
                for saved in changes(lookout, self._ended):
                    self._look(lookout, saved)
            self._ended.wait(_PAUSE)

    def _look(self, lookout: Lookout, saved: set[str]) -> None:
        session = self._session
        with session.turn:
            before = session.revision
            session.notice_changes()
            # No compilation reads an output, but a hand edit of one is news too.
            is_output = any(path.startswith(self._output_folders) for path in saved)
            if is_output and session.revision == before:
                session.announce()
            folders: list[str] = []
            with suppress(SkillcError):  # the page shows it
                compilation = session.compilation()
                places = sorted(compilation.outputs.places)
                folders = [*compilation.scan.source_folders, *places]
                self._output_folders = tuple(os.path.join(session.root, one, "") for one in places)
            lookout.follow(session.seen, folders)

    def _wake(self) -> None:
        for listener in list(self._listeners):
            listener()

"""Serving one session on loopback."""

import gc
import secrets
import socket
import threading

import uvicorn

from skillc import parallel
from skillc.ui.app import application
from skillc.ui.calls import answer
from skillc.ui.events import Events
from skillc.ui.guard import Guard
from skillc.ui.invitation import Invitation
from skillc.ui.session import Session


class _Uvicorn(uvicorn.Server):
    events: Events

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """It waits for every answer to be whole, which a stream of events would never be."""
        self.events.end()
        await super().shutdown(sockets)


class Server:
    """It listens as soon as it is made, so a request that comes before `run` only waits."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.token = secrets.token_urlsafe(32)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}/?token={self.token}"
        self._events = Events(session)
        self.invitation = Invitation()
        config = uvicorn.Config(
            Guard(application(session, self._events), self.port, self.token, self.invitation),
            access_log=False,  # it would show the token
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
        )
        self._uvicorn = _Uvicorn(config)
        self._uvicorn.events = self._events

    def prepare(self) -> None:
        """Has the first answer ready. With no thread yet, two processes can share that work."""
        gc.disable()
        try:
            answer(self.session, "overview", b"{}")
        finally:
            gc.freeze()  # or each collection would scan the whole library, in the middle of a call
            gc.enable()

    def run(self, opens_browser: bool = False) -> None:
        """Until Ctrl-C or `stop`. A change that is being written is finished first."""
        parallel.may_fork = False
        watcher = threading.Thread(target=self._events.watch, daemon=True)
        watcher.start()
        if opens_browser:
            self.invitation.open_browser(self.port)
        try:
            self._uvicorn.run([self._socket])
        finally:
            self._events.end()
            watcher.join()

    def stop(self) -> None:
        self._uvicorn.should_exit = True

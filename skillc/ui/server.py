"""Serving one session on loopback."""

import secrets
import socket

import uvicorn

from skillc.ui.app import application
from skillc.ui.guard import Guard
from skillc.ui.session import Session


class Server:
    """It listens as soon as it is made, so a browser may start before `run`."""

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session, self.token = session, secrets.token_urlsafe(32)
        self._socket = socket.create_server(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}/?token={self.token}"
        config = uvicorn.Config(
            Guard(application(session), self.port, self.token),
            access_log=False,  # it would show the token
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

"""The model that a tool talks to: it acts out a script, and keeps the text of each request."""

import json
import socket
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from skillc.clients.dialects import DIALECTS, Json, Reply
from skillc.clients.recipes import ModelAction

_DONE = ModelAction(say="ok")
_SPARE_REQUESTS = 20  # past the script's own; some tools never take a turn to be over


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings_in(child)


class MockModel:
    def __init__(self, script: Sequence[ModelAction], has_tools: bool) -> None:
        self.script = script
        self.has_tools = has_tools
        # The strings of the first request, then of the one that follows each action.
        self.requests: list[list[str]] = []
        self._answered = 0
        self._lock = threading.Lock()

    def answer(self, path: str, body: Json, headers: Mapping[str, str]) -> Reply | None:
        """None for what is not found, and an empty text for what needs no answer."""
        path = path.partition("?")[0]
        dialect = next((reply for end, reply in DIALECTS.items() if path.endswith(end)), None)
        with self._lock:
            if dialect is None or self._answered > len(self.script) + _SPARE_REQUESTS:
                return None
            self._answered += 1
            stream = bool(body.get("stream")) or ":stream" in path
            return dialect(self._next_action(body), str(self._answered), stream)

    def _next_action(self, body: Json) -> ModelAction:
        if self.has_tools and not body.get("tools"):  # a side request, such as for a title
            return _DONE
        taken = len(self.requests)
        self.requests.append(list(strings_in(body)))
        return self.script[taken] if taken < len(self.script) else _DONE

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        """The socket may belong to a sandbox's network, so it is made by the caller."""
        server = _ModelServer(self, listener)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _ModelServer(ThreadingHTTPServer):
    def __init__(self, model: MockModel, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _ModelHandler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.model = model

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A tool that hangs up, or sends no JSON, shows as a turn that did not finish."""


class _ModelHandler(BaseHTTPRequestHandler):
    server: _ModelServer

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or b"{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.model.answer(self.path, body, headers)
        if reply is None:
            self.send_error(404)
            return
        is_stream = isinstance(reply, str)
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(200 if data else 202)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        self.send_error(405)  # which tells an MCP client that there is no stream to listen to

    def log_message(self, format: str, *args: object) -> None:
        pass

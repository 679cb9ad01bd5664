"""Only the page that was opened by the printed address gets in.

The token is no cookie, as a browser would send that to every other port of this host too.
"""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skillc.ui.invitation import Invitation

TOKEN_HEADER = "x-skillc-token"
LARGEST_REQUEST = 64 << 20  # bytes, with room for a dropped skill's assets
_HEADERS = {
    "cache-control": "no-store",
    # The page adds its own policy, which allows only its own script and style.
    "content-security-policy": "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str, invitation: Invitation) -> None:
        self._app, self._token, self._invitation = app, token, invitation
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._own_answer(Request(scope)) or self._app
        await app(scope, receive, send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        """None for a request that may pass."""
        headers = request.headers
        host = headers.get("host")
        if host not in self._hosts:
            return PlainTextResponse("This server answers only to its own address.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page.", 403)
        if self._invitation.redeem(request.query_params.get("invitation", "")):
            return RedirectResponse(f"/?token={self._token}", 303)
        token = headers.get(TOKEN_HEADER) or request.query_params.get("token", "")
        if not compare_digest(token.encode(), self._token.encode()):
            return PlainTextResponse("Open the whole address that `skillc ui` printed.", 403)
        if request.method != "POST":
            return None
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return PlainTextResponse("A request must be JSON.", 415)
        length = headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in headers:
            return PlainTextResponse("A request must say how long it is.", 411)
        if int(length) > LARGEST_REQUEST:
            return PlainTextResponse(f"A request may have {LARGEST_REQUEST >> 20} MB.", 413)
        return None

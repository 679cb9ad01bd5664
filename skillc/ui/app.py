"""The routes: the page, its calls, and the news of changes."""

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from skillc.reporting.page import render_live_page
from skillc.ui.calls import answer
from skillc.ui.events import Events
from skillc.ui.session import Session


def application(session: Session, events: Events) -> Starlette:
    html = render_live_page()

    async def page(_: Request) -> Response:
        return HTMLResponse(html)

    async def listen(request: Request) -> Response:
        stream = events.after(request.query_params.get("revision", ""))
        return StreamingResponse(stream, media_type="text/event-stream")

    async def call(request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        status, content = await run_in_threadpool(answer, session, name, body)
        return Response(content, status, media_type="application/json")

    routes = [
        Route("/", page),
        Route("/api/events", listen),
        Route("/api/{name:path}", call, methods=["POST"]),
    ]
    return Starlette(routes=routes)

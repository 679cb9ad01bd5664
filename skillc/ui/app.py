"""The routes: the page, and its calls."""

from importlib import import_module
from pkgutil import iter_modules

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from skillc.ui import api
from skillc.ui.api.project import live_page
from skillc.ui.calls import answer
from skillc.ui.session import Session


def application(session: Session) -> Starlette:
    for module in iter_modules(api.__path__):
        import_module(f"{api.__name__}.{module.name}")

    def page(_: Request) -> Response:
        return HTMLResponse(live_page(session))

    async def called(request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        status, content = await run_in_threadpool(answer, session, name, body)
        return Response(content, status, media_type="application/json")

    return Starlette(routes=[Route("/", page), Route("/api/{name:path}", called, methods=["POST"])])

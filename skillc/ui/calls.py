"""`@call("name")` makes a function answer `POST /api/name`."""

from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import Any, NamedTuple, TypeVar, get_type_hints

from msgspec import DecodeError, Struct, json

from skillc.diagnostics import (
    Diagnostic,
    SkillcError,
    as_json_in_order,
    error,
    io_error,
)
from skillc.ui.session import Session

Handler = TypeVar("Handler", bound=Callable[[Session, Any], object])


class Nothing(Struct):
    """The request of a call that takes no arguments."""


class Answer(NamedTuple):
    status: int
    body: bytes


_CALLS: dict[str, tuple[Callable[[Session, Any], object], type]] = {}
# Of `ui/api/`, in the order in which a user comes to need them.
_MODULES = ("project", "library", "analysis", "skill", "manage", "sync")
_WHILE_TYPING = {"search", "skill_preview", "skill_match"}
# Any other call could make half a project, which would leave out the skills that are there.
_WITHOUT_PROJECT = {"adopt", "overview", "analysis", "search", "grid", "profiles", "usage"}
_WITHOUT_PROJECT |= {"texts", "skill_files", "skill_read", "skill_preview", "skill_match"}


def call(name: str) -> Callable[[Handler], Handler]:
    """The handler takes the session and a msgspec Struct, and returns what msgspec can encode."""

    def register(handler: Handler) -> Handler:
        if name in _CALLS:
            raise ValueError(f"two calls are named {name}")
        _, request = signature(handler).parameters
        _CALLS[name] = handler, get_type_hints(handler)[request]
        return handler

    return register


def answer(session: Session, name: str, body: bytes) -> Answer:
    """Blocks until the calls before it are done."""
    if not _load(name):
        return refusal(404, error("usage", f"there is no call `{name}`"))
    handler, request_type = _CALLS[name]
    try:
        request: object = json.decode(body, type=request_type)
    except (DecodeError, UnicodeError, RecursionError) as problem:
        return refusal(400, error("usage", f"`{name}` cannot read its request: {problem}"))
    with session.turn:
        try:
            session.catch_up(is_typing=name in _WHILE_TYPING)
            if not session.has_project and name not in _WITHOUT_PROJECT:
                advice = "start one on the page's first tab, or with `skillc init`"
                raise SkillcError(error("no-project", "there is no project here yet", None, advice))
            return Answer(200, json.encode(handler(session, request)))
        except SkillcError as problem:
            return refusal(422, *problem.diagnostics)
        except OSError as problem:
            return refusal(422, io_error(problem, session.root))


def _load(name: str) -> bool:
    """Imports modules until one has the call, so that the first page does not wait for them all."""
    for module in _MODULES:
        if name not in _CALLS:
            import_module(f"skillc.ui.api.{module}")
    return name in _CALLS


def refusal(status: int, *diagnostics: Diagnostic) -> Answer:
    return Answer(status, json.encode({"diagnostics": as_json_in_order(diagnostics)}))

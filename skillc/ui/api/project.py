"""The project as a whole: its overview, and starting one where there is none."""

import os

from msgspec import Raw, Struct, json

from skillc import paths
from skillc.authoring.first_project import start_project
from skillc.backends.registry import Registry, main_names
from skillc.diagnostics import as_json
from skillc.fs.lock import Lock
from skillc.reporting.page_data import live_overview
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


class Adopt(Struct):
    targets: list[str] = []  # none: those that the repository shows signs of
    dry_run: bool = False


@call("overview")
def overview(session: Session, request: Nothing) -> object:
    state = {
        "revision": session.revision,
        "has_project": session.has_project,
        "for_user": session.for_user,
    }
    return session.derived(_encoded_overview) | state


def _encoded_overview(session: Session) -> dict[str, object]:
    if not session.has_sources:
        return {"project": paths.readable(os.path.basename(session.root))}
    parts = live_overview(session.scope())
    return {key: Raw(json.encode(part)) for key, part in parts.items()}


@call("adopt")
def adopt(session: Session, request: Adopt) -> object:
    """`skillc init`."""
    with Lock(session.root, may_write=not request.dry_run):
        started = start_project(session.root, request.targets, request.dry_run)
    if not request.dry_run:
        session.changed()
    return started.facts() | {
        "root": paths.readable(session.root),
        "diagnostics": [as_json(one) for one in started.diagnostics],
        "tools": {tool.name: tool.title for tool in Registry({}).all()},
        "main_tools": main_names(),
    }

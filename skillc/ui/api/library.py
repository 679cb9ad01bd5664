"""The library: searching it, switching its items, its profiles, and what was used."""

from msgspec import Struct

from skillc.authoring import sets
from skillc.diagnostics import as_json
from skillc.reporting.inventory import Inventory
from skillc.reporting.library import Grid, grid_of, searched
from skillc.search.ranking import Searcher
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


class Query(Struct):
    query: str


class Switching(Struct):
    ids: list[str]
    on: bool
    tools: list[str] = []  # none: all
    local: bool = False


class ProfileChoice(Struct):
    profile: str
    local: bool = False


def _searchers(session: Session) -> list[tuple[Searcher, int]]:
    searchers = []
    for cards, body in searched(Inventory(session.scope()), session.bodies):
        searcher = Searcher(cards, body)
        searcher.expect_many_queries()
        searchers.append((searcher, len(cards)))
    return searchers


@call("search")
def search(session: Session, request: Query) -> list[str]:
    hits = []
    for searcher, size in session.derived(_searchers):
        hits += searcher.search(request.query, size)
    return [hit.name for hit in sorted(hits, key=lambda hit: -hit.score)]


@call("grid")
def grid(session: Session, request: Nothing) -> Grid:
    return grid_of(Inventory(session.scope()))


@call("switch")
def switch(session: Session, request: Switching) -> object:
    changed = sets.switch(
        session.root,
        request.ids,
        on=request.on,
        tools=request.tools,
        folder=session.scope().folder,
        local=request.local,
        warm=session.workspace,
    )
    return _outcome(session, changed)


@call("profiles")
def profiles(session: Session, request: Nothing) -> list[sets.ProfileInfo]:
    return sets.profiles(session.root) if session.has_project else []


@call("use")
def use(session: Session, request: ProfileChoice) -> object:
    changed = sets.use(session.root, request.profile, local=request.local, warm=session.workspace)
    return _outcome(session, changed)


@call("usage")
def usage(session: Session, request: Nothing) -> object:
    from skillc.usage import usage_of

    return usage_of(session.compilation())


def _outcome(session: Session, changed: sets.Changed) -> object:
    """With the grid, so that the switches need not wait for the whole overview."""
    session.changed()
    return {
        "enabled": changed.enabled,
        "disabled": changed.disabled,
        "updated": changed.updated,
        "diagnostics": list(map(as_json, changed.diagnostics)),
        "grid": grid(session, Nothing()),
    }

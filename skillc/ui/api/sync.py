"""Building, bringing hand edits back, and libraries."""

from weakref import WeakKeyDictionary

from msgspec import Struct

from skillc.config import LibrarySource
from skillc.diagnostics import SkillcError, as_json_in_order, has_errors
from skillc.engine.preview import Preview
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.fs.diff import as_diff
from skillc.fs.lock import Lock
from skillc.importing.run import Import
from skillc.libraries import operations
from skillc.libraries.addresses import as_configured
from skillc.libraries.changes import LibraryOutcome
from skillc.libraries.overview import libraries_of
from skillc.libraries.update_review import preview_update, take_update
from skillc.reporting.pending import changes_by_tool, hand_edits
from skillc.ui.calls import Nothing, call
from skillc.ui.paths import inside
from skillc.ui.session import Session

# The diffs of a large build are made one by one, as they are opened.
_last_preview: WeakKeyDictionary[Session, Preview] = WeakKeyDictionary()


class OneFile(Struct):
    path: str


class Build(Struct):
    force: bool = False


class NewLibrary(Struct):
    url: str
    skills: list[str] = []
    ref: str = ""
    path: str = ""


class OneLibrary(Struct):
    git: str


class Update(OneLibrary):
    commits: list[str]  # that were reviewed
    consents: list[str] = []


@call("pending")
def pending(session: Session, request: Nothing) -> object:
    looking = Request(diff=True, whole_diff=False, keep_going=True, user=session.for_user)
    preview = _last_preview[session] = Workspace(session.root, looking).preview()
    return {
        "user": session.for_user,
        "changes": [{"path": one.path, "action": one.action} for one in preview.changes],
        "diagnostics": as_json_in_order(preview.diagnostics),
        "edits": hand_edits(preview),
    }


@call("pending-tools")
def pending_tools(session: Session, request: Nothing) -> object:
    """Apart from `pending`, since it reads every output twice."""
    return changes_by_tool(_last_preview[session]) if session in _last_preview else []


@call("pending-diff")
def pending_diff(session: Session, request: OneFile) -> object:
    changes = _last_preview[session].changes if session in _last_preview else []
    return {"diff": as_diff([one for one in changes if one.path == request.path], session.root)}


@call("build")
def build(session: Session, request: Build) -> object:
    result = Workspace(session.root, Request(force=request.force, user=session.for_user)).build()
    session.changed()
    if not result.ok:
        raise SkillcError(*(one for one in result.diagnostics if one.severity == "error"))
    return {key: result.data[key] for key in ("written", "removed", "backups")}


@call("bring-back")
def bring_back(session: Session, request: OneFile) -> object:
    inside(session, request.path)
    with Lock(session.root):
        work = Import(session.root, [request.path])
        if has_errors(work.diagnostics):
            raise SkillcError(*work.diagnostics)
        work.commit()
    session.changed()
    return {"diagnostics": as_json_in_order(work.diagnostics)}


@call("libraries")
def libraries(session: Session, request: Nothing) -> object:
    return libraries_of(session.root)


def _library_report(outcome: LibraryOutcome) -> dict[str, object]:
    return {"libraries": outcome.libraries, "diagnostics": as_json_in_order(outcome.diagnostics)}


@call("add-library")
def add_library(session: Session, request: NewLibrary) -> object:
    url = as_configured(request.url, session.root, session.root)
    wanted = LibrarySource(url, request.ref, request.path, tuple(request.skills))
    outcome = operations.add(session.root, wanted)
    session.changed()
    return _library_report(outcome)


@call("fetch-libraries")
def fetch_libraries(session: Session, request: Nothing) -> object:
    outcome = operations.restore(session.root)
    session.changed()
    return _library_report(outcome)


@call("review-update")
def review_update(session: Session, request: OneLibrary) -> object:
    outcome, diffs = preview_update(session.root, request.git)
    return _library_report(outcome) | {"files": diffs}


@call("update-library")
def update_library(session: Session, request: Update) -> object:
    outcome = take_update(session.root, request.git, request.commits, request.consents)
    session.changed()
    return _library_report(outcome)

"""Creating, renaming, deleting and dropping in skills."""

from msgspec import Struct

from skillc import paths
from skillc.authoring import trash
from skillc.authoring.deleting import Deletion
from skillc.authoring.forms import Form
from skillc.authoring.rename import Renaming
from skillc.authoring.start import new_skill
from skillc.diagnostics import as_json_in_order
from skillc.engine.workspace import Workspace
from skillc.fs.lock import Lock
from skillc.libraries.dropped_files import DroppedFile, unzipped
from skillc.libraries.dropping import Drop
from skillc.names import slug
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


class NewSkill(Struct):
    name: str
    description: str = ""
    form: Form = "md"


class Rename(Struct):
    id: str
    new: str


class Delete(Struct):
    id: str


class Undo(Struct):
    backup: str


class Dropped(Struct):
    name: str
    archive: bytes | None = None
    files: list[DroppedFile] = []
    write: bool = False  # otherwise it is only rehearsed
    consents: list[str] = []


def _find(session: Session, reference: str) -> InventoryItem:
    """In the shared project, as the commands see it, whatever the page shows."""
    return Inventory(Workspace(session.root).compile().scope_at(session.folder)).find(reference)


@call("create")
def create(session: Session, request: NewSkill) -> object:
    here = paths.normal("", session.folder)
    with Lock(session.root):
        name, path = new_skill(session.root, here, request.name, request.form, request.description)
    session.changed()
    return {"id": name, "path": path}


@call("rename")
def rename(session: Session, request: Rename) -> object:
    with Lock(session.root):
        item = _find(session, request.id)
        renaming = Renaming(item.scope, item.skill.name, request.new)
        Workspace(session.root).commit(renaming.overlay)
    session.changed()
    warnings = as_json_in_order(renaming.warnings)
    return {"id": paths.join(paths.parent(item.id), slug(request.new)), "diagnostics": warnings}


@call("delete")
def delete(session: Session, request: Delete) -> object:
    with Lock(session.root):
        item = _find(session, request.id)
        deletion = Deletion(item.scope, item.skill.name)
        receipt = trash.delete(deletion)
    session.changed()
    warnings = as_json_in_order(deletion.warnings)
    return {"backup": receipt.backup, "diagnostics": warnings}


@call("deleted")
def deleted(session: Session, request: Nothing) -> object:
    receipts = trash.receipts(session.root)
    return [{"id": paths.join(one.package, one.name), "backup": one.backup} for one in receipts]


@call("undelete")
def undelete(session: Session, request: Undo) -> object:
    with Lock(session.root):
        receipt = trash.restore(session.root, request.backup)
    session.changed()
    is_in_its_package = paths.is_within(session.folder, receipt.package)
    return {"id": receipt.name if is_in_its_package else paths.join(receipt.package, receipt.name)}


@call("drop")
def drop(session: Session, request: Dropped) -> object:
    files = request.files if request.archive is None else unzipped(request.archive)
    with Lock(session.root, may_write=request.write):
        work = Drop(Workspace(session.root).compile(), request.name, files)
        if request.write:
            work.commit(request.consents)
    if request.write:
        session.changed()
    return {
        "home": work.home,
        "files": [file.path for file in work.files],
        "skills": work.skills,
        "diagnostics": as_json_in_order(work.warnings),
    }

"""One skill: its texts, its files to edit, a preview of unsaved text, and prompts to try."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import asdict

from skillc import limits, paths
from skillc.api import Library
from skillc.authoring.keeping_tests import add_test, cannot_keep
from skillc.checks.contains import is_fetched
from skillc.diagnostics import SkillcError, Span, as_json, error
from skillc.engine.compile import Compilation
from skillc.engine.lint import with_lints_of
from skillc.fs.decoding import decode, encoded_like
from skillc.fs.digests import content_digest
from skillc.fs.disk import Disk
from skillc.fs.lock import Lock
from skillc.fs.overlay import Overlay
from skillc.ir import SkillTest
from skillc.reporting.details import received_files
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.reporting.texts import SkillTexts, texts_of
from skillc.ui.calls import call
from skillc.ui.paths import inside, real_path, writable
from skillc.ui.session import Session


class OneSkill(Struct):
    id: str


class OneFile(OneSkill):
    path: str


class Saving(OneFile):
    text: str
    digest: str  # of the file that the text was made from
    back_up: bool = False  # that file is somebody's newer version


class Drafted(OneSkill):
    drafts: dict[str, str] = {}  # unsaved texts, by path


class Trial(Drafted):
    prompt: str = ""


class Keeping(OneSkill):
    prompt: str
    should_trigger: bool = True


class OnDisk(Struct):
    text: str | None  # None: it is binary, or too large to edit
    digest: str  # empty: there is no such file


@call("texts")
def texts(session: Session, request: OneSkill) -> object:
    return texts_of(_skill(session, request.id))


@call("skill_files")
def files(session: Session, request: OneSkill) -> object:
    item = _skill(session, request.id)
    return {"paths": _paths_of(item), "read_only": _why_read_only(session, item)}


@call("skill_read")
def read(session: Session, request: OneFile) -> OnDisk:
    item = _skill(session, request.id)
    return _on_disk(Disk(session.root), _own_path(session, item, request.path))


@call("skill_preview")
def preview(session: Session, request: Drafted) -> object:
    """What the skill would be with these texts. Nothing is written."""
    before = _skill(session, request.id)
    compilation = _with_drafts(session, before, request.drafts)
    inventory = Inventory(compilation.scope_at(session.folder))
    item = _successor(inventory, before)
    own = {*_paths_of(before), *(_paths_of(item) if item else ())}
    found = [one for one in compilation.diagnostics if one.span and one.span.path in own]
    if item and item.is_selected:
        found = with_lints_of(item.scope, item.skill, found)
    return {
        "diagnostics": list(map(as_json, found)),
        "written": received_files(item) if item else [],
        "texts": texts_of(item) if item else SkillTexts([""], [], 0, ""),
    }


@call("skill_save")
def save(session: Session, request: Saving) -> object:
    """Over a file that has changed since it was read, it only answers with that file."""
    item = _skill(session, request.id)
    path = _writable_path(session, item, request.path)
    # This raises for a text that would leave no project to go on with.
    _with_drafts(session, item, {path: request.text})
    with Lock(session.root):
        overlay = Overlay(Disk(session.root))
        current = _on_disk(overlay, path)
        if current.digest != request.digest:
            return {"conflict": current}
        _write(overlay, path, request.text)
        if request.back_up:
            overlay.to_back_up += overlay.written
        backups = session.workspace.commit(overlay)
    session.changed()
    return {"saved": _on_disk(overlay, path), "backups": backups}


@call("skill_match")
def match(session: Session, request: Trial) -> object:
    item = _skill(session, request.id)
    libraries = session.derived(_last_library)
    key = (item.scope.folder, *request.drafts.items())
    if key not in libraries:
        scope = _with_drafts(session, item, request.drafts).scope_at(item.scope.folder)
        libraries.clear()
        libraries[key] = Library.of(scope)
    inventory = session.derived(_inventory)
    return [
        asdict(hit) | {"id": inventory.id_of(item.scope, hit.name), "why": hit.why}
        for hit in libraries[key].match(request.prompt)
    ]


@call("skill_keep_test")
def keep_test(session: Session, request: Keeping) -> object:
    item = _skill(session, request.id)
    skill = item.scope.declared[item.skill.key]
    test = SkillTest(request.prompt.strip(), request.should_trigger)
    _writable_path(session, item, skill.origin.path)
    if not test.prompt:
        raise cannot_keep(skill, "the prompt is empty")
    if skill.origin.broken:
        raise cannot_keep(skill, "its source has errors")
    if any(one.prompt == test.prompt for one in skill.tests):
        raise cannot_keep(skill, "it has one with this prompt")
    before = item.scope.compilation
    with Lock(session.root):
        overlay = Overlay(Disk(session.root))
        add_test(overlay, skill, test)
        [(path, data)] = overlay.written.items()
        _writable_path(session, item, path)
        rehearsed = Overlay(before.files)
        rehearsed.write(path, data)
        after = session.workspace.rehearse_draft(rehearsed, before, skill.origin.path)
        read_back = after.scope_at(item.scope.folder).declared.get(skill.key)
        if not read_back or len(read_back.tests) != len(skill.tests) + 1:
            raise cannot_keep(skill, "it would not be read back, so add it by hand")
        session.workspace.commit(overlay)
    session.changed()
    return {"path": path}


def _inventory(session: Session) -> Inventory:
    return Inventory(session.scope())


def _last_library(_: Session) -> dict[object, Library]:
    """At most one, by its folder and drafts, so that its router serves the next prompt too."""
    return {}


def _skill(session: Session, id: str) -> InventoryItem:
    return session.derived(_inventory).find(id)


def _successor(inventory: Inventory, before: InventoryItem) -> InventoryItem | None:
    """An edit may have changed its name."""
    source = before.skill.origin.path
    same = [one for one in inventory.skills.values() if one.skill.origin.path == source]
    for one in same:
        if one.id == before.id:
            return one
    return same[0] if same else None


def _paths_of(item: InventoryItem) -> list[str]:
    """Its source comes first."""
    skill, origin = item.skill, item.skill.origin
    found = [origin.path, origin.companion, *(asset.source for asset in skill.assets)]
    if skill.include:
        with suppress(SkillcError):
            whole = item.scope.scan.whole(item.scope.declared[skill.key])
            found += [fragment.span.path for fragment in whole.fragments]
    return [path for path in dict.fromkeys(found) if path]


def _why_read_only(session: Session, item: InventoryItem) -> str:
    source = item.skill.origin.path
    if is_fetched(item.skill):
        return "library"
    if paths.is_outside(source):
        return "outside"
    return "" if session.has_project else "no project"


def _own_path(session: Session, item: InventoryItem, path: str) -> str:
    """One of its files, or one that was in its folder until a moment ago."""
    path = inside(session, path)
    folder = item.skill.origin.folder
    if path in _paths_of(item):
        return path
    is_in_folder = folder and paths.is_within(real_path(session, path), folder)
    if is_in_folder and not Disk(session.root).probe(path).kind:
        return path
    raise SkillcError(error("unsafe-path", f"`{path}` is not a file of `{item.id}`"))


def _writable_path(session: Session, item: InventoryItem, path: str) -> str:
    if _why_read_only(session, item):
        message = f"`{item.id}` is not among this project's own sources, so it is read-only"
        raise SkillcError(error("usage", message))
    return _own_path(session, item, writable(session, path))


def _on_disk(files: Disk | Overlay, path: str) -> OnDisk:
    kind, path = files.probe(path)
    if kind != "file":
        return OnDisk("", "")
    data = files.read(path, limits.SOURCE_BYTES)
    if data is None:
        return OnDisk(None, files.hash(path).digest)
    with suppress(SkillcError):
        if b"\0" not in data:
            return OnDisk(decode(data, path), content_digest(data))
    return OnDisk(None, content_digest(data))


def _write(overlay: Overlay, path: str, text: str) -> None:
    """The file keeps its BOM and its line ends, and a link to it stays a link."""
    kind, real = overlay.probe(path)
    if _on_disk(overlay, path).text is None:
        raise SkillcError(error("not-utf8", f"{path} is not a text to edit", Span(path)))
    overlay.write(real, encoded_like(overlay.read_bytes(path) if kind else b"", text))


def _with_drafts(session: Session, item: InventoryItem, drafts: dict[str, str]) -> Compilation:
    before = item.scope.compilation
    if not drafts:
        return before
    overlay = Overlay(before.files)
    for path, text in drafts.items():
        _write(overlay, _writable_path(session, item, path), text)
    return session.workspace.rehearse_draft(overlay, before, item.skill.origin.path)

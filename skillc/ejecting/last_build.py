"""The build that an eject starts from. It is only planned, so that both are one transaction."""

from msgspec import Struct

from skillc import paths
from skillc.authoring.first_project import FIRST_SKILL, first_skill_text
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.compile import Compilation
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.filenames import PERSONAL_FILE
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.fs.transaction import Change, Copy


class LastBuild(Struct, frozen=True):
    compilation: Compilation
    changes: list[Change]
    edited: list[str]  # outputs that stay as a person left them
    tree: Overlay  # the project after those changes
    starter: str  # the source of the starter skill, if it was left out

    def output_paths(self) -> list[str]:
        """Whole files first, then those with a block or entries."""
        outputs = self.compilation.outputs
        files = [file.path for item in outputs.files for file in item.files]
        shared = [*(one.path for one in outputs.sections), *(one.path for one in outputs.entries)]
        return list(dict.fromkeys([*files, *shared, *self.edited]))


def last_build(root: str) -> LastBuild:
    """Raises the errors that a build would, but for those about edited outputs."""
    workspace = Workspace(root)
    compilation = whole = workspace.compile()
    if whole.errors:
        raise SkillcError(*whole.errors)
    _check_personal_choices(root, whole)
    sources = Overlay(Disk(root))
    if starter := _unused_starter(whole):
        sources.remove(starter)
        compilation = workspace.rehearse(sources, whole)
        if compilation.errors:  # the configuration names it
            compilation, sources, starter = whole, Overlay(Disk(root)), ""
    plan = workspace.plan(compilation)
    errors = [one for one in plan.diagnostics if one.severity == "error"]
    if others := [one for one in errors if one.code != "edited-output"]:
        raise SkillcError(*others)
    changes, edited = list(plan.changes), []
    if errors:
        # One edit holds back all of a skill's files. A forced plan tells which were edited.
        forcing = Workspace(root, Request(force=True))
        planned = {one.path for one in changes}
        settings = {entry.path for entry in compilation.outputs.entries}
        for change in forcing.plan(forcing.rehearse(sources, whole)).changes:
            if change.backup and (change.path not in planned or change.path in settings):
                edited.append(change.path)
            elif change.path not in planned:
                changes.append(change)
    return LastBuild(compilation, changes, edited, _with_changes(whole, changes), starter)


def _check_personal_choices(root: str, shared: Compilation) -> None:
    """An eject leaves what everyone has, which must be what this person's tools have now."""
    if not shared.files.probe(PERSONAL_FILE).kind:
        return
    workspace = Workspace(root, Request(dry_run=True, personal=True))
    if changed := workspace.blend(shared, workspace.compile()).changed:
        message = f"an eject would undo your personal choices, as in {changed[0]}"
        advice = "make them without `--local`, or delete this file; nothing was changed"
        raise SkillcError(error("eject-changes-view", message, Span(PERSONAL_FILE), advice))


def _unused_starter(compilation: Compilation) -> str:
    """It only tells an agent how to use skillc."""
    skill = compilation.scopes[0].own.skills.get(FIRST_SKILL)
    if not skill or skill.assets or skill.origin.companion:
        return ""
    for scope in compilation.scopes:
        if any(FIRST_SKILL in entry.context.neighbours for entry in scope.entries.values()):
            return ""
    folder = paths.parent(skill.origin.folder or "")
    is_ordinary = folder in compilation.scan.source_folders
    is_unchanged = compilation.files.read_text(skill.origin.path) == first_skill_text(folder)
    return skill.origin.path if is_ordinary and is_unchanged else ""


def _with_changes(compilation: Compilation, changes: list[Change]) -> Overlay:
    tree = Overlay(compilation.files)
    for change in changes:
        if change.action == "remove":
            tree.remove(change.path)
        elif change.action == "write" and isinstance(change.content, Copy):
            tree.copy(change.path, change.content.original.removeprefix(tree.full("")))
        elif change.action == "write":
            if callable(change.content):
                change.content = change.content()
            assert isinstance(change.content, bytes)
            tree.write(change.path, change.content)
    return tree

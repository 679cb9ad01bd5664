"""The import of subagents and servers, on top of that of skills, and its proof."""

from functools import cached_property
from typing import Any

from msgspec.structs import replace

from skillc.authoring.sharing import sharing_changes
from skillc.authoring.start import package_folders
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.compile import Compilation
from skillc.engine.project import Line
from skillc.engine.workspace import Workspace
from skillc.frontends.native_dialects import imports
from skillc.fs.overlay import Overlay
from skillc.importing.equipment_finding import EquipmentFind, EquipmentFinder, left_alone
from skillc.importing.equipment_staging import EquipmentStage, source_path
from skillc.importing.proof import WOULD_CHANGE
from skillc.markdown import relink
from skillc.view.equipment.comparing import aspects_of, changes_between
from skillc.view.equipment.homes import SOURCE_KINDS
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import EquipmentChange
from skillc.view.model import words_of

Causes = dict[EquipmentFind, Diagnostic]


class EquipmentImport:
    """`overlay` and `claims` have the skills' import. What passes the proof is added to them."""

    def __init__(
        self,
        before: Compilation,
        overlay: Overlay,
        claims: list[Line],
        given: list[str] | None,
        edited: set[str],
    ) -> None:
        """`edited` are the sources that have a copy with a hand edit."""
        self.before, self._overlay, self._claims = before, overlay, claims
        self._workspace = Workspace(before.files.root)
        finder = EquipmentFinder(before, given)
        self.finds, self.diagnostics = finder.finds, finder.diagnostics
        for find in self.finds:
            find.source = source_path(find, before.project)
        self._leave_out(self._unmovable(edited))
        while self.finds and (causes := self._rehearse(self.finds)):
            self._leave_out(causes)
        stage = EquipmentStage(overlay, self.finds)
        claims += stage.claims
        self.added_targets = stage.added_targets

    def _leave_out(self, causes: Causes) -> None:
        for find, cause in causes.items():
            self.finds.remove(find)
            self.diagnostics.append(cause)

    def _unmovable(self, edited: set[str]) -> Causes:
        causes: Causes = {}
        for find in self.finds:
            if any(original.real in edited for original in find.originals):
                reason = "a copy has a hand edit, which must reach it first"
                causes[find] = left_alone(find.first, reason, "then build, and import it again")
            if find.item.agent and self._overlay.probe(find.source).kind:
                causes[find] = left_alone(find.first, f"{find.source} is in the way", "move it")
            move = {find.source: find.first.real}
            for change in sharing_changes(self.before.files, move).values():
                causes[find] = left_alone(find.first, change, "change that rule")
        return causes

    def _rehearse(self, finds: list[EquipmentFind]) -> Causes:
        """The finds that would stop the next build, or harm a tool."""
        stage = EquipmentStage(Overlay(self._overlay), finds)
        try:
            after = self._workspace.rehearse(stage.overlay, None, [*self._claims, *stage.claims])
            problems = [*after.errors, *self._workspace.plan(after).diagnostics]
        except SkillcError as problem:
            return self._blamed(finds, list(problem.diagnostics))
        return self._blamed(finds, problems) or self._harmful(finds, after)

    def _blamed(self, finds: list[EquipmentFind], problems: list[Diagnostic]) -> Causes:
        """An error that names no one find is tried on each half of them."""
        old = {(one.code, one.message) for one in self._earlier_problems}
        errors = [x for x in problems if x.severity == "error" and (x.code, x.message) not in old]
        if not errors:
            return {}
        if len(finds) == 1:
            first = errors[0]
            return {finds[0]: left_alone(finds[0].first, first.message, first.help, first.code)}
        half = len(finds) // 2
        causes = self._rehearse(finds[:half]) | self._rehearse(finds[half:])
        return causes or {finds[-1]: left_alone(finds[-1].first, errors[0].message)}

    @cached_property
    def _earlier_problems(self) -> list[Diagnostic]:
        """Those that the project has without this part of the import."""
        start = self._workspace.rehearse(Overlay(self._overlay), None, self._claims)
        return [*start.errors, *self._workspace.plan(start).diagnostics]

    def _harmful(self, finds: list[EquipmentFind], after: Compilation) -> Causes:
        """The finds that some tool would lose, or see changed. A gain is no harm."""
        folders = package_folders(self.before.project)
        old, new = (EquipmentTree(one.tree(), folders) for one in (self.before, after))
        guarded = [tool.name for scope in after.project.scopes for tool in scope.tools]
        by_item = {(find.first.folder, find.first.identity): find for find in finds}
        causes: Causes = {}
        for tool in after.project.registry.named([*guarded, *imports().always_guarded]):
            had, has = old.view(tool, SOURCE_KINDS), new.view(tool, SOURCE_KINDS)
            for change in changes_between(had, has):
                find = by_item.get((change.item.folder, change.item.identity))
                if find and _is_harm(change):
                    causes.setdefault(find, _objection(find, change, tool.title))
        return causes

    def report(self) -> list[dict[str, Any]]:
        rows = []
        for find in self.finds:
            originals = [original.path for original in find.originals]
            row = {"kind": find.first.kind, "name": find.item.name, "source": find.source}
            rows.append(row | {"from": originals})
        return rows


def _is_harm(change: EquipmentChange) -> bool:
    old, new = change.before, change.item
    if not old or old.kind != "agent":
        return change.effect != "added"
    if _without_links(old.prompt) not in _without_links(new.prompt):
        return True
    if old.is_borrowed and not new.is_borrowed:  # it now has a file of its own, in its own words
        return "tools" in old.native.facts and "tools" not in new.native.facts
    return bool(aspects_of(replace(old, prompt=new.prompt), new))


def _without_links(prompt: str) -> str:
    """A build mends links, and may add a line that says where they start."""
    return words_of(relink(prompt, lambda _: "link"))


def _objection(find: EquipmentFind, change: EquipmentChange, title: str) -> Diagnostic:
    reason = f"{title} would lose it"
    if change.aspects:
        reason = f"{title} would see a change in its {' and '.join(change.aspects)}"
    advice = "it works where it is, and needs no import"
    return left_alone(find.first, reason, advice, WOULD_CHANGE)

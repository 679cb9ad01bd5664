"""The build that follows an import, in memory, and the finds that it shows must stay out."""

from functools import cached_property

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.sharing import sharing_changes
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.engine.apply import Plan
from skillc.engine.compile import Compilation
from skillc.engine.workspace import Workspace
from skillc.frontends.native import NOT_CARRIED
from skillc.importing.reading import Find
from skillc.importing.staging import ImportPlan

Causes = dict[Find, Diagnostic]


class Rehearsal:
    """Raises where the project cannot be compiled at all."""

    def __init__(
        self, workspace: Workspace, before: Compilation, stage: ImportPlan, last: "Rehearsal | None"
    ) -> None:
        """The work of the `last` round stands for all that this one stages in the same way."""
        self.workspace, self.stage = workspace, stage
        self._staged = _staged_files(stage)
        changed = None
        if last:
            changed = {path for path, *_ in self._staged ^ last._staged}
            changed |= paths.folders_above(changed)
        earlier = last.after if last else before
        self.after: Compilation = workspace.rehearse(stage.overlay, earlier, stage.claims, changed)

    @cached_property
    def _plan(self) -> Plan:
        try:
            return self.workspace.plan(self.after)
        except SkillcError as problem:
            return Plan(diagnostics=list(problem.diagnostics))

    @property
    def removals(self) -> list[str]:
        return [change.path for change in self._plan.changes if change.action == "remove"]

    @property
    def errors(self) -> list[Diagnostic]:
        errors = []
        for one in (*self.after.errors, *self._plan.diagnostics):
            is_of_removed_link = one.span and one.span.path in self.stage.overlay.removed
            if one.severity == "error" and not is_of_removed_link:
                errors.append(one)
        return errors

    def failures(self) -> Causes:
        """The finds that would stop the build, or be missing from it."""
        owners: dict[str, Find] = {}
        absent: Causes = {}
        for find in self.stage.finds:
            scope = self.after.scope_at(find.spot.scope)
            owners[find.home] = find
            for name in (skill.name for skill in find.skills):
                if name in scope.entries and not find.exists:
                    owners |= {output.path: find for output in scope.entries[name].built.outputs}
                elif name not in scope.entries and name not in self.stage.disabled:
                    reason = f"the project would not build `{name}`, so its tool would lose it"
                    absent[find] = error(NOT_CARRIED, reason, None, "see `disable` in skillc.yaml")
        blamed: Causes = {}
        for one in self.errors:
            if one.span and (path := paths.nearest(one.span.path, owners)):
                is_in_the_way = one.code == "foreign-file"
                advice = "move that file away, and import this again"
                blamed.setdefault(owners[path], replace(one, help=advice) if is_in_the_way else one)
        return absent | blamed


def _staged_files(stage: ImportPlan) -> set[tuple[str, object, object]]:
    """Each path that a rehearsal sees otherwise than the disk has it, with what it sees there."""
    overlay = stage.overlay
    contents = overlay.written | overlay.copied | dict.fromkeys(overlay.removed)
    files = {(path, content, overlay.private.get(path)) for path, content in contents.items()}
    return files | {(path, digest, source) for digest, path, source in stage.claims}


def changing_what_git_shares(stage: ImportPlan, is_named: bool) -> tuple[Causes, Causes]:
    """The finds that must stay out, and those that are shared from now on by being named."""
    files, made = stage.files, stage.made_of
    moves = {new: old for new, (old, _) in made.items()}
    changes = sharing_changes(files, moves)
    ignored = files.repositories.ignored(list(moves.values())) if changes else {}
    causes: Causes = {}
    newly_shared: Causes = {}
    for new, change in changes.items():
        old, find = made[new]
        if old not in ignored:
            causes[find] = error(NOT_CARRIED, change, None, "change that rule, or rename it")
        elif is_named:
            newly_shared.setdefault(find, warning("now-shared", change, Span(old)))
        elif not any(copy.skill.origin.path not in ignored for copy in find.copies):
            causes[find] = error(NOT_CARRIED, change, None, "name it, to share it")
    return causes | _kept_only_by_ignored_sources(stage), newly_shared


def _kept_only_by_ignored_sources(stage: ImportPlan) -> Causes:
    """A shared copy may not give way to a source that git ignores."""
    repositories, causes = stage.files.repositories, {}
    pairs = [(find, copy) for find in stage.finds for copy in find.copies if copy.spot.is_ours]
    sources = [stage.main_file(find) for find, _ in pairs]
    ignored = repositories.ignored([*sources, *(copy.skill.origin.path for _, copy in pairs)])
    for source, (find, copy) in zip(sources, pairs, strict=True):
        if source in ignored and copy.skill.origin.path not in ignored:
            reason = f"git ignores its source {source}, by {ignored[source]}"
            causes[find] = error(NOT_CARRIED, reason, None, "change that rule")
    return causes

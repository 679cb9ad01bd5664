"""From a compilation and the disk to a list of changes. Nothing is written here."""

from collections.abc import Callable
from functools import cached_property, partial

from skillc import parallel, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, one_for_each_cause
from skillc.engine.apply import outputs, sharing
from skillc.engine.apply.boundaries import RecordedPaths, overlaps, through_link
from skillc.engine.apply.history import History
from skillc.engine.apply.moved_packages import lines_after_moves
from skillc.engine.apply.outputs import Group, Requested
from skillc.engine.apply.ownership import Ownership, already_right
from skillc.engine.apply.plan import Change, Plan
from skillc.engine.apply.shared_files import SharedFilesPlanner
from skillc.engine.cache.memo import Output
from skillc.engine.compile.compilation import Compilation
from skillc.engine.project import user
from skillc.engine.project.loading import Project, missing_sources
from skillc.engine.project.record import SHARED_RECORDS, Line, Records, paragraph, whole_files
from skillc.engine.request import Request
from skillc.fs.lookup import Lookup

# With these, not even `--keep-going` writes anything.
_FATAL = ("unsafe-path", "output-overlaps-source", "missing-sources")


class Planner:
    """With no compilation, the plan is to remove everything."""

    def __init__(
        self, project: Project, records: Records, request: Request, compilation: Compilation | None
    ) -> None:
        self.project, self.records, self.request = project, records, request
        self.compilation = compilation
        self.scopes = compilation.scopes if compilation else []
        self.plan, self.lookup = Plan(), Lookup(project.files)
        self.recorded = RecordedPaths(project, records.shared_path)
        self.requested, self.history = Requested(compilation), History(project.files, records)
        self.ownership = Ownership(
            self.lookup, records, self.recorded, self.history, self.plan, request
        )
        if request.user:
            self.ownership.others = user.owned_by_others(project.files.root)

    def run(self, settled: dict[str, int]) -> Plan:
        """`settled` are the keys of the outputs that nothing has touched since the last build."""
        with self.history:
            self._plan_all(settled)
        if any(diagnostic.code in _FATAL for diagnostic in self.plan.diagnostics):
            raise SkillcError(*self.plan.diagnostics)
        self.plan.diagnostics = one_for_each_cause(self.plan.diagnostics)
        return self.plan

    def _plan_all(self, settled: dict[str, int]) -> None:
        groups = list(outputs.groups(self.compilation)) if self.compilation else []
        self._check_places()
        packages = [scope.folder for scope in self.project.scopes if scope.folder]
        if self.records.travels and (
            moved := lines_after_moves(self.records, self.lookup, packages)
        ):
            self.records.add_pending(moved)
        quiet = [self._if_quiet(group, settled) for group in groups]
        self.records.pass_over(set(quiet))
        self._plan_removals(groups)
        self._look_ahead(
            [group for group, text in zip(groups, quiet, strict=True) if not text], settled
        )
        for group, text in zip(groups, quiet, strict=True):
            self.plan.paragraphs.append(text or self._plan_writes(group, settled))
        parts = SharedFilesPlanner(
            self.project, self.records, self.request, self.lookup, self.history, self.plan
        )
        parts.run(self.scopes, self.requested, bool(self._errors))

    def run_for(self, groups: list[Group], settled: dict[str, int]) -> Plan:
        """Only the writes of these. Such a plan has no record, and is carried out without one."""
        self._check_places()
        changed = (set(group.outputs) - set(group.earlier) for group in groups)
        self.records.narrow_to([output.path for found in changed for output in found])
        with self.history:
            for group in groups:
                self._plan_writes(group, settled)
        return self.plan

    @cached_property
    def _errors(self) -> list[Diagnostic]:
        found = self.compilation.diagnostics if self.compilation else []
        return [diagnostic for diagnostic in found if diagnostic.severity == "error"]

    def _check_places(self) -> None:
        places, root = self.ownership.places, self.project.files.root
        for folder in map(paths.parent, SHARED_RECORDS if self.records.travels else ()):
            places.add(folder)
            if (found := self.lookup.folder(folder)).kind == "link":
                raise through_link(found, root)
        if compilation := self.compilation:
            places |= outputs.places(compilation)
            local = {outputs.from_root(place, root) for place in places}
            if problems := [*overlaps(local, compilation.source_folders, compilation.borrowed)]:
                raise SkillcError(*problems)

    def _if_quiet(self, group: Group, settled: dict[str, int]) -> str:
        """The group's part of the record, if nothing about it has changed; otherwise empty."""
        if group.outputs is not group.earlier:
            return ""
        try:
            self.plan.keys |= {output.path: settled[output.path] for output in group.outputs}
        except KeyError:
            return ""
        return paragraph(group.lines())

    def _look_ahead(self, groups: list[Group], settled: dict[str, int]) -> None:
        """In a fresh clone every output must be read, and a second process can take a share."""
        recorded = self.records.by_path
        due = [
            output
            for group in (groups if recorded and parallel.is_available() else ())
            for output in group.outputs
            if output.path in recorded
            and output.path not in settled
            and output.path in self.requested
        ]
        if len(due) >= parallel.MANY_FILES:
            self.plan.keys |= parallel.in_parallel(partial(already_right, self.lookup), due, 0)

    def _plan_removals(self, groups: list[Group]) -> None:
        planned = {output.path for group in groups for output in group.outputs}
        for path, recorded in self.records.by_path.items():
            if path in planned or not (lines := whole_files(recorded)):
                continue
            with self.plan.reporting(lines):
                is_kept = path not in self.requested or self._is_not_checked_out(lines[0])
                if is_kept or self._is_spared(lines[0]):
                    self.plan.lines += lines
                elif not self._is_source(path):
                    self.ownership.plan_removal(path, lines)
        sharing.keep_needed_ignore_files(self.plan, self.project.files, self.records)
        self.lookup.plan_removal([change.path for change in self.plan.changes])

    def _is_not_checked_out(self, line: Line) -> bool:
        """Git has left it off this disk. Raises if that is so of its source alone."""
        _, path, source = line
        files = self.project.files
        repository = files.repositories.around("") if self.compilation else None
        if not repository or paths.is_outside(source):
            return False
        if self.lookup.look(path).kind == "missing":
            return self.records.travels and not repository.is_checked_out(path)
        if files.probe(source).kind or repository.is_checked_out(source):
            return False
        message = f"{source} is not checked out, and its outputs would be removed"
        advice = "run `git submodule update --init`, or widen the sparse checkout"
        raise SkillcError(error("missing-sources", message, Span(source), advice))

    def _is_source(self, path: str) -> bool:
        """Someone has made a source of what was an output."""
        if not self.compilation:
            return False
        folders = self.compilation.source_folders
        return path in self.compilation.borrowed or any(paths.is_within(path, f) for f in folders)

    @cached_property
    def _absent_source_folders(self) -> list[str]:
        """A package, or the root of a monorepo, need not have one, unless it had before."""
        named = (paths.normal(s.folder, folder) for s in self.scopes for folder in s.config.sources)
        return [folder for folder in named if not self.project.files.probe(folder).kind]

    @cached_property
    def _unsound(self) -> set[str]:
        """Names, and files too, since a broken source may not even tell its name."""
        files = {one.span.path for one in self._errors if one.span}
        return files.union(*(scope.unsound for scope in self.scopes))

    def _is_spared(self, line: Line) -> bool:
        """A broken skill keeps its last outputs."""
        _, path, source = line
        for folder in self._absent_source_folders:
            if paths.is_within(source, folder):
                raise missing_sources(folder)
        names = (part.partition(".")[0] for part in path.split("/"))
        return bool(self._unsound) and not self._unsound.isdisjoint((source, *names))

    def _plan_writes(self, group: Group, settled: dict[str, int]) -> str:
        """Returns the group's part of the record."""
        plan, earlier = self.plan, set(group.earlier)
        changes: list[Change] = []
        lines: list[Line] = []
        intended: list[Line] = []
        problems: list[Diagnostic] = []
        for output, line in zip(group.outputs, group.lines(), strict=True):
            path = output.path
            if path in settled and output in earlier:
                plan.keys[path] = settled[path]
            elif path not in self.requested:
                lines += self.records.by_path.get(path, ())
                continue
            elif path not in plan.keys:
                try:
                    source, content = output.asset or group.source, _content(group, output)
                    if needed := self.ownership.changes_for(output, source, content):
                        changes += needed
                        intended.append(line)
                except SkillcError as problem:
                    problems += problem.diagnostics
            lines.append(line)
        if problems:
            plan.diagnostics += problems
            recorded = (self.records.by_path.get(output.path, ()) for output in group.outputs)
            return paragraph(line for found in recorded for line in found)
        plan.intended += intended
        plan.changes += changes
        return paragraph(lines)


def _content(group: Group, output: Output) -> Callable[[], bytes] | None:
    render = group.scope.compilation.renderer.content
    return None if output.asset else partial(render, group.scope, group.entry, output)

"""The plan stage: from outputs, the disk and the record to the changes. It writes nothing."""

import os
from functools import cached_property
from itertools import product

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, one_for_each_cause
from skillc.engine.apply import sharing
from skillc.engine.apply.blocks import plan_block
from skillc.engine.apply.boundaries import RecordedPaths, overlaps
from skillc.engine.apply.history import History
from skillc.engine.apply.moved_packages import lines_after_moves
from skillc.engine.apply.ownership import Ownership
from skillc.engine.apply.plan import Plan, Planning
from skillc.engine.compile import Compilation
from skillc.engine.compile.existing import existing_files
from skillc.engine.compile.outputs import ALL_HOOKS, ItemFiles, Outputs, Section
from skillc.engine.project import Project, missing_sources, user
from skillc.engine.project.handover import is_handed_over
from skillc.engine.project.record import (
    BLOCK,
    ENTRY,
    SHARED_RECORDS,
    Line,
    Records,
    is_owned_entry,
    source_of,
    whole_files,
)
from skillc.engine.request import Request
from skillc.fs.digests import loosely
from skillc.fs.lookup import Lookup, through_link

# With these, not even `--keep-going` writes anything.
_FATAL = ("unsafe-path", "output-overlaps-source", "missing-sources")


def plan_build(compilation: Compilation, history: History, known_right: dict[str, int]) -> Plan:
    """`known_right` are the stat keys of the files that need no look, by path."""
    project, records, request = compilation.project, compilation.records, compilation.request
    return _Planner(project, records, request, history, compilation).run(known_right)


def plan_clean(project: Project, records: Records, request: Request, history: History) -> Plan:
    return _Planner(project, records, request, history, None).run({})


def _paragraph(item: ItemFiles) -> str:
    """As `record.paragraph` writes it, without a tuple for each of thousands of files."""
    return "\n".join([f"{loosely(file.digest)}\t{file.path}\t{item.source}" for file in item.files])


class _Planner:
    def __init__(
        self,
        project: Project,
        records: Records,
        request: Request,
        history: History,
        compilation: Compilation | None,
    ) -> None:
        self.project, self.records, self.compilation = project, records, compilation
        self.outputs = compilation.outputs if compilation else Outputs()
        self.scopes = compilation.scopes if compilation else []
        self.errors = compilation.errors if compilation else []
        self.files, self.plan = project.files, Plan()
        self.lookup = Lookup(self.files.root, self.files.log.destinations)
        self.recorded = RecordedPaths(project, records.shared_path)
        self.planning = Planning(
            self.files, records, request, self.lookup, self.recorded, history, self.plan
        )
        self.ownership = Ownership(self.planning)
        if request.user:
            self.ownership.others = user.owned_by_others(self.files.root)
        self.existing = {scope.folder: scope.existing for scope in self.scopes}
        for scope in project.scopes:
            if scope.folder not in self.existing:
                existing = existing_files(project, scope.folder, records, request.user)
                self.existing[scope.folder] = existing
        self.requested = self._requested_places(project.requested_tools(request))

    def run(self, known_right: dict[str, int]) -> Plan:
        self._check_places()
        packages = [scope.folder for scope in self.project.scopes if scope.folder]
        if self.records.travels:
            self.records.add_pending(lines_after_moves(self.records, self.lookup, packages))
        paragraphs = list(map(_paragraph, self.outputs.files))
        others = self.records.besides(set(paragraphs))
        if self.requested:
            self._request_equipment(others)
        self._plan_removals(others)
        for item, text in zip(self.outputs.files, paragraphs, strict=True):
            self.plan.paragraphs.append(self._plan_files(item, text, known_right))
        self._plan_sections(others)
        self.plan.unshared = self._ignored_copies()
        self._plan_settings(self._on_record(others, ENTRY))
        if any(diagnostic.code in _FATAL for diagnostic in self.plan.diagnostics):
            raise SkillcError(*self.plan.diagnostics)
        self.plan.diagnostics = one_for_each_cause(self.plan.diagnostics)
        return self.plan

    def _ignored_copies(self) -> set[str]:
        """Those of sources in place. No clone has them, so the committed record leaves them out."""
        items = (item for item in self.outputs.files if item.is_of_original)
        copies = [file.path for item in items for file in item.files]
        return self.files.ignored(copies) if self.records.travels else set()

    def _requested_places(self, tools: list[Tool]) -> set[str]:
        """Those that the tools of `-t` read. Empty without `-t`."""
        places = set()
        for scope in self.scopes if tools else ():
            local = [INDEX_FILE, scope.sites.store.local]
            for reads in map(scope.existing.reads, tools):
                local += [*reads.places(), *([reads.setting.file] if reads.setting else [])]
            places |= {paths.join(scope.folder, path) for path in local}
        return places

    def _request_equipment(self, recorded: dict[str, list[Line]]) -> None:
        """Their places are slow to load, so only if some are to come or may have to go."""
        outputs = self.outputs
        planned = {file.path for item in outputs.files for file in item.files}
        planned.update(one.path for one in outputs.sections)
        if any(scope.equipment for scope in self.scopes) or not planned.issuperset(recorded):
            from skillc.engine.apply.equipment_places import places_read

            request = self.planning.request
            for scope, tool in product(self.scopes, self.project.requested_tools(request)):
                self.requested |= places_read(tool, scope.existing, request.user)

    def _is_requested(self, path: str) -> bool:
        return not self.requested or not self.requested.isdisjoint((path, *paths.parents(path)))

    def _check_places(self) -> None:
        places = self.ownership.places
        for folder in map(paths.parent, SHARED_RECORDS if self.records.travels else ()):
            places.add(folder)
            if (found := self.lookup.folder(folder)).kind == "link":
                raise through_link(found, self.files.root)
        places |= self.outputs.places
        if self.compilation:
            # A place of the user's may lie inside the project too.
            inside, scan = self.files.root.replace(os.sep, "/") + "/", self.compilation.scan
            local = {place.removeprefix(inside) for place in places}
            if problems := list(overlaps(local, scan.source_folders, scan.borrowed)):
                raise SkillcError(*problems)

    def _plan_removals(self, recorded: dict[str, list[Line]]) -> None:
        planned = {file.path for item in self.outputs.files for file in item.files}
        for path in recorded:
            if path in planned or not (lines := whole_files(recorded[path])):
                continue
            with self.plan.reporting(lines):
                is_kept = not self._is_requested(path) or self._is_not_checked_out(lines[0])
                if is_kept or self._is_spared(lines[0]):
                    self.plan.lines += lines
                elif not self._is_source(path) and not is_handed_over(self.project, lines[0]):
                    self.ownership.plan_removal(path, lines)
        for path in planned.intersection(self._on_record(recorded, BLOCK)):
            with self.plan.reporting(recorded[path]):  # a whole file takes the block's place
                plan_block(self.planning, path, [], None)
        sharing.keep_needed_ignore_files(self.plan, self.files, self.records)
        self.lookup.plan_removal([change.path for change in self.plan.changes])

    def _is_not_checked_out(self, line: Line) -> bool:
        """Git has left it off this disk. Raises if that is so of its source alone."""
        _, path, source = line
        repository = self.files.repositories.around("") if self.compilation else None
        if not repository or paths.is_outside(source):
            return False
        if self.lookup.look(path).kind == "missing":
            return self.records.travels and not repository.is_checked_out(path)
        if self.files.probe(source).kind or repository.is_checked_out(source):
            return False
        message = f"{source} is not checked out, and its outputs would be removed"
        advice = "run `git submodule update --init`, or widen the sparse checkout"
        raise SkillcError(error("missing-sources", message, Span(source), advice))

    def _is_source(self, path: str) -> bool:
        """Someone has made a source of what was an output."""
        if not self.compilation:
            return False
        scan = self.compilation.scan
        return path in scan.borrowed or any(paths.is_within(path, f) for f in scan.source_folders)

    @cached_property
    def _absent_source_folders(self) -> list[str]:
        """A package, or the root of a monorepo, need not have one, unless it had before."""
        in_place = {entry.path for entry in self.project.in_place}
        scopes = self.project.scopes if self.compilation else []
        named = (path for scope in scopes for path in scope.source_paths if path not in in_place)
        return [folder for folder in named if not self.files.probe(folder).kind]

    @cached_property
    def _unsound(self) -> set[str]:
        """Names, and files too, since a broken source may not even tell its name."""
        files = {one.span.path for one in self.errors if one.span}
        for scope in self.scopes:
            items = scope.declared_equipment
            files.update(items[key].origin.path for key in items if key in scope.unsound)
        names = files.union(*(scope.unsound for scope in self.scopes))
        if any(name.startswith("hook:") or name.endswith(".skl") for name in names):
            names.add(ALL_HOOKS)
        return names

    def _is_spared(self, line: Line) -> bool:
        """A broken skill keeps its last outputs."""
        _, path, source = line
        for folder in self._absent_source_folders:
            if paths.is_within(source, folder):
                raise missing_sources(folder)
        names = (part.partition(".")[0] for part in path.split("/"))
        return bool(self._unsound) and not self._unsound.isdisjoint((source, *names))

    def _plan_files(self, item: ItemFiles, paragraph: str, known_right: dict[str, int]) -> str:
        """Returns the item's part of the record: `paragraph`, unless some file stays as it is."""
        changes, problems, staying = [], list[Diagnostic](), set[str]()
        for file in item.files:
            if file.path in known_right:
                self.plan.keys[file.path] = known_right[file.path]
            elif not self._is_requested(file.path) or self._would_lose_a_hook(item, file.path):
                staying.add(file.path)
            else:
                try:
                    changes += self.ownership.changes_for(file, item)
                except SkillcError as problem:
                    problems += problem.diagnostics
        if problems:
            self.plan.diagnostics += problems
            staying = {file.path for file in item.files}
        else:
            self.plan.changes += changes
        if not staying:
            return paragraph
        lines: list[str] = []
        for file, line in zip(item.files, paragraph.split("\n"), strict=True):
            recorded = self.records.lines_for(file.path)
            lines += map("\t".join, recorded) if file.path in staying else [line]
        return "\n".join(lines)

    def _would_lose_a_hook(self, item: ItemFiles, path: str) -> bool:
        """One file may hold them all, and a broken one keeps its last outputs."""
        is_unsound = item.source == ALL_HOOKS and ALL_HOOKS in self._unsound
        return is_unsound and self.records.owns(path) and self.lookup.look(path).kind == "file"

    def _on_record(self, recorded: dict[str, list[Line]], kind: str) -> list[str]:
        found = [path for path in recorded if any(line[0] == kind for line in recorded[path])]
        if not self.records.travels:
            return found
        for path in found:
            self.recorded.check(path)
        return [path for path in found if not self.recorded.is_nested(path)]

    def _plan_sections(self, recorded: dict[str, list[Line]]) -> None:
        wanted: dict[str, list[Section]] = {}
        for section in self.outputs.sections:
            wanted.setdefault(section.path, []).append(section)
        # A block carries its own proof, so one is found even where no record names it.
        possible = []
        for scope in self.project.scopes:
            for reads in map(self.existing[scope.folder].reads, scope.tools):
                for local, form in reads.places().items():
                    if self.project.registry.form(form).is_shared:
                        possible.append(paths.join(scope.folder, local))
        sound = {name for scope in self.scopes for name in scope.entries.keys() - scope.unsound}
        for path in dict.fromkeys([*wanted, *self._on_record(recorded, BLOCK), *possible]):
            self.files.probe(path)
            if path in self.plan.digests:  # it is written whole
                continue
            with self.plan.reporting(lines := recorded.get(path, [])):
                if self._is_requested(path):
                    removable = sound if self.errors else None
                    plan_block(self.planning, path, wanted.get(path, []), removable)
                else:
                    self.plan.lines += lines

    def _plan_settings(self, on_record: list[str]) -> None:
        wanted = [*(key.path for key in self.outputs.keys), *(x.path for x in self.outputs.entries)]
        if not wanted and not on_record:
            return
        from skillc.engine.apply.settings_planning import SettingsPlanner

        planner = SettingsPlanner(self.planning, self.outputs, self.existing[""], bool(self.errors))
        for path in dict.fromkeys([*wanted, *on_record]):
            lines = self.records.lines_for(path)
            owned = [(ENTRY, path, source_of(line)) for line in lines if is_owned_entry(line)]
            has_entries = owned or path in planner.entries
            if has_entries and self.records.travels and self.files.ignored([path]):
                self.plan.unshared.add(path)
            with self.plan.reporting(lines):
                if not self._is_requested(path) or any(map(self._is_not_checked_out, owned)):
                    self.plan.lines += lines
                else:
                    planner.plan(path, lambda entry: self._is_spared((ENTRY, "", entry.source)))

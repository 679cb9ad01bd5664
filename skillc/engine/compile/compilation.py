"""A whole project, compiled in memory. Nothing is written here."""

from collections.abc import Callable
from functools import cached_property

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.sites import STORE, Sites
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, SkillcError, UsageError
from skillc.engine.cache.memo import Cache, Memos, Output
from skillc.engine.compile import checking, shared_files
from skillc.engine.compile.existing import ExistingInProject
from skillc.engine.compile.rendering import Renderer
from skillc.engine.compile.scopes import CompiledScope, CompiledSkill
from skillc.engine.project import user
from skillc.engine.project.loading import Project, Scope
from skillc.engine.project.record import Records
from skillc.engine.request import Request
from skillc.engine.scan.declarations import gather
from skillc.engine.scan.exclusions import Exclusions
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source
from skillc.fs.disk import Files
from skillc.ir import Skill
from skillc.resolve.model import Names


class Compilation:
    """Errors in skills end up in `diagnostics`. Those that leave nothing to go on are raised."""

    def __init__(
        self, files: Files, request: Request, records: Records, cache: Cache, postpone: bool = False
    ) -> None:
        """With `postpone`, the checks that can only warn wait for a call of `catch_up`."""
        self.files, self.request, self.records = files, request, records
        self.project = project = Project(files)
        self.diagnostics: list[Diagnostic] = []
        self.postponed: list[Callable[[], None]] = []
        self.memos = Memos(cache.memos)
        self.renderer = Renderer(self, cache.built)
        self.requested = self._requested_tools()
        wanted = project.scopes[:1] if request.user else project.scopes
        roots = {scope.folder: project.source_roots(scope) for scope in wanted}
        self.source_folders = [root.path for found in roots.values() for root in found]
        self.exclusions = Exclusions(files, self.source_folders)
        have_same_rules = files.changed.isdisjoint(self.exclusions.inputs_of_roots())
        have_same_roots = cache.source_folders == self.source_folders
        units = cache.units if have_same_rules and have_same_roots else {}
        self.scanner = Scanner(files, self.exclusions, units, lambda: request.progress("reading"))
        self.scanner.read_ahead([root for found in roots.values() for root in found])
        self.sources: dict[str, Source] = {}
        self.scopes: list[CompiledScope] = []
        self.indexes: dict[str, Output] = {}  # by scope
        self.earlier_indexes = cache.indexes
        for scope in wanted:
            declared = gather(project, scope, roots[scope.folder], self.scanner)
            self.sources |= {source.origin.path: source for source in declared.sources}
            parent = self.scopes[0] if self.scopes else None
            self.scopes.append(CompiledScope(self, scope, declared, *self._sites(scope), parent))
            self.scopes[-1].compile()
        self._finish()
        if not postpone:
            self.catch_up()

    def catch_up(self) -> None:
        while self.postponed:
            self.postponed.pop(0)()

    def _requested_tools(self) -> list[Tool]:
        try:
            return self.project.registry.tools((name, None) for name in self.request.targets)
        except SkillcError as problem:
            raise UsageError(*problem.diagnostics) from None

    def _sites(self, scope: Scope) -> tuple[ExistingInProject, Sites]:
        for_user, registry = self.request.user, self.project.registry
        kind = user.ExistingInHome if for_user else ExistingInProject
        existing = kind(self.files, scope.folder, registry, self.records)
        added = [tool for tool in self.requested if tool not in scope.tools]
        inline = scope.config.index.inline and not for_user
        store = user.store_folder() if for_user else STORE
        return existing, Sites(scope.folder, scope.tools, added, existing, registry, inline, store)

    def _finish(self) -> None:
        root = self.scopes[0]
        root.report([*self.project.diagnostics, *self.scanner.findings.diagnostics()])
        root.report([*self.files.repositories.diagnostics, *checking.shared_by_building(self)])
        everywhere = root.names
        if self.scopes[1:]:
            everywhere = Names({n: s for scope in self.scopes for n, s in scope.own.skills.items()})
        for scope in self.scopes:
            checking.check_configuration(scope, everywhere)
            shared_files.fill_blocks(scope)
            if not self.request.user:
                path = paths.join(scope.folder, INDEX_FILE)
                digest = self.renderer.keep(shared_files.index_file(scope), always=True)
                self.indexes[scope.folder] = Output(path, digest, private=scope.private())
            checking.check_scope(scope)
        if not any(scope.unsound for scope in self.scopes):
            checking.check_links(self.scopes)

    def sources_with_diagnostics(self, scope: CompiledScope) -> list[Source]:
        """A package also answers for the root's skills that only it brings in."""
        sources = [*scope.own.sources, *(scope.parent.own.sources if scope.parent else ())]
        return [source for source in sources if source.diagnostics]

    def whole(self, outline: Skill) -> Skill:
        """A skill with its text, as its author wrote it."""
        source = self.sources.get(outline.origin.path)
        return self.scanner.reader.whole(outline, source) if source else outline

    def release(self, outline: Skill) -> None:
        """Its text is done with, unless a package may yet render it in its own way."""
        if (
            len(self.project.scopes) == 1
            or self.scopes[0].declared.get(outline.name) is not outline
        ):
            self.scanner.reader.release(outline)

    @cached_property
    def borrowed(self) -> set[str]:
        return {path for source in self.sources.values() for path in source.borrowed}

    @cached_property
    def _inputs(self) -> dict[str, list[str]]:
        units = self.scanner.units.values()
        return {source.origin.path: unit.inputs for unit in units for source in unit.sources}

    def changed_inputs_of(self, skill: Skill) -> list[str]:
        changed = [
            path for path in self._inputs.get(skill.origin.path, ()) if path in self.files.changed
        ]
        files = [
            path
            for path in changed
            if not any(paths.parent(other) == path for other in changed[:20])
        ]
        return files[:3] or [skill.origin.path]

    @cached_property
    def _outputs(self) -> dict[str, tuple[CompiledScope, CompiledSkill | None, Output]]:
        found: dict[str, tuple[CompiledScope, CompiledSkill | None, Output]] = {}
        for scope in self.scopes:
            for entry in scope.entries.values():
                found |= {output.path: (scope, entry, output) for output in entry.built.outputs}
            if index := self.indexes.get(scope.folder):
                found[index.path] = scope, None, index
        return found

    def content_at(self, path: str) -> bytes | None:
        """What a build would write to a path."""
        if path not in self._outputs:
            return None
        scope, entry, output = self._outputs[path]
        if output.asset:
            return self.files.read_bytes(output.asset)
        return self.renderer.content(scope, entry, output)

    def scope_at(self, folder: str) -> CompiledScope:
        """The package that a folder of the project lies in, or else the root."""
        return max(
            (s for s in self.scopes if paths.is_within(folder, s.folder)),
            key=lambda s: len(s.folder),
            default=self.scopes[0],
        )

    def cache(self) -> Cache:
        return Cache(
            self.source_folders,
            self.scanner.units,
            self.renderer.kept,
            self.memos.used,
            (*self.indexes.values(),),
        )

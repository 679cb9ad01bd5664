"""The scan stage, for a whole project."""

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from skillc import paths
from skillc.diagnostics import Diagnostic
from skillc.engine.cache.memo import Memo
from skillc.engine.project import Project, Records, Scope
from skillc.engine.request import Request
from skillc.engine.scan.declarations import Declarations, declarations_in
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source, SourceReader
from skillc.ir import Outline, Skill, Texts

if TYPE_CHECKING:
    from skillc.engine.scan.originals import Originals


class Scan(Struct, dict=True):
    source_folders: list[str]  # but for those in place
    declarations: dict[str, Declarations]  # by the folder of the root or a package
    ignored_folders: dict[str, str]  # source folders that git ignores whole, with the rule
    diagnostics: list[Diagnostic]
    reader: SourceReader
    originals: "Originals | None" = None  # None without sources in place

    @cached_property
    def sources(self) -> dict[str, Source]:
        declarations = self.declarations.values()
        return {source.origin.path: source for one in declarations for source in one.sources}

    @cached_property
    def borrowed(self) -> set[str]:
        """The files that links and includes bring in from outside a skill's folder."""
        sources = (source for source in self.sources.values() if not source.origin.in_place)
        return {path for source in sources for path in source.borrowed}

    def confined_to(self, outline: Outline, for_limit: bool) -> Texts | None:
        """The tools that have a source in place which no copy can do justice to. With `for_limit`,
        that includes one which limits its model. None for any other skill."""
        source = self.sources.get(outline.origin.path)
        if self.originals and source and (source.obstacle or (for_limit and source.limit)):
            return self.originals.holders[source.origin.path].names
        return None

    def whole(self, outline: Outline) -> Skill:
        """A skill with its text, as its author wrote it."""
        if source := self.sources.get(outline.origin.path):
            reader = (
                self.originals.reader if self.originals and source.origin.in_place else self.reader
            )
            return reader.whole(outline, source)
        assert isinstance(outline, Skill)  # one of the configuration's, which is never cut
        return outline


def scan(project: Project, request: Request, records: Records, memo: Memo) -> Scan:
    scopes = project.scopes[:1] if request.user else project.scopes
    folders = [project.source_folders(scope) for scope in scopes]
    all_folders = [folder for group in folders for folder in group]
    scanner = Scanner(project.files, all_folders, memo, lambda: request.progress("reading"))
    sources = scanner.scan([list(map(SourceRoot, group)) for group in folders])
    declarations = {}
    for scope, found in zip(scopes, sources, strict=True):
        declarations[scope.folder] = own = declarations_in(
            _for_targets(found, scope, project), scope.groups, scope.equipment
        )
        if scope.config.libraries:
            from skillc.engine.scan.libraries import pinned_libraries, with_libraries

            declarations[scope.folder] = with_libraries(
                own, pinned_libraries(scope.config, scanner)
            )
    originals = None
    if project.in_place:
        from skillc.engine.scan.originals import scan_originals

        taken = {folder: set(declared.skills) for folder, declared in declarations.items()}
        originals = scan_originals(project, request, records, memo, taken)
        for folder in originals.sources.keys() & declarations.keys():
            declarations[folder] = declarations[folder].with_sources(originals.sources[folder])
    diagnostics = [*scanner.report.diagnostics(), *project.files.repositories.diagnostics]
    ignored = scanner.exclusions.ignored_roots
    if originals and any(entry.place.is_equipment for entry in project.in_place):
        from skillc.engine.scan.equipment_in_place import EquipmentInPlace

        equipment = EquipmentInPlace(originals.files, request, declarations)
        declarations = equipment.declarations
        diagnostics += equipment.diagnostics
    if originals:
        diagnostics += originals.diagnostics
        ignored |= originals.ignored_folders
    return Scan(all_folders, declarations, ignored, diagnostics, scanner.reader, originals)


def _for_targets(sources: list[Source], scope: Scope, project: Project) -> list[Source]:
    for entry, path in zip(scope.config.sources, scope.source_paths, strict=True):
        if entry.targets:
            folder = project.files.probe(path).real
            sources = [
                one.for_targets(entry.targets if paths.is_within(one.origin.path, folder) else ())
                for one in sources
            ]
    return sources

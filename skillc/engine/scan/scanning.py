"""The scan stage, for a whole project."""

from functools import cached_property

from msgspec import Struct

from skillc.diagnostics import Diagnostic
from skillc.engine.cache.memo import Memo
from skillc.engine.project import Project
from skillc.engine.request import Request
from skillc.engine.scan.declarations import Declarations, declarations_in
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source, SourceReader
from skillc.ir import Outline, Skill


class Scan(Struct, dict=True):
    source_folders: list[str]
    declarations: dict[str, Declarations]  # by the folder of the root or a package
    ignored_folders: dict[str, str]  # source folders that git ignores whole, with the rule
    diagnostics: list[Diagnostic]
    reader: SourceReader

    @cached_property
    def sources(self) -> dict[str, Source]:
        declarations = self.declarations.values()
        return {source.origin.path: source for one in declarations for source in one.sources}

    @cached_property
    def borrowed(self) -> set[str]:
        """The files that links and includes bring in from outside a skill's folder."""
        return {path for source in self.sources.values() for path in source.borrowed}

    def whole(self, outline: Outline) -> Skill:
        """A skill with its text, as its author wrote it."""
        if source := self.sources.get(outline.origin.path):
            return self.reader.whole(outline, source)
        assert isinstance(outline, Skill)  # one of the configuration's, which is never cut
        return outline


def scan(project: Project, request: Request, memo: Memo) -> Scan:
    scopes = project.scopes[:1] if request.user else project.scopes
    folders = [project.source_folders(scope) for scope in scopes]
    all_folders = [folder for group in folders for folder in group]
    scanner = Scanner(project.files, all_folders, memo, lambda: request.progress("reading"))
    sources = scanner.scan([list(map(SourceRoot, group)) for group in folders])
    declarations = {}
    for scope, found in zip(scopes, sources, strict=True):
        declarations[scope.folder] = own = declarations_in(found, scope.groups)
        if scope.config.libraries:
            from skillc.engine.scan.libraries import pinned_libraries, with_libraries

            declarations[scope.folder] = with_libraries(
                own, pinned_libraries(scope.config, scanner)
            )
    diagnostics = [*scanner.report.diagnostics(), *project.files.repositories.diagnostics]
    ignored = scanner.exclusions.ignored_roots
    return Scan(all_folders, declarations, ignored, diagnostics, scanner.reader)

"""A first `skillc.yaml` that takes a repository's files in place, and what a build would add."""

from typing import NamedTuple

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.authoring.survey import Survey, Unmanaged
from skillc.config import SourcePath
from skillc.diagnostics import Diagnostic
from skillc.edit import Bare
from skillc.edit.yaml_writer import Style, items, on_one_line
from skillc.engine.apply import Plan
from skillc.engine.arrivals import shared_tree
from skillc.engine.compile import Compilation
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.view.comparing import Comparison, compare
from skillc.view.tree import NativeTree

# More always-on text than this, in tokens, is given to other tools only if a person says so.
_MOST_ALWAYS_ON = 10_000
_SAFE_BARE = lazy.pattern(r"\.?[A-Za-z][\w-]*[./][\w./-]+")


def config_text(
    targets: list[str], sources: list[SourcePath], packages: list[str], has_index: bool
) -> bytes:
    lines = ["# The tools to build for. `skillc targets --all` lists them all."]
    lines.append(f"targets: {on_one_line(targets)}")
    if sources:
        lines += ["", "# The tools' own files stay as they are. A build adds what the others lack."]
        lines += ["sources:", f"  - {DEFAULT_SOURCES} # for new skills"]
        lines += map(_entry, sources)
    if packages:
        lines += ["", f"# Each of these folders may have a {DEFAULT_SOURCES}/ of its own."]
        lines.append(f"packages: {on_one_line(packages)}")
    if not has_index:
        lines += ["", "index: false # none of these tools reads the index file"]
    return "\n".join([*lines, ""]).encode()


def _entry(source: SourcePath) -> str:
    path = Bare(source.path) if _SAFE_BARE.fullmatch(source.path) else source.path
    keys = {"targets": source.targets, "except": source.skipped}
    keys = {key: value for key, value in keys.items() if value}
    return items([{"path": path, **keys} if keys else path], "  ", Style())


class Rehearsed(NamedTuple):
    compilation: Compilation
    plan: Plan


class Adoption:
    """Narrows the surveyed sources until their first build would succeed, and be welcome."""

    def __init__(self, workspace: Workspace, overlay: Overlay, survey: Survey) -> None:
        self.workspace, self.overlay, self.survey = workspace, overlay, survey
        self.sources, self.unmanaged = list(survey.sources), list(survey.unmanaged)
        self._latest: Rehearsed | None = None
        self._rehearsed_files: dict[str, bytes] = {}

    def rehearsed(self) -> Rehearsed:
        """The first build, with the overlay as it is now."""
        if not self._latest or self._rehearsed_files != self.overlay.written:
            compilation = self.workspace.rehearse(self.overlay)
            self._latest = Rehearsed(compilation, self.workspace.plan(compilation))
            self._rehearsed_files = dict(self.overlay.written)
        return self._latest

    def write_config(self, targets: list[str], packages: list[str], has_index: bool) -> None:
        for generator in self.survey.generators:
            reason = "the tools' files are generated from it; `skillc import` takes its place"
            self.unmanaged.append(Unmanaged(generator, reason))
            self.sources = list(map(self._for_its_own_tool, self.sources))
        while True:
            self.overlay.write(CONFIG_FILE, config_text(targets, self.sources, packages, has_index))
            before = list(self.sources)
            if self.sources:
                self._narrow(*self.rehearsed())
            if self.sources == before:
                return

    def _for_its_own_tool(self, source: SourcePath) -> SourcePath:
        owner = self.survey.owners.get(source.path)
        return replace(source, targets=(owner,)) if owner else source

    def _narrow(self, compilation: Compilation, plan: Plan) -> None:
        problems = [*compilation.errors, *plan.diagnostics]
        blamed = _blamed(compilation, problems)
        for number, source in enumerate(self.sources):
            real = self.overlay.probe(source.path).real
            costly = _always_on_tokens(compilation, real)
            if costly > _MOST_ALWAYS_ON and not source.targets:
                source = self._for_its_own_tool(source)
                reason = f"other tools would be sent {costly:,} tokens more with every request"
                self.unmanaged.append(Unmanaged(source.path, f"{reason}; see its `targets`"))
            for path, problem in blamed.items():
                if paths.is_within(path, real) and path not in source.skipped:
                    source = replace(source, skipped=(*source.skipped, path))
                    self.unmanaged.append(Unmanaged(path, problem.message))
            self.sources[number] = source


def _always_on_tokens(compilation: Compilation, folder: str) -> int:
    """Of the rules in a folder that some tool would be given."""
    tokens = 0
    for scope in compilation.scopes:
        for entry in scope.entries.values():
            is_given = entry.skill.activation == "always" and entry.context.site.places
            if is_given and paths.is_within(entry.skill.origin.path, folder):
                tokens += entry.built.tokens
    return tokens


def _blamed(compilation: Compilation, problems: list[Diagnostic]) -> dict[str, Diagnostic]:
    """By the folder or file of a source in place: an error that it causes."""
    owners: dict[str, str] = {}
    for source in compilation.scan.sources.values():
        if source.origin.in_place:
            home = source.origin.folder or source.origin.path
            owners[home] = owners[source.origin.path] = home
    for item in compilation.outputs.files:
        if item.source in owners:
            owners |= {file.path: owners[item.source] for file in item.files}
    blamed: dict[str, Diagnostic] = {}
    for one in problems:
        if one.severity == "error" and one.span and (path := paths.nearest(one.span.path, owners)):
            blamed.setdefault(owners[path], one)
    return blamed


def gains(compilation: Compilation, built: Files) -> list[Comparison]:
    """For each target: the files as they lie, against what a build would leave."""
    registry, tools = compilation.project.registry, compilation.scopes[0].sites.tools
    now = NativeTree(compilation.files, registry, tools, shared_only=True)
    comparisons = compare(now, NativeTree(built, registry, tools, shared_only=True))
    if not any(scope.equipment for scope in compilation.scopes):
        return comparisons
    from skillc.view.whole_comparisons import with_equipment

    return with_equipment(comparisons, compilation.files, shared_tree(compilation))

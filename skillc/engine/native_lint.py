"""What `check` says of the tools' own files that people wrote, sources or not."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.credentials import tokens_in
from skillc.diagnostics import Diagnostic, note
from skillc.engine.compile import Compilation, broken_link
from skillc.engine.project import AuthoredFiles
from skillc.engine.scan import UNWRITABLE, unusable_name
from skillc.engine.shipped import shipped_in, shipped_skills
from skillc.frontends.native_dialects import imports
from skillc.resolve.links import LinkTargets
from skillc.text import count
from skillc.view import findings
from skillc.view.equipment.signs import may_have_equipment
from skillc.view.items import SET_ASIDE, ItemReader
from skillc.view.loading import views_of
from skillc.view.model import Unread, View
from skillc.view.places import sample_folder
from skillc.view.tree import LOWER_CASE, NativeTree


def native_findings(compilation: Compilation) -> list[Diagnostic]:
    """What a build would mend is not reported, nor is anything that it writes."""
    silenced = compilation.scopes[0].config.silence
    outputs = {file.path for item in compilation.outputs.files for file in item.files}
    found = []
    for one in _all_findings(compilation):
        path = one.span.path if one.span else ""
        is_for_people = one.code == "never-loads" and paths.base(path).lower() == "readme.md"
        if one.code not in silenced and path not in outputs and not is_for_people:
            found.append(_readable(_without_secrets(_noted_if_awaited(compilation, one))))
    return found


def _noted_if_awaited(compilation: Compilation, found: Diagnostic) -> Diagnostic:
    """A link into a package leads somewhere once that is installed."""
    if found.code != "never-loads" or not found.span:
        return found
    kind, real = compilation.files.probe(found.span.path)
    if kind or set(real.split("/")).isdisjoint(imports().package_folders):
        return found
    members = tuple(replace(one, severity="note") for one in found.members)
    return replace(found, severity="note", help="install the project's packages", members=members)


def _all_findings(compilation: Compilation) -> Iterator[Diagnostic]:
    registry = compilation.project.registry
    tools = {tool.name: tool for scope in compilation.scopes for tool in scope.sites.tools}.values()
    authored = AuthoredFiles(compilation.project, compilation.records)
    everywhere = NativeTree(authored, registry, tools).folders
    folders = [folder for folder in everywhere if not sample_folder(folder)]
    yield from map(unusable_name, filter(UNWRITABLE.search, folders))
    tree = NativeTree(authored, registry, tools, folders, shared_only=True)
    views = views_of(tree)
    yield from findings.drifted_copies(tree, views)
    yield from _links_of_copies(compilation)
    found, lacked_equipment = _of_equipment(compilation, authored, list(tools), folders)
    yield from found
    if compilation.request.as_it_lies:
        yield from findings.lacking(views, lacked_equipment)
        yield from map(unusable_name, filter(UNWRITABLE.search, shipped_skills(tree)))
        yield from _of_shipped(compilation, authored, list(tools))
    elif compilation.scan.originals:
        copies = [item for item in compilation.outputs.files if item.is_of_original]
        views = views_of(NativeTree(compilation.tree(copies), registry, tools, folders, True))
    yield from findings.unread_files(views)
    yield from findings.loaded_twice(views)
    yield from findings.cut_instructions(views)
    if not compilation.request.as_it_lies:
        yield from _unchecked(compilation, tree)


def _links_of_copies(compilation: Compilation) -> Iterator[Diagnostic]:
    """A hand-made copy is not compiled, but its own tool follows its links."""
    originals = compilation.scan.originals
    for folder, copy in originals.copies if originals else ():
        scope = next((one for one in compilation.scopes if one.folder == folder), None)
        targets = (
            LinkTargets(scope.declared, set(scope.selected)) if scope else LinkTargets({}, set())
        )
        for link in copy.links:
            if not targets.find(link) and "broken-link" not in copy.silence:
                yield broken_link(copy, link)


def _unchecked(compilation: Compilation, tree: NativeTree) -> Iterator[Diagnostic]:
    """They were checked until there was a project, so silence would pass for approval."""
    listed = [path for scope in compilation.project.scopes for path in scope.source_paths]
    folders = []
    for folder, reals in shipped_skills(tree).items():
        is_listed = any(paths.is_within(folder, path) for path in listed)
        if folder and not is_listed and reals.isdisjoint(compilation.scan.sources):
            folders.append(folder)
    if folders:
        others = f" and {count(len(folders) - 1, 'other folder')}" if folders[1:] else ""
        message = f"the skills in {folders[0]}/{others} are not checked: `sources` lacks them"
        yield note("left-out", message, None, "once it has them, your own tools get copies too")


def _of_shipped(
    compilation: Compilation, authored: AuthoredFiles, tools: list[Tool]
) -> Iterator[Diagnostic]:
    """What a tool would not load once it is installed, and so wherever it lies now."""
    plain = [entry for entry in compilation.project.in_place if entry.is_shipped]
    tree = NativeTree(authored, compilation.project.registry, tools, [""], shared_only=True)
    places = [replace(entry.place, path=entry.path) for entry in plain]
    held = [(place, shipped_in(tree, place.path)) for place in places]
    views = {}
    for tool in tools:
        reader, unread = ItemReader(tree, tool), list[Unread]()
        for place, found in held:
            unread += [one for one in found.unread if one.reason == LOWER_CASE]
            for file in found.files:
                # Installers take skills out of the folders that group them.
                own_flaws = tuple(flaw for flaw in file.flaws if flaw in SET_ASIDE)
                one = reader.read(replace(file, flaws=own_flaws), "", place)
                if isinstance(one, Unread):
                    unread.append(one)
        views[tool.name] = View(tool, [], unread)
    yield from findings.unread_files(views)


def _of_equipment(
    compilation: Compilation, authored: AuthoredFiles, tools: list[Tool], folders: list[str]
) -> tuple[list[Diagnostic], dict[str, list[str]]]:
    """With the findings, what each tool lacks, in words."""
    if not may_have_equipment(authored, folders):
        return [], {}
    from skillc.view.equipment.findings import drifted_copies, lacked, never_loaded
    from skillc.view.equipment.loading import EquipmentTree

    tree = EquipmentTree(authored, folders, shared_only=True)
    views = [tree.view(tool) for tool in tools]
    said = {one.span for one in compilation.scan.diagnostics}
    unloaded = [one for one in never_loaded(views) if one.span not in said]
    return [*drifted_copies(views), *unloaded], lacked(views)


def _without_secrets(found: Diagnostic) -> Diagnostic:
    """Its notes quote lines."""
    notes = tuple(line for line in found.notes if not tokens_in(line))
    return replace(found, notes=notes)


def _readable(found: Diagnostic) -> Diagnostic:
    """It may name a file whose name is not UTF-8."""
    return replace(
        found,
        message=paths.readable(found.message),
        span=found.span and replace(found.span, path=paths.readable(found.span.path)),
        help=paths.readable(found.help),
        notes=tuple(map(paths.readable, found.notes)),
        members=tuple(map(_readable, found.members)),
    )

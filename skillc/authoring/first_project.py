"""Starting a project. It replaces no file, and writes none that nobody would read."""

import os
from typing import Any, NamedTuple

from skillc import limits, paths, resources
from skillc.authoring.adoption import Adoption, gains
from skillc.authoring.schema import add_schemas
from skillc.authoring.start import STARTERS, named_tools, sources_folder
from skillc.authoring.survey import Survey, Unmanaged
from skillc.authoring.workspaces import workspace_globs
from skillc.backends.registry import Registry
from skillc.config import DEFAULT_TARGETS, Config
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.apply import Plan
from skillc.engine.compile import Compilation
from skillc.engine.project import AuthoredFiles, Project, matching_folders
from skillc.engine.root import is_project
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.frontends.sources import is_data
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.ir import SKILL_FILE
from skillc.view.wording import summary

FIRST_SKILL = "edit-skills"
_SHIPPED = (
    "these skills may be what you ship, so no tool here gets a copy;"
    " to check, pack and build them, add the folder to `sources`"
)
_SHIPPED_WHOLE = "the whole repository is this skill; to build it, move it to a folder of its own"


class NewProject(NamedTuple):
    detected: list[str]
    written: list[str]
    targets: list[str]
    sources: list[str]  # those in place
    packages: list[str]
    unmanaged: list[Unmanaged]
    diagnostics: list[Diagnostic]
    # Of the first build:
    gains: dict[str, list[str]] = {}  # by a tool's title, in words
    outputs: list[str] = []
    lines: int = 0  # that they add to the repository
    ignored: list[str] = []  # the places among them that git ignores

    def facts(self) -> dict[str, Any]:
        """As JSON has them, without the diagnostics."""
        facts = self._asdict() | {"unmanaged": [one._asdict() for one in self.unmanaged]}
        del facts["diagnostics"]
        return facts


def start_project(root: str, chosen: list[str], dry_run: bool = False) -> NewProject:
    """A project that was built without a configuration keeps the default targets."""
    workspace, overlay, registry = Workspace(root), Overlay(Disk(root)), Registry({})
    chosen = [tool.name for tool in named_tools(registry, chosen)]
    survey = Survey(AuthoredFiles(Project(overlay.base), workspace.records()), registry)
    detected = survey.tools
    adoption, found = Adoption(workspace, overlay, survey), list[Diagnostic]()
    is_new = not any(os.path.lexists(overlay.full(name)) for name in (CONFIG_FILE, "skillc.yml"))
    if not survey.sources and is_new and not overlay.probe(DEFAULT_SOURCES).kind:
        _add_first_skill(overlay, DEFAULT_SOURCES, survey)
    if is_new:
        defaults = DEFAULT_TARGETS if is_project(root) or not detected else ()
        targets = chosen or sorted({*defaults, *detected})
        reads_index = any(tool.project.index for tool in named_tools(registry, targets))
        has_index = reads_index or is_project(root)  # someone's own agent may read it by now
        adoption.write_config(targets, _packages(overlay, survey, found), has_index)
    project = Project(overlay)
    if not project.in_place and not overlay.probe(sources := sources_folder(project, "")).kind:
        _add_first_skill(overlay, sources, survey)
    in_place = [entry.path for entry in project.in_place]
    for source in () if is_new else survey.sources:
        if source.path not in in_place:
            adoption.unmanaged.append(Unmanaged(source.path, "it is not among `sources`"))
    scope = project.scopes[0]
    for source in survey.shipped:
        if source.path == ".":
            adoption.unmanaged.append(Unmanaged(SKILL_FILE, _SHIPPED_WHOLE))
        elif not any(paths.is_within(source.path, path) for path in scope.source_paths):
            adoption.unmanaged.append(Unmanaged(source.path, _SHIPPED))
    targets, packages = [tool.name for tool in scope.tools], list(scope.config.packages)
    started = NewProject(detected, [], targets, in_place, packages, adoption.unmanaged, found)
    try:
        compilation, plan = adoption.rehearsed()
    except SkillcError:  # a build says what is wrong
        pass
    else:
        started = _with_outlook(started, compilation, plan)
        origins = [source.origin for source in compilation.scan.sources.values()]
        if any(is_data(origin.path) and not origin.in_place for origin in origins):
            add_schemas(overlay)
    if not dry_run:
        workspace.commit(overlay)
    return started._replace(written=list(overlay.written))


def _add_first_skill(overlay: Overlay, sources: str, survey: Survey) -> None:
    """Git keeps no empty folder. Beside a generator's or shipped skills, it gets no example."""
    if survey.generators or survey.shipped:
        overlay.write(f"{sources}/.gitkeep", b"")
    else:
        overlay.write(f"{sources}/{FIRST_SKILL}/{SKILL_FILE}", first_skill_text(sources).encode())


def first_skill_text(sources: str) -> str:
    return resources.read(f"{STARTERS}/{FIRST_SKILL}.md").replace(DEFAULT_SOURCES, sources)


def _packages(files: Files, survey: Survey, found: list[Diagnostic]) -> list[str]:
    """Of a workspace's globs, those that have a bearing on a folder with skills."""

    def has_skills(folder: str) -> bool:
        signs = (f"{folder}/{name}" for name in (DEFAULT_SOURCES, CONFIG_FILE))
        return folder in survey.folders or any(files.probe(sign).kind for sign in signs)

    globs: list[str] = []
    for glob in workspace_globs(files, found):
        members = matching_folders(files, Config(packages=(glob.removeprefix("!"),)), [])
        if any(map(has_skills, members)) and (globs or not glob.startswith("!")):
            globs.append(glob)
    return globs


def _lines(files: Files, path: str) -> int:
    data = files.read(path, limits.SOURCE_BYTES) if files.probe(path).kind == "file" else None
    return 0 if not data or b"\0" in data else data.count(b"\n")


def _with_outlook(started: NewProject, compilation: Compilation, plan: Plan) -> NewProject:
    changes = [change for change in plan.changes if change.action != "remove"]
    outputs = list(dict.fromkeys(change.path for change in changes))
    ignored = compilation.files.ignored(outputs)
    above = paths.folders_above(ignored)
    places = sorted(place for place in compilation.outputs.places if place in above)
    tree = compilation.tree()
    shared = (path for path in outputs if path not in ignored)
    lines = sum(_lines(tree, path) - _lines(compilation.files, path) for path in shared)
    words = {one.after.tool.title: summary(one) for one in gains(compilation, tree)}
    return started._replace(gains=words, outputs=outputs, lines=lines, ignored=places)

"""Starting a project, and starting a skill. Neither ever replaces a file."""

import os
from typing import NamedTuple

from msgspec.structs import replace

from skillc import paths, resources
from skillc.authoring.forms import MAIN_FILES, Form, source_text
from skillc.authoring.schema import editor_hint, schema_files
from skillc.authoring.workspaces import MANIFESTS, workspace_globs
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.config import DEFAULT_TARGETS, Config
from skillc.diagnostics import Diagnostic, SkillcError, Span, UsageError, error
from skillc.edit.yaml_writer import on_one_line
from skillc.engine.project import Project, matching_folders, missing_sources, nested_repository
from skillc.engine.root import find_root, is_project
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.frontends.sources import parse_source
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.ir import SKILL_FILE, Origin
from skillc.names import has_ascii_form, is_reserved_on_windows, slug
from skillc.text import one_line

_STARTERS = "targets/starters"
_FIRST_SKILL = "edit-skills"


class NewProject(NamedTuple):
    written: list[str]
    targets: list[str]
    packages: list[str]
    diagnostics: list[Diagnostic]


def project_at(directory: str) -> tuple[str, str]:
    """The project's root, or the folder itself if there is none; and the folder's relative path."""
    folder = os.path.realpath(directory)
    try:
        root = find_root(folder)
    except SkillcError:
        if not os.path.isdir(folder):
            raise
        root = folder
    return root, paths.normal("", os.path.relpath(folder, root).replace(os.sep, "/"))


def package_folders(project: Project) -> list[str]:
    """The root, and each folder that `packages` names, whether or not it has sources yet."""
    files, config = project.files, project.scopes[0].config
    named = [folder for folder in matching_folders(files, config, []) if folder]
    # `**` matches a package's subfolders too.
    if any("**" in glob and not glob.startswith("!") for glob in config.packages):
        signs = (DEFAULT_SOURCES, CONFIG_FILE, *MANIFESTS)
        named = [f for f in named if any(files.probe(f"{f}/{sign}").kind for sign in signs)]
    return ["", *(folder for folder in named if not nested_repository(files, f"{folder}/."))]


def folder_around(here: str, folders: list[str]) -> str:
    return max((folder for folder in folders if paths.is_within(here, folder)), key=len)


def sources_folder(project: Project, folder: str) -> str:
    """Where the new skills of the root or a package go."""
    config = next((scope.config for scope in project.scopes if scope.folder == folder), Config())
    if not config.sources:
        message, advice = "`sources` names no folder to write to", f"add `{DEFAULT_SOURCES}`"
        raise SkillcError(error("bad-config", message, config.origin.span("sources"), advice))
    path = paths.normal(folder, config.sources[0].replace("\\", "/"))
    if paths.is_outside(real := project.files.probe(path).real):
        message = f"{path} leads out of the project"
        raise SkillcError(error("unsafe-path", message, Span(path), "keep it inside the project"))
    if not os.path.isdir(project.files.full(real)):
        # With a new folder in its place, the next build would remove all that the old one gave.
        records = Workspace(project.files.root).records().by_path.values()
        if any(paths.is_within(line[2], real) for lines in records for line in lines):
            raise missing_sources(path)
    return real


def named_tools(registry: Registry, names: list[str]) -> list[Tool]:
    """For names from the command line, where an unknown one is wrong usage."""
    try:
        return registry.tools((name, None) for name in names)
    except SkillcError as problem:
        raise UsageError(*problem.diagnostics) from None


def start_project(root: str, chosen: list[str], detected: list[str]) -> NewProject:
    """A project that was built without a configuration keeps the default targets."""
    overlay, found = Overlay(Disk(root)), list[Diagnostic]()
    chosen = [tool.name for tool in named_tools(Registry({}), chosen)]
    for path, data in schema_files().items():
        if not os.path.lexists(overlay.full(path)):
            overlay.write(path, data)
    if not any(os.path.lexists(overlay.full(name)) for name in (CONFIG_FILE, "skillc.yml")):
        defaults = DEFAULT_TARGETS if is_project(root) or not detected else ()
        targets = chosen or sorted({*defaults, *detected})
        overlay.write(CONFIG_FILE, _config(overlay, targets, workspace_globs(overlay, found)))
    project = Project(overlay)
    scope, sources = project.scopes[0], sources_folder(project, "")
    if not overlay.probe(sources).kind:  # git keeps no empty folder
        text = resources.read(f"{_STARTERS}/{_FIRST_SKILL}.md").replace(DEFAULT_SOURCES, sources)
        overlay.write(f"{sources}/{_FIRST_SKILL}/{SKILL_FILE}", text.encode())
    Workspace(root).commit(overlay)
    tools = [tool.name for tool in scope.tools]
    return NewProject(list(overlay.written), tools, list(scope.config.packages), found)


def _config(overlay: Overlay, targets: list[str], packages: list[str]) -> bytes:
    text = editor_hint("config", CONFIG_FILE, overlay)
    text += "# The tools to build for. `skillc targets` lists them all.\n"
    text += f"targets: {on_one_line(targets)}\n"
    if packages:
        text += f"\n# Each of these folders may have a {DEFAULT_SOURCES}/ of its own.\n"
        text += f"packages: {on_one_line(packages)}\n"
    return text.encode()


def new_skill(root: str, here: str, typed: str, form: Form, description: str) -> tuple[str, str]:
    """Creates a skill in the package around `here`, or the root. Returns its name and file."""
    name = slug(typed)
    if not has_ascii_form(typed) or is_reserved_on_windows(name):
        message, advice = f"`{typed}` cannot name a folder for every tool", "use `a-z`, `0-9`, `-`"
        raise UsageError(error("bad-name", message, None, advice))
    overlay = Overlay(Disk(root))
    project = Project(overlay)
    folder = folder_around(here, package_folders(project))
    sources = sources_folder(project, folder)
    overlay.make_folder(sources)
    scope = Workspace(root).rehearse(overlay).scope_at(folder)
    home = f"{sources}/{name}"
    existing = scope.own.skills.get(name) if scope.folder == folder else None
    if existing or os.path.lexists(overlay.full(home)):
        span = existing.origin.span() if existing else Span(home)
        message = f"`{name}` exists already"
        raise SkillcError(error("duplicate-name", message, span, "edit it, or choose another name"))
    starter = f"{_STARTERS}/new.{'md' if form == 'md' else 'yaml'}"
    [skill], _ = parse_source(Origin(starter), resources.read)
    words = name.replace("-", " ")
    skill = replace(
        skill,
        name=name,
        description=one_line(description) or skill.description.replace("TOPIC", words),
        title=skill.title.replace("TOPIC", words.capitalize()),
        instructions=skill.instructions.replace("TOPIC", words.capitalize()),
    )
    path = f"{home}/{MAIN_FILES[form]}"
    overlay.write(path, source_text(skill, path, overlay).encode(errors="replace"))
    Workspace(root).commit(overlay)
    return name, path

"""Where new sources go, and starting a skill. That never replaces a file."""

import os

from msgspec.structs import replace

from skillc import paths, resources
from skillc.authoring.forms import MAIN_FILES, Form, source_text
from skillc.authoring.schema import add_schemas
from skillc.authoring.workspaces import MANIFESTS
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.config import Config
from skillc.diagnostics import SkillcError, Span, UsageError, error
from skillc.engine.project import (
    Project,
    Scope,
    matching_folders,
    missing_sources,
    nested_repository,
)
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.frontends.nodes import scalar
from skillc.frontends.sources import parse_source
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.ir import Origin, Skill
from skillc.names import is_reserved_on_windows, slug, spelled
from skillc.text import one_line

STARTERS = "targets/starters"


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


def sources_folder(project: Project, folder: str) -> str:
    """Where the new skills of the root or a package go."""
    scope = next((one for one in project.scopes if one.folder == folder and one.is_package), None)
    scope = scope or Scope(folder, Config(), [], [])
    in_place = {entry.path for entry in project.in_place}
    path = next((path for path in scope.source_paths if path not in in_place), None)
    if path is None:
        message, advice = "`sources` names no folder to write to", f"add `{DEFAULT_SOURCES}`"
        raise SkillcError(error("bad-config", message, scope.config.origin.span("sources"), advice))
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
        return registry.named(names)
    except SkillcError as problem:
        raise UsageError(*problem.diagnostics) from None


def new_skill(root: str, here: str, typed: str, form: Form, description: str) -> tuple[str, str]:
    """Creates a skill, or for `agent:NAME` a subagent, in the package around `here` or the root.
    Returns its name and file."""
    is_agent, typed = typed.startswith("agent:"), typed.removeprefix("agent:")
    if typed.startswith(("mcp:", "hook:")) or (is_agent and form != "md"):
        message = "`new` writes skills, and subagents in Markdown"
        raise UsageError(error("usage", message, None, "servers and hooks go in skillc.yaml"))
    name, spelling = slug(typed), spelled(typed)
    if not name or is_reserved_on_windows(name):
        message, advice = f"`{typed}` cannot name a folder for every tool", "choose another"
        raise UsageError(error("bad-name", message, None, advice))
    overlay = Overlay(Disk(root))
    project = Project(overlay)
    folder = paths.nearest(here, package_folders(project))
    sources = sources_folder(project, folder)
    overlay.make_folder(sources)
    scope = Workspace(root).rehearse(overlay).scope_at(folder)
    home = f"{sources}/{spelling}.agent.md" if is_agent else f"{sources}/{spelling}"
    key = f"agent:{name}" if is_agent else name
    existing = scope.own.outlines().get(key) if scope.folder == folder else None
    if existing or os.path.lexists(overlay.full(home)):
        span = existing.origin.span() if existing else Span(home)
        message = f"`{key}` exists already"
        raise SkillcError(error("duplicate-name", message, span, "edit it, or choose another name"))
    words, description = spelling.replace("-", " "), one_line(description)
    if is_agent:
        said = description or f"Takes on {words} tasks. Say here when to hand it one."
        starter = resources.read(f"{STARTERS}/new.agent.md")
        path, text = home, starter.replace("DESCRIPTION", scalar(said))
    else:
        path = f"{home}/{MAIN_FILES[form]}"
        if form == "yaml":
            add_schemas(overlay)
        text = source_text(_starter_skill(spelling, words, description, form), path, overlay)
    overlay.write(path, text.encode(errors="replace"))
    Workspace(root).commit(overlay)
    return key, path


def _starter_skill(name: str, words: str, description: str, form: Form) -> Skill:
    starter = f"{STARTERS}/new.{'md' if form == 'md' else 'yaml'}"
    [skill] = parse_source(Origin(starter), resources.read).skills
    return replace(
        skill,
        name=name,
        spelling="",
        description=description or skill.description.replace("TOPIC", words),
        title=skill.title.replace("TOPIC", words.capitalize()),
        instructions=skill.instructions.replace("TOPIC", words.capitalize()),
    )

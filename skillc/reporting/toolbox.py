"""The tools that can be named in a folder, without reading any skill."""

import os
from typing import NamedTuple

from skillc import paths
from skillc.backends.registry import Registry
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.project import Project
from skillc.engine.root import find_root
from skillc.fs.disk import Disk


class Toolbox(NamedTuple):
    root: str  # empty outside a project
    registry: Registry
    configured: set[str]
    problems: list[Diagnostic]


def toolbox(directory: str) -> Toolbox:
    """Outside a project, and in one whose configuration is broken, they are the built-in tools."""
    try:
        root = find_root(directory)
    except SkillcError:
        if not os.path.isdir(directory):
            raise
        return Toolbox("", Registry({}), set(), [])
    try:
        project = Project(Disk(root))
        for tool in project.registry.all():
            list(map(project.registry.form, tool.project.places().values()))
    except SkillcError as problem:
        return Toolbox(root, Registry({}), set(), list(problem.diagnostics))
    here = os.path.relpath(os.path.realpath(directory), root).replace(os.sep, "/")
    around = (scope for scope in project.scopes if paths.is_within(here, scope.folder))
    scope = max(around, key=lambda scope: len(scope.folder))
    return Toolbox(root, project.registry, {tool.name for tool in scope.tools}, [])

"""A repository that is no project, read as if all of its tools' files were sources in place."""

import os
from typing import TYPE_CHECKING

from skillc.diagnostics import SkillcError
from skillc.engine.request import Request
from skillc.engine.root import find_root, repository_top
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES

if TYPE_CHECKING:
    from skillc.fs.files import Files


def workspace_to_read(directory: str | os.PathLike[str], request: Request) -> Workspace:
    """The project around a folder or, without one, its repository if that has such files."""
    try:
        return Workspace(find_root(directory), request)
    except SkillcError:
        from skillc.fs.disk import Disk

        if not os.path.isdir(directory):
            raise
        if not (files := with_assumed_config(Disk(repository_top(directory)))):
            raise
    request.as_it_lies, request.writes = True, False
    return Workspace(files.root, request, files)


def with_assumed_config(base: "Files") -> "Files | None":
    from skillc.authoring.adoption import config_text
    from skillc.authoring.survey import Survey
    from skillc.backends.registry import Registry
    from skillc.config import DEFAULT_TARGETS
    from skillc.fs.overlay import Overlay

    files = Overlay(base)
    survey = Survey(files.base, Registry({}))
    if not survey.sources and not survey.unmanaged:
        return None
    targets = survey.tools or list(DEFAULT_TARGETS)
    files.write(CONFIG_FILE, config_text(targets, survey.sources, [], has_index=False))
    if not survey.sources:
        files.make_folder(DEFAULT_SOURCES)
    return files

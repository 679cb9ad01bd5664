"""A repository that is no project, read as if all of its tools' files were sources in place."""

import os
from typing import TYPE_CHECKING

from skillc.engine.request import Request
from skillc.engine.root import no_project, repository_top, root_around
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES

if TYPE_CHECKING:
    from skillc.fs.files import Files


def workspace_to_read(directory: str | os.PathLike[str], request: Request) -> Workspace:
    """The project around a folder or, without one, its repository if that has such files."""
    if root := root_around(directory):
        return Workspace(root, request)
    from skillc.fs.disk import Disk

    files = os.path.isdir(directory) and with_assumed_config(Disk(repository_top(directory)))
    if not files:
        raise no_project(directory)
    request.as_it_lies, request.writes = True, False
    return Workspace(files.root, request, files)


def with_assumed_config(base: "Files", with_shipped: bool = True) -> "Files | None":
    """The skills that a repository ships are only for a request that reads it as it lies."""
    from skillc.authoring.adoption import config_text
    from skillc.authoring.survey import Survey
    from skillc.backends.registry import Registry
    from skillc.config import DEFAULT_TARGETS
    from skillc.fs.overlay import Overlay

    files = Overlay(base)
    survey = Survey(files.base, Registry({}))
    sources = [*survey.sources, *survey.shipped] if with_shipped else survey.sources
    if not sources and not survey.unmanaged:
        return None
    targets = list(dict.fromkeys([*(survey.tools or DEFAULT_TARGETS), *sorted(survey.with_faults)]))
    files.write(CONFIG_FILE, config_text(targets, sources, [], has_index=False))
    files.make_folder(DEFAULT_SOURCES)  # another branch may have been built from it
    return files

"""A repository that is no project, read as if all of its tools' files were sources in place."""

import os

from skillc.diagnostics import SkillcError
from skillc.engine.request import Request
from skillc.engine.root import find_root, repository_top
from skillc.engine.workspace import Workspace


def workspace_to_read(directory: str | os.PathLike[str], request: Request) -> Workspace:
    """The project around a folder or, without one, its repository if that has such files."""
    try:
        return Workspace(find_root(directory), request)
    except SkillcError:
        if not os.path.isdir(directory):
            raise
        root = repository_top(directory)
        if not (config := _assumed_config(root)):
            raise
    request.as_it_lies, request.writes = True, False
    return Workspace(root, request, assumed_config=config)


def _assumed_config(root: str) -> bytes:
    from skillc.authoring.adoption import config_text
    from skillc.authoring.survey import Survey
    from skillc.backends.registry import Registry
    from skillc.config import DEFAULT_TARGETS
    from skillc.fs.disk import Disk

    survey = Survey(Disk(root), Registry({}))
    if not survey.sources and not survey.unmanaged:
        return b""
    return config_text(survey.tools or list(DEFAULT_TARGETS), survey.sources, [], False)

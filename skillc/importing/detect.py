"""The tools that a repository shows signs of."""

from skillc.authoring.survey import Survey
from skillc.backends.registry import Registry
from skillc.fs.disk import Disk


def tools_in_use(root: str) -> list[str]:
    return Survey(Disk(root), Registry({})).tools

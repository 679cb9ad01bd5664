import pytest

from skillc.backends.registry import Registry
from skillc.fs.disk import Disk
from skillc.view.loading import view_from
from skillc.view.tree import NativeTree


@pytest.fixture
def view():
    """Of one tool, on a project's files as they lie."""

    def of(project, name, start="", shared_only=False):
        registry = Registry({})
        tool = registry.find(name)
        tree = NativeTree(Disk(str(project.root)), registry, [tool], shared_only=shared_only)
        return view_from(tree, tool, start)

    return of

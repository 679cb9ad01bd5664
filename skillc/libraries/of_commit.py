"""The libraries that another commit pins, where this checkout has other versions of them."""

import os
import shutil
from collections.abc import Callable

from skillc import paths
from skillc.engine.project import Project
from skillc.engine.scan.libraries import current_pins, difference, is_fetched
from skillc.fs.git_tree import GitTree
from skillc.libraries.editing import opened


def supply_libraries(tree: GitTree, scratch: str, announce: Callable[[str], None]) -> None:
    """Has the tree read its libraries from `scratch`. The project's own copies stay as they are."""
    config = Project(tree).scopes[0].config
    pins = current_pins(config, tree)
    if all(is_fetched(tree, pin) and not difference(tree, pin) for pin in pins):
        return
    with opened(tree.root) as editor:
        for library, pin in zip(config.libraries, pins, strict=True):
            if not editor.is_intact(pin):
                announce(f"fetching {pin.git} at {pin.commit[:12]}")
            source = editor.stage if editor.restore(library, pin) else tree.root
            home = paths.parent(pin.folder)
            shutil.copytree(os.path.join(source, home), os.path.join(scratch, home), symlinks=True)
    tree.read_state_from(scratch)

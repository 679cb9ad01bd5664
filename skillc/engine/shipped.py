"""The folders of skills that a repository ships to other people."""

from skillc.config import Config
from skillc.engine.project import matching_folders
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.view.tree import LOWER_CASE, NativeTree


def shipped_skills(tree: NativeTree) -> dict[str, set[str]]:
    """By folder: where the main file of each skill really is."""
    skills = {}
    for path in matching_folders(tree.files, Config(packages=imports().shipped), []):
        found = tree.found("", NativePlace(skills=True, path=path))
        reals = {file.real for file in found.files}
        reals.update(one.real for one in found.unread if one.reason == LOWER_CASE)
        if reals:
            skills[path] = reals
    return skills

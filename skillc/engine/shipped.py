"""The folders of skills that a repository ships to other people."""

from skillc import paths
from skillc.config import Config
from skillc.engine.project import matching_folders
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE
from skillc.view.places import sample_folder
from skillc.view.tree import LOWER_CASE, Found, NativeFile, NativeTree


def shipped_folders(files: Files) -> list[str]:
    """Those that may hold skills, and those at the root that are one. So may the root be."""
    tops = ["", *matching_folders(files, Config(packages=("*",)), [])]
    lone = [top for top in tops if _has_skill_file(files, top) and not sample_folder(top)]
    return sorted({*matching_folders(files, Config(packages=imports().shipped), []), *lone})


def shipped_skills(tree: NativeTree) -> dict[str, set[str]]:
    """By folder: where the main file of each skill really is."""
    skills = {}
    for path in shipped_folders(tree.files):
        found = shipped_in(tree, path)
        reals = {file.real for file in found.files}
        reals.update(one.real for one in found.unread if one.reason == LOWER_CASE)
        if reals:
            skills[path] = reals
    return skills


def shipped_in(tree: NativeTree, folder: str) -> Found:
    main = paths.join(folder, SKILL_FILE)
    if real := tree.shared_file(main):
        name = paths.base(folder or tree.files.root)
        return Found([NativeFile("skill", main, real, name)])
    return tree.found("", NativePlace(skills=True, path=folder)) if folder else Found()


def _has_skill_file(files: Files, folder: str) -> bool:
    """Not by a link, which leads to a skill that lies elsewhere."""
    main = paths.join(folder, SKILL_FILE)
    return files.probe(main) == ("file", main)

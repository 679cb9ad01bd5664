"""The folders of skills that a repository ships to other people."""

from fnmatch import fnmatchcase

from skillc import paths
from skillc.config import Config
from skillc.engine.project import matching_folders
from skillc.filenames import DEFAULT_SOURCES
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE
from skillc.view.places import SKILL_SPELLINGS, sample_folder
from skillc.view.tree import LOWER_CASE, Found, NativeFile, NativeTree


def shipped_folders(files: Files) -> list[str]:
    """Those that may hold skills, and those at the root that are one. So may the root be."""
    tops = ["", *matching_folders(files, Config(packages=("*",)), [])]
    lone = [top for top in tops if _has_skill_file(files, top) and not sample_folder(top)]
    usual = {*matching_folders(files, Config(packages=imports().shipped), []), *lone}
    return sorted(usual | _deeper_folders(files, usual - {""}))


def _deeper_folders(files: Files, known: set[str]) -> set[str]:
    """For each other skill that git lists: the outermost `skills/` around it, or its own folder."""
    listed = files.search(list(SKILL_SPELLINGS), untracked=True)
    skills = {paths.parent(path) for path in listed if paths.base(path) == SKILL_FILE} - {""}
    folders = set()
    for skill in skills:
        steps = [skill, *paths.parents(skill)]
        if not known.isdisjoint(steps) or not skills.isdisjoint(steps[1:]):
            continue
        if _may_be_shipped(skill) and _has_skill_file(files, skill):
            holders = [step for step in steps if paths.base(step) in imports().shipped]
            folders.add(holders[-1] if holders else skill)
    return folders if skills else _with_lower_case(listed)


def _with_lower_case(listed: list[str]) -> set[str]:
    """Each `skills/` that has a `NAME/skill.md`. Beside proper skills, that may be only a page."""
    skills = [paths.parent(path) for path in listed if paths.base(path) == SKILL_FILE.lower()]
    holders = {paths.parent(skill) for skill in skills if _may_be_shipped(skill)}
    return {holder for holder in holders if paths.base(holder) in imports().shipped}


def _may_be_shipped(skill: str) -> bool:
    if sample_folder(skill):
        return False
    patterns = (*imports().not_shipped, DEFAULT_SOURCES)
    names = paths.parent(skill).lower().split("/")
    return not any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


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

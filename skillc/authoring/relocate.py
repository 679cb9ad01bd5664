"""Keeping links and `include` paths right when a source, or what it names, moves."""

from collections.abc import Callable

from msgspec.structs import replace

from skillc import paths
from skillc.declare import map_prose
from skillc.ir import Skill
from skillc.markdown import relink

# Given a link as written, and the path that it names: where that is now, or None to leave it be.
Redirect = Callable[[str, str], str | None]


def relinked(text: str, old_folder: str, new_folder: str, redirect: Redirect) -> str:
    def move(written: str) -> str | None:
        goal = redirect(written, paths.normal(old_folder, written))
        if goal is None or goal == paths.normal(new_folder, written):
            return None
        return paths.relative(goal, new_folder) + ("/" if written.endswith("/") else "")

    return relink(text, move)


def relocated(skill: Skill, new_folder: str, redirect: Redirect) -> Skill:
    """The skill as it must read from another folder."""
    old_folder = paths.parent(skill.origin.path)

    def move(text: str) -> str:
        return relinked(text, old_folder, new_folder, redirect)

    # A build takes a description as it is, links and all.
    moved: Skill = replace(map_prose(skill, move, ""), description=skill.description)
    i18n = {locale: map_prose(texts, move, "") for locale, texts in skill.i18n.items()}
    include = skill.include
    if new_folder != old_folder:
        named = (paths.normal(old_folder, path.replace("\\", "/")) for path in include)
        include = tuple(paths.relative(path, new_folder) for path in named)
    return replace(moved, i18n=i18n, include=include)

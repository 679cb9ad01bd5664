"""Finding the project. This runs before every build, so it imports nothing heavy."""

from __future__ import annotations

import os

from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES


def is_project(folder: str) -> bool:
    sources, config = os.path.join(folder, DEFAULT_SOURCES), os.path.join(folder, CONFIG_FILE)
    return os.path.isdir(sources) or os.path.lexists(config)


def find_root(start: str | os.PathLike[str] = ".") -> str:
    if root := root_around(start):
        return root
    raise no_project(start)


def no_project(start: str | os.PathLike[str]) -> Exception:
    from skillc.diagnostics import SkillcError, error

    folder = os.path.realpath(start)
    message = f"no `{DEFAULT_SOURCES}/` or `{CONFIG_FILE}` in {folder} or above it"
    advice = "run `skillc init`, or pass `-C DIR`"
    if not os.path.isdir(folder):
        message, advice = f"{folder} is not a folder", "check the path"
    return SkillcError(error("no-project", message, None, advice))


def root_around(start: str | os.PathLike[str]) -> str | None:
    """The nearest project at or above a folder, or the one that lists it as a package."""
    folder = os.path.realpath(start)
    above = _upwards(folder) if os.path.isdir(folder) else []
    nearest = next(filter(is_project, above), None)
    if nearest is None:
        return None
    for candidate in above[above.index(nearest) + 1 :]:
        if os.path.isfile(os.path.join(candidate, CONFIG_FILE)):
            from skillc.engine.project.packages import lists_package

            if lists_package(candidate, nearest):
                return candidate
    return nearest


def repository_top(start: str | os.PathLike[str]) -> str:
    """Outside any repository, the folder itself."""
    folder = os.path.realpath(start)
    top = _upwards(folder)[-1]
    return top if os.path.lexists(os.path.join(top, ".git")) else folder


def _upwards(folder: str) -> list[str]:
    """A repository's top ends the search: what lies above it is another project."""
    folders = [folder]
    while not os.path.lexists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folders.append(folder := os.path.dirname(folder))
    return folders

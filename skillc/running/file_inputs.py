"""Changed files, as the inputs of a skill."""

import os
from typing import Any

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.engine.catalog import files_input
from skillc.hook_runner import as_argument
from skillc.ir import Outline


def in_project(root: str, start: str, typed: str) -> str | None:
    """A path from the project's root, or None if it lies outside."""
    folder, name = os.path.split(os.path.abspath(os.path.join(os.path.realpath(start), typed)))
    full = os.path.join(os.path.realpath(folder), name)
    prefix = os.path.join(root, "")
    return full.removeprefix(prefix).replace(os.sep, "/") if full.startswith(prefix) else None


def inputs_for(skill: Outline, root: str, folder: str, changed: list[str]) -> list[dict[str, Any]]:
    """For each run: there is one, unless the skill takes a single `file`."""
    field = files_input(skill)
    if field is None:
        return [{}]
    files = []
    for path in changed:
        if not os.path.isfile(os.path.join(root, path)):
            continue
        if paths.readable(path) != path:
            message = (
                f"`{skill.name}` cannot be given {paths.readable(path)}: the name is not UTF-8"
            )
            raise SkillcError(error("bad-input", message, None, "rename the file"))
        files.append(as_argument(paths.relative(path, folder)))
    if field.name == "files":
        return [{"files": files}]
    return [{"file": file} for file in files]

"""Every path that the page names passes through here."""

import os
from pathlib import PureWindowsPath

from skillc.diagnostics import SkillcError, error
from skillc.ui.session import Session


def inside(session: Session, path: str) -> str:
    """The path, normalised and relative to the root. Neither it nor a link on its way may lead
    out of the project, or into git's own folder."""
    if "\0" in path or "\\" in path or os.path.isabs(path) or PureWindowsPath(path).drive:
        raise _refusal(path, "is not a path in the project")
    named = os.path.normpath(path).replace(os.sep, "/")
    real = os.path.relpath(os.path.realpath(os.path.join(session.root, named)), session.root)
    for parts in (path.split("/"), real.split(os.sep)):
        if ".." in parts:
            raise _refusal(path, "leads out of the project")
        if any(map(_is_git_folder, parts)):
            raise _refusal(path, "belongs to git")
    if real == ".":
        raise _refusal(path, "is not a path in the project")
    return named


def _is_git_folder(name: str) -> bool:
    """Also by the other names that macOS and Windows give it."""
    return name.lower().partition(":")[0].rstrip(". ") in (".git", "git~1")


def _refusal(path: str, reason: str) -> SkillcError:
    return SkillcError(error("unsafe-path", f"`{path}` {reason}"))

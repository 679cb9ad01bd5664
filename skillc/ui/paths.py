"""Every path that the page names passes through here."""

import os
from pathlib import PureWindowsPath

from skillc.diagnostics import SkillcError, error
from skillc.filenames import STATE_FOLDER
from skillc.names import as_any_system_reads, is_git_folder
from skillc.ui.session import Session


def inside(session: Session, path: str) -> str:
    """The path, normalised and relative to the root. Neither it nor a link on its way may lead
    out of the project, or into git's own folder."""
    if "\0" in path or "\\" in path or os.path.isabs(path) or PureWindowsPath(path).drive:
        raise _refusal(path, "is not a path in the project")
    named = os.path.normpath(path).replace(os.sep, "/")
    real = real_path(session, named)
    for parts in (path.split("/"), real.split("/")):
        if ".." in parts:
            raise _refusal(path, "leads out of the project")
        if any(map(is_git_folder, parts)):
            raise _refusal(path, "belongs to git")
    if real == ".":
        raise _refusal(path, "is not a path in the project")
    return named


def writable(session: Session, path: str) -> str:
    """As `inside`, and not in skillc's own folder, with its backups and fetched libraries."""
    path = inside(session, path)
    if STATE_FOLDER in map(as_any_system_reads, real_path(session, path).split("/")):
        raise _refusal(path, "belongs to skillc")
    return path


def real_path(session: Session, path: str) -> str:
    """From the root, with every link followed, whether or not the file exists."""
    real = os.path.realpath(os.path.join(session.root, path))
    return os.path.relpath(real, session.root).replace(os.sep, "/")


def _refusal(path: str, reason: str) -> SkillcError:
    return SkillcError(error("unsafe-path", f"`{path}` {reason}"))

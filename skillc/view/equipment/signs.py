"""A quick look for subagents, servers and hooks, so that their code loads only where needed."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from skillc import paths
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files


def is_sign(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in imports().equipment_signs)


def may_have_equipment(files: Files, folders: Iterable[str]) -> bool:
    """Every home lies in one of these folders, or in a hidden folder there."""
    for folder in folders:
        for name, kind in files.listing(folder).items():
            if kind != "folder" and is_sign(name):
                return True
            if name.startswith(".") and name != ".git" and _has_sign(files, folder, name):
                return True
    return False


def _has_sign(files: Files, folder: str, name: str) -> bool:
    kind, real = files.probe(paths.join(folder, name))
    is_inside = kind == "folder" and not paths.is_outside(real)
    return is_inside and any(map(is_sign, files.listing(real)))

"""A quick look for subagents, servers and hooks, so that their code loads only where needed."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import pairwise

from skillc import paths
from skillc.filenames import STATE_FOLDER
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files


def _is_sign(local: str) -> bool:
    return any(fnmatchcase(local, pattern) for pattern in imports().equipment_signs)


def may_be_in_home(path: str) -> bool:
    parts = path.split("/")
    return any(map(_is_sign, [*parts, *map("/".join, pairwise(parts))]))


def may_have_equipment(files: Files, folders: Iterable[str]) -> bool:
    for folder in folders:
        for name in files.listing(folder):
            is_hidden = name.startswith(".") and name not in (".git", STATE_FOLDER)
            if _is_sign(name) or (is_hidden and _has_sign(files, folder, name)):
                return True
    return False


def _has_sign(files: Files, folder: str, name: str) -> bool:
    kind, real = files.probe(paths.join(folder, name))
    if kind != "folder" or paths.is_outside(real):
        return False
    return any(_is_sign(f"{name}/{inner}") for inner in files.listing(real))

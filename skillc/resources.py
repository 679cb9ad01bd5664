"""The files that ship with skillc: `grammar/` and `targets/`."""

from __future__ import annotations

import os

PACKAGE = os.path.dirname(os.path.abspath(__file__))
# A wheel holds them inside the package, and a checkout beside it.
DATA = PACKAGE if os.path.isdir(os.path.join(PACKAGE, "grammar")) else os.path.dirname(PACKAGE)


def read(path: str) -> str:
    with open(os.path.join(DATA, path), encoding="utf-8") as file:
        return file.read()


def listing(folder: str) -> list[str]:
    return sorted(os.listdir(os.path.join(DATA, folder)))


def compiled_folder() -> str:
    """For what is worked out from these files alone. It holds skillc's bytecode, so it is trusted
    as much as the code is. It may be missing, or read-only."""
    from importlib.util import cache_from_source

    return os.path.dirname(cache_from_source(os.path.join(PACKAGE, "resources.py")))


def installed_files() -> list[os.DirEntry[str]]:
    """Everything that decides what a build gives, so that an upgrade invalidates the cache."""
    found = []
    beside = [] if DATA == PACKAGE else ["grammar", "targets"]
    folders = [PACKAGE, *(os.path.join(DATA, name) for name in beside)]
    while folders:
        for entry in os.scandir(folders.pop()):
            if not entry.is_dir(follow_symlinks=False):
                found.append(entry)
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return found

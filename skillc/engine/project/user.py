"""`build --user`: the same build, into each tool's folders in the user's home."""

import os
import re
from contextlib import suppress

from skillc import paths
from skillc.backends.sites import STORE
from skillc.engine.project.record import Records
from skillc.filenames import STATE_FOLDER
from skillc.fs.state import State
from skillc.text import digest

ROOT_NOTE = "root"  # among the user's records: where their project is
_LABEL_NOTE = f"{STATE_FOLDER}/user-label"


def _posix(path: str) -> str:
    return path.replace(os.sep, "/")


def home_folder() -> str:
    return _posix(os.path.realpath(os.path.expanduser("~")))


def store_folder() -> str:
    return _posix(os.path.realpath(f"{home_folder()}/{STORE}"))


def projects_folder() -> str:
    return f"{home_folder()}/{STATE_FOLDER}/projects"


def label(root: str) -> str:
    """Names one project's records and blocks among those of the user's others.

    A project that was moved keeps its label. A copy of a project gets one of its own.
    """
    name = re.sub(r"[^A-Za-z0-9]+", "-", os.path.basename(root))[:40]
    by_place = f"{name}-{digest(os.fsencode(root))[:8]}"
    noted = _note(f"{root}/{_LABEL_NOTE}")
    if _is_free_for(root, noted, is_noted=True):
        return noted
    while not _is_free_for(root, by_place, is_noted=False):
        by_place += "x"
    return by_place


def _is_free_for(root: str, name: str, is_noted: bool) -> bool:
    if not re.fullmatch(r"[A-Za-z0-9-]+", name):
        return False
    holder = _note(f"{projects_folder()}/{name}/{ROOT_NOTE}")
    if not holder:
        return not is_noted
    return holder == root or (is_noted and _note(f"{holder}/{_LABEL_NOTE}") != name)


def _note(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return paths.decoded(file.read(4096))


def note_label(root: str, state: State) -> None:
    """The project and its records name each other, so that a move can be told from a copy."""
    name = os.path.basename(state.folder)
    state.replace(f"{state.folder}/{ROOT_NOTE}", os.fsencode(root))
    if _note(f"{root}/{_LABEL_NOTE}") != name:
        with suppress(OSError), State(root) as own:  # the project may be read-only
            own.replace(f"{root}/{_LABEL_NOTE}", name.encode())


def state_folder(root: str) -> str:
    return f"{projects_folder()}/{label(root)}"


def records_of_others(root: str) -> dict[str, Records]:
    """Those of the user's other projects, by label."""
    names = sorted(os.listdir(projects_folder())) if os.path.isdir(projects_folder()) else []
    others = {name: Records(root, f"{projects_folder()}/{name}", travels=False) for name in names}
    others.pop(label(root), None)
    return others


def owned_by_others(root: str) -> dict[tuple[str, str], str]:
    """What other projects have installed for the user, by digest and path, and their labels."""
    return {
        line[:2]: name
        for name, records in records_of_others(root).items()
        for lines in records.by_path.values()
        for line in lines
    }

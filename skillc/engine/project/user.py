"""`build --user`: the same build, into each tool's folders in the user's home."""

import os
import re
from contextlib import suppress

from msgspec.structs import replace

from skillc.backends.sites import STORE
from skillc.backends.tools import Reads, Tool
from skillc.engine.compile.existing import ExistingInProject, moved
from skillc.engine.project.record import Records
from skillc.engine.root import STATE_FOLDER
from skillc.fs.state import ROOT_NOTE, State
from skillc.text import digest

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
        return os.fsdecode(file.read(4096))


def note_label(root: str, state: State) -> None:
    """The project and its records name each other, so that a move can be told from a copy."""
    name = os.path.basename(state.folder)
    state.replace(f"{state.folder}/{ROOT_NOTE}", os.fsencode(root))
    if _note(f"{root}/{_LABEL_NOTE}") != name:
        with suppress(OSError), State(root) as own:  # the project may be read-only
            own.replace(f"{root}/{_LABEL_NOTE}", name.encode())


def state_folder(root: str) -> str:
    return f"{projects_folder()}/{label(root)}"


def owned_by_others(root: str) -> dict[tuple[str, str], str]:
    """What other projects have installed for the user, by digest and path, and their labels."""
    names = sorted(os.listdir(projects_folder())) if os.path.isdir(projects_folder()) else []
    others = {name: Records(root, f"{projects_folder()}/{name}", travels=False) for name in names}
    others.pop(label(root), None)
    return {
        line[:2]: name
        for name, records in others.items()
        for lines in records.by_path.values()
        for line in lines
    }


class ExistingInHome(ExistingInProject):
    """The user's own links are followed wherever they lead: dotfiles often live elsewhere."""

    def described(self, tool: Tool) -> Reads:
        reads = moved(tool.user, lambda path: self._expand(path, tool), lambda path, form: True)
        if reads.setting:
            return replace(
                reads, setting=replace(reads.setting, file=self._expand(reads.setting.file, tool))
            )
        return reads

    def _expand(self, path: str, tool: Tool) -> str:
        if tool.home and path.startswith("$home"):
            home, folder = tool.home, tool.home.default
            if os.name == "nt" and home.windows:
                folder = os.path.expandvars(home.windows)
            if moved_to := self.files.variable(home.variable):
                folder = os.path.join(moved_to, home.below)
            path = folder + path.removeprefix("$home")
        return self.files.probe_disk(_posix(os.path.abspath(os.path.expanduser(path)))).real

    def real(self, local: str) -> str:
        return local

    def _is_ignored(self, path: str) -> bool:
        return False  # these files are all one person's

    def listed_path(self, name: str) -> str:
        return self._expand(name, Tool())

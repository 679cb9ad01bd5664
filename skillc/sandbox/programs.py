"""Finding programs on PATH and behind version managers. No file of a project is run for it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from skillc import paths
from skillc.diagnostics import SkillcError, error

# How to ask a version manager's shim for the interpreter that it stands for.
_ASK_SHIM = {
    "python3": ["-I", "-S", "-c", "import sys; print(sys.executable)"],
    "node": ["-p", "process.execPath"],
}
# Where a project pins a version: the file, what precedes it there, and the variable that a version
# manager takes in its place.
_PINS = {
    "python3": (
        (".python-version", "", "PYENV_VERSION"),
        (".tool-versions", "python", "ASDF_PYTHON_VERSION"),
    ),
    "node": (
        (".node-version", "", "NODENV_VERSION"),
        (".tool-versions", "nodejs", "ASDF_NODEJS_VERSION"),
    ),
}


def is_inside(path: str, *folders: str) -> bool:
    return any(os.path.join(path, "").startswith(os.path.join(folder, "")) for folder in folders)


def search_path() -> list[str]:
    """PATH without its relative entries, which would find a project's own files."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder)]


def find_program(name: str, folders: Iterable[str]) -> str | None:
    """Not `which` with a search path, since on Windows that looks in the current folder first."""
    endings = tuple(re.findall(r"[^;]+", os.environ.get("PATHEXT", ".EXE;.CMD").upper()))
    if os.name != "nt" or name.upper().endswith(endings):
        endings = ("",)
    for folder in folders:
        for ending in endings:
            if path := shutil.which(os.path.join(folder, name + ending)):
                return path
    return None


def real_interpreter(name: str, shim: str, folder: str, **pins: str) -> str | None:
    """Ask a shim in `folder`, never in a project, whose files could have it run anything."""
    command = [shim, *_ASK_SHIM[name]]
    with suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(
            command, cwd=folder, env=pins | os.environ, input=b"", capture_output=True, timeout=20
        )
        if os.path.isfile(real := os.fsdecode(answer.stdout).strip()):
            return real
    return None


class ProgramFinder:
    """Finds the programs of a project or package, at the versions that it pins."""

    def __init__(self, root: str, folder: str) -> None:
        self._root = root
        self._folder = folder
        self.find = cache(self._find)

    def shell(self) -> str | None:
        return self.find("bash") or self.find("sh")

    def named(self, name: str) -> str | None:
        """What a skill means by a name: its `python` is the one that runs its scripts."""
        if name.lower() != "python":
            return self.find(name)
        found = self.find("python3") if os.name != "nt" else None  # there it opens the Store
        return found or self.find("python") or sys.executable

    def _find(self, name: str) -> str | None:
        path = find_program(name, search_path()) if os.path.basename(name) == name else None
        if not path or not _is_shim(path) or is_inside(os.path.realpath(path), self._root):
            return path
        folders = [folder for folder in search_path() if not _is_shim(os.path.join(folder, name))]
        if name not in _ASK_SHIM:  # such as `pip`, which lies beside the real interpreter
            interpreters = filter(None, map(self.find, _ASK_SHIM))
            return find_program(name, [*map(os.path.dirname, interpreters), *folders])
        pins = self._pins(name)
        real = real_interpreter(name, path, "/", **pins)
        if pins and not real:
            version = min(pins.values())
            message = f"the project pins `{name}` to {version}, which {path} cannot start"
            raise SkillcError(error("missing-dependency", message, None, "install that version"))
        return real or find_program(name, folders)

    def _pins(self, name: str) -> dict[str, str]:
        """By variable, the version in the nearest file. Only a name is taken, never a path."""
        pins: dict[str, str] = {}
        for folder in (self._folder, *paths.parents(self._folder), ""):
            for file_name, label, variable in _PINS[name]:
                if os.path.isfile(full := os.path.join(self._root, folder, file_name)):
                    with open(full, encoding="utf-8-sig", errors="replace") as file:
                        text = file.read(4096)
                    if found := re.search(rf"(?m)^{label}[ \t]*(\w[\w.-]*)(?!\S)", text):
                        pins.setdefault(variable, found[1])
        return pins


def _is_shim(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)) == "shims" or "/.volta/bin/" in path

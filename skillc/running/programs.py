"""Finding programs, and the least that a sandbox must see for them to start."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import glob

from skillc import paths
from skillc.diagnostics import SkillcError, error

SYSTEM_FOLDERS = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/nix/store"),
)
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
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
_INSTALLATION_SIGNS = ("pyvenv.cfg", "conda-meta", "include/node", "lib/python3*/os.py")
_INSTALLATION_PARTS = ("bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg")


def is_inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def search_path() -> list[str]:
    """A relative entry would find a project's own files."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder)]


class Programs:
    def __init__(self, root: str, folder: str) -> None:
        self._root, self._folder = root, folder
        self._found: dict[str, str | None] = {}

    def find(self, name: str) -> str | None:
        """On the user's PATH. No file of the project is run to find out."""
        if name not in self._found:
            self._found[name] = self._look_for(name) if os.path.basename(name) == name else None
        return self._found[name]

    def python(self) -> str:
        found = self.find("python3") if os.name != "nt" else None  # there it opens the Store
        return found or self.find("python") or sys.executable

    def _look_for(self, name: str) -> str | None:
        path = shutil.which(name, path=os.pathsep.join(search_path()))
        if not path or not os.path.isabs(path):
            return None
        if not _is_shim(path) or is_inside(os.path.realpath(path), self._root):
            return path
        if name in _ASK_SHIM and (real := self._ask_shim(name, path)):
            return real
        behind = [] if name in _ASK_SHIM else filter(None, map(self.find, _ASK_SHIM))
        others = [folder for folder in search_path() if not _is_shim(os.path.join(folder, name))]
        return shutil.which(name, path=os.pathsep.join([*map(os.path.dirname, behind), *others]))

    def _ask_shim(self, name: str, shim: str) -> str | None:
        """Away from the project, whose files could have a version manager run anything."""
        pins = self._pins(name)
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(
                [shim, *_ASK_SHIM[name]],
                cwd="/",
                env=pins | dict(os.environ),
                input=b"",
                capture_output=True,
                timeout=20,
            )
            if os.path.isfile(real := os.fsdecode(answer.stdout).strip()):
                return real
        if pins:
            message = (
                f"the project pins `{name}` to {min(pins.values())}, which {shim} cannot start"
            )
            raise SkillcError(error("missing-dependency", message, None, "install that version"))
        return None

    def _pins(self, name: str) -> dict[str, str]:
        """The nearest of each. Only the name of a version is taken, never a path."""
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


def shebang(path: str) -> list[str]:
    """The words of a script's `#!` line."""
    with suppress(OSError), open(path, "rb") as file:
        if (line := file.readline(256)).startswith(b"#!"):
            return os.fsdecode(line[2:]).split()
    return []


def needed_paths(programs: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """Beyond the system's folders: what to show, and the links that lead there."""
    shown: set[str] = set()
    links: dict[str, str] = {}
    waiting, seen = list(programs), set()
    while waiting:
        path = waiting.pop()
        if path in seen or not os.path.exists(path):
            continue
        seen.add(path)
        if os.path.islink(path):
            target = os.path.join(os.path.realpath(os.path.dirname(path)), os.readlink(path))
            links[path] = os.path.normpath(target)
            waiting.append(links[path])
        else:
            shown.add(path)
            waiting.append(os.path.realpath(path))
        for prefix in () if _is_system(path) else _installations(path):
            shown.update(filter(os.path.exists, (f"{prefix}/{p}" for p in _INSTALLATION_PARTS)))
            waiting += [f"{prefix}/bin/python", f"{prefix}/bin/node", *_base_python(prefix)]

    def is_covered(path: str) -> bool:
        return _is_system(path) or any(path != other and is_inside(path, other) for other in shown)

    uncovered = {path: target for path, target in links.items() if not is_covered(path)}
    return sorted(path for path in shown if not is_covered(path)), uncovered


def _is_system(path: str) -> bool:
    home = os.path.expanduser("~")
    is_private = home != "/" and is_inside(path, home)
    return not is_private and any(is_inside(path, folder) for folder in SYSTEM_FOLDERS)


def _installations(program: str) -> Iterator[str]:
    """The Python, Node or conda installation that a program is part of, if any."""
    prefix, folder = os.path.split(os.path.dirname(program))
    if folder == "bin" and any(glob(sign, root_dir=prefix) for sign in _INSTALLATION_SIGNS):
        yield prefix


def _base_python(prefix: str) -> Iterator[str]:
    """A virtual environment that was made with copies has no link to it."""
    with suppress(OSError), open(f"{prefix}/pyvenv.cfg", "rb") as file:
        for line in file:
            key, _, value = os.fsdecode(line).partition("=")
            if key.strip() == "home":
                yield f"{value.strip()}/python3"

"""Where the tools are: finding an installed one, and installing one into a folder of clients."""

import json
import os
import subprocess
import sys
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from skillc.clients.recipes import Recipe, load_recipe
from skillc.diagnostics import SkillcError, error
from skillc.sandbox.programs import find_program, real_interpreter, search_path

_HELPERS = ("node", "rg", "git")
_real_interpreter = cache(real_interpreter)


class InstalledTool(NamedTuple):
    path: Path
    helpers: dict[str, str]  # by the name that it calls them

    def needs(self) -> tuple[list[str], list[str]]:
        """The folders that a sandbox must show whole, and the programs that must start in it."""
        parts = self.path.parts
        helpers = list(self.helpers.values())
        if "node_modules" in parts:
            return [os.path.join(*parts[: parts.index("node_modules") + 1])], helpers
        prefix = self.path.parent.parent
        if (prefix / "pyvenv.cfg").is_file():
            return [str(prefix)], [f"{prefix}/bin/python", *helpers]
        return [], [str(self.path), *helpers]


def _find_helper(command: str, clients_folder: Path | None) -> str | None:
    first = [str(clients_folder / "node/bin")] if clients_folder else []
    return find_program(command, [*first, *search_path()])


def find_tool(name: str, recipe: Recipe, clients_folder: Path | None) -> InstalledTool | None:
    """With a folder of clients, the tools on PATH are not used."""
    if clients_folder is None:
        path = find_program(recipe.command, search_path())
    elif recipe.binary and (native := sorted((clients_folder / name).glob(recipe.binary))):
        path = str(native[0])
    else:
        folders = []
        for top in (clients_folder / name, clients_folder):
            folders += [str(top / below) for below in ("node_modules/.bin", "bin", "Scripts", ".")]
        path = find_program(recipe.command, folders)
    if path is None:
        return None
    helpers = {}
    for command in _HELPERS:
        if helper := _find_helper(command, clients_folder):
            if command == "node":  # a version manager's needs the user's home, which no tool gets
                helper = _real_interpreter("node", helper, os.path.dirname(helper)) or helper
            helpers[command] = os.path.realpath(helper)
    return InstalledTool(Path(path).resolve(), helpers)


def installed_version(name: str, folder: Path) -> str:
    recipe = load_recipe(name)
    own = folder / name
    if recipe.registry == "npm":
        manifest = own / "node_modules" / recipe.package / "package.json"
        return str(json.loads(manifest.read_bytes())["version"]) if manifest.is_file() else ""
    sites = [str(site) for site in (*own.glob("lib/*/site-packages"), own / "Lib/site-packages")]
    return next((found.version for found in distributions(name=recipe.package, path=sites)), "")


def install(name: str, folder: Path, latest: bool) -> None:
    """npm's install scripts are skipped, so that no tool runs outside a test."""
    recipe = load_recipe(name)
    own = folder / name
    if not latest and installed_version(name, folder) == recipe.version:
        return
    own.mkdir(parents=True, exist_ok=True)
    if recipe.registry == "pypi":
        python = own / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        wanted = recipe.package if latest else f"{recipe.package}=={recipe.version}"
        _run(name, own, sys.executable, "-I", "-m", "venv", own)
        _run(name, own, python, "-I", "-m", "pip", "install", "--quiet", "--upgrade", wanted)
    elif npm := _find_helper("npm", folder):
        flags = ("--ignore-scripts", "--save-exact", "--no-audit", "--no-fund")
        wanted = f"{recipe.package}@{'latest' if latest else recipe.version}"
        _run(name, own, npm, "install", "--prefix", own, *flags, wanted)
    else:
        message = f"`{name}` comes from npm, which is not on PATH"
        raise SkillcError(error("install-failed", message, None, "install Node.js"))


def _run(name: str, folder: Path, program: str | Path, *arguments: str | Path) -> None:
    path = os.pathsep.join([str(Path(program).parent), *os.get_exec_path()])  # npm's own node
    command = [program, *arguments]
    environment = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=folder, env=environment, input=b"", capture_output=True)
    if done.returncode:
        notes = done.stderr.decode(errors="replace").splitlines()[-8:]
        raise SkillcError(error("install-failed", f"`{name}` was not installed", None, "", notes))

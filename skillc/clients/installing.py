"""Installing a tool for tests alone, into a folder of its own."""

import json
import os
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from skillc.clients import programs
from skillc.clients.recipes import recipe
from skillc.diagnostics import SkillcError, error


def installed_version(name: str, folder: Path) -> str:
    how, own = recipe(name), folder / name
    if how.registry == "npm":
        manifest = own / "node_modules" / how.package / "package.json"
        return str(json.loads(manifest.read_bytes())["version"]) if manifest.is_file() else ""
    sites = [str(site) for site in (*own.glob("lib/*/site-packages"), own / "Lib/site-packages")]
    return next((found.version for found in distributions(name=how.package, path=sites)), "")


def install(name: str, folder: Path, latest: bool) -> None:
    """npm's install scripts are skipped, so that no tool runs outside a test."""
    how, own = recipe(name), folder / name
    if not latest and installed_version(name, folder) == how.version:
        return
    own.mkdir(parents=True, exist_ok=True)
    if how.registry == "pypi":
        python = own / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        wanted = how.package if latest else f"{how.package}=={how.version}"
        _run(name, own, sys.executable, "-I", "-m", "venv", own)
        _run(name, own, python, "-I", "-m", "pip", "install", "--quiet", "--upgrade", wanted)
    elif npm := programs.find_helper("npm", folder):
        flags = ("--ignore-scripts", "--save-exact", "--no-audit", "--no-fund")
        wanted = f"{how.package}@{'latest' if latest else how.version}"
        _run(name, own, npm, "install", "--prefix", own, *flags, wanted)
    else:
        message = f"`{name}` comes from npm, which is not on PATH"
        raise SkillcError(error("install-failed", message, None, "install Node.js"))


def _run(name: str, folder: Path, program: str | Path, *arguments: str | Path) -> None:
    path = os.pathsep.join([str(Path(program).parent), *os.get_exec_path()])  # npm's own node
    done = subprocess.run(
        [program, *arguments],
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        notes = done.stderr.decode(errors="replace").splitlines()[-8:]
        raise SkillcError(error("install-failed", f"`{name}` was not installed", None, "", notes))

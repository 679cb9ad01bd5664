"""Finding an installed tool, and the other programs that it calls."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from skillc.clients.recipes import Recipe
from skillc.sandbox.programs import find_program, real_interpreter, search_path

_HELPERS = ("node", "rg", "git")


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


def find_helper(command: str, clients_folder: Path | None) -> str | None:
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
        if helper := find_helper(command, clients_folder):
            helpers[command] = os.path.realpath(_real_node(helper) if command == "node" else helper)
    return InstalledTool(Path(path).resolve(), helpers)


@cache
def _real_node(node: str) -> str:
    """A version manager's `node` needs the user's home, which the tool does not get."""
    return real_interpreter("node", node, os.path.dirname(node), {}) or node

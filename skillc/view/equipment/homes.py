"""Where tools keep subagents, servers and hooks, and who reads each kind of file."""

from collections.abc import Iterable
from typing import NamedTuple

from skillc import paths
from skillc.backends.equipment import agents, hooks, servers
from skillc.backends.equipment.native import NativeHome, NativeItem
from skillc.backends.equipment.server_files import files_of, formats
from skillc.backends.tools import Tool
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files
from skillc.ir import EquipmentKind, Texts
from skillc.view.places import folders_with, lies_in_skill, sample_folder

_HOMES = {"agent": agents.homes, "mcp": servers.homes, "hook": hooks.homes}
_READERS = {"agent": agents.read, "mcp": servers.read, "hook": hooks.read}
KINDS: tuple[EquipmentKind, ...] = ("agent", "mcp", "hook")
# A hook reads one tool's payload, so no other tool could run it.
SOURCE_KINDS: tuple[EquipmentKind, ...] = ("agent", "mcp")


class Home(NamedTuple):
    kind: EquipmentKind
    tool: Tool
    native: NativeHome
    edition: str = ""  # that alone reads it, if the tool has several
    hiders: Texts = ()  # the files beside which the tool does not read it

    def extras(self, entry: object) -> dict[str, object]:
        """The keys of a server's entry that a portable server does without."""
        if self.kind != "mcp" or not isinstance(entry, dict):
            return {}
        return {key: entry[key] for key in formats().dispensable if entry.get(key)}

    def read(self, path: str, text: str) -> list[NativeItem]:
        return _READERS[self.kind](self.tool, path, text)


def homes_of(tools: Iterable[Tool], kinds: tuple[EquipmentKind, ...] = KINDS) -> list[Home]:
    found = []
    for tool in tools:
        for kind in kinds:
            found += [_home(kind, tool, native) for native in _HOMES[kind](tool)]
    return found


def _home(kind: EquipmentKind, tool: Tool, native: NativeHome) -> Home:
    for file in files_of(tool, for_user=False) if kind == "mcp" else ():
        if native.path in file.paths:
            hiders = file.paths[: file.paths.index(native.path)] if file.first_hides_rest else ()
            return Home(kind, tool, native, file.title, hiders)
    return Home(kind, tool, native)


def _by_rank(tools: Iterable[Tool]) -> list[Tool]:
    """Among copies the first is the original, so the most used tools come first."""
    ranks = {name: rank for rank, name in enumerate(imports().always_guarded)}
    return sorted(tools, key=lambda tool: ranks.get(tool.name, len(ranks)))


def owned_homes(
    tools: Iterable[Tool], kinds: tuple[EquipmentKind, ...] = SOURCE_KINDS
) -> dict[str, Home]:
    """By path, each as the tool reads it whose own it is."""
    homes = homes_of(_by_rank(tools), kinds)
    found: dict[str, Home] = {}
    for home in sorted(homes, key=lambda one: not one.native.is_written):
        found.setdefault(home.native.path, home)
    return found


def home_around(
    path: str, tools: Iterable[Tool], kinds: tuple[EquipmentKind, ...] = SOURCE_KINDS
) -> tuple[str, Home] | None:
    """The home that a path is or lies in, with the folder that has it."""
    homes = owned_homes(tools, kinds)
    for step in (path, *paths.parents(path)):
        for local, home in homes.items():
            if step == local or step.endswith(f"/{local}"):
                return step.removesuffix(local).rstrip("/"), home
    return None


def folders_with_homes(files: Files, tools: Iterable[Tool]) -> list[str]:
    """The root, and those below it that hold neither samples nor a skill's files."""
    known = [home.native.path for home in homes_of(tools)]
    folders = folders_with(known, files, untracked=True)
    return [one for one in folders if not sample_folder(one) and not lies_in_skill(one, files)]

"""Which entries of `sources` are tools' own files, that are used where they lie."""

from msgspec import Struct

from skillc import paths
from skillc.backends.registry import Registry, main_names
from skillc.backends.tools import Tool
from skillc.config import SourcePath
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.files import Files
from skillc.view.equipment.signs import may_be_in_home
from skillc.view.places import known_places, text_place


class InPlace(Struct, frozen=True):
    """One entry. Paths are from the project's root."""

    path: str  # the place, or a file or folder in it
    folder: str  # that has the place
    place: NativePlace  # its path is empty for a plain folder that tools reach by links
    entry: SourcePath
    scope: str  # whose configuration has the entry
    is_shipped: bool = False  # its skills are for other people, and no tool loads them here

    def excludes(self, path: str) -> bool:
        return any(paths.is_within(path, paths.normal(self.scope, p)) for p in self.entry.skipped)


def shipped_entry(path: str, entry: SourcePath) -> InPlace:
    """Skills for other people. Each plugin has names of its own."""
    return InPlace(path, paths.parent(path), NativePlace(skills=True), entry, "", is_shipped=True)


class Places:
    def __init__(self, files: Files, registry: Registry, targets: list[Tool]) -> None:
        self.files, self.registry = files, registry
        self.known = {name: text_place(name) for name in imports().shared_files}
        self.known |= {path: one for path, one in known_places(registry).items() if one.tool}
        self._skill_folders = [path for tool in targets for path in tool.project.skills]
        self._skill_folders += [
            path for path, one in self.known.items() if one.skills and one.tool in main_names()
        ]

    def find(self, path: str, scope: str) -> tuple[str, NativePlace] | None:
        """The outermost place around a path, with the folder that has it."""
        parts = path.split("/")
        if found := self._equipment_home(path):
            return found
        for start in range(len(parts)):
            for length in (2, 1):
                if place := self.known.get("/".join(parts[start : start + length])):
                    return "/".join(parts[:start]), place
        return (scope, NativePlace(skills=True)) if self._is_linked_to(path, scope) else None

    def _equipment_home(self, path: str) -> tuple[str, NativePlace] | None:
        if not may_be_in_home(path):
            return None
        from skillc.view.equipment.homes import home_around

        if not (found := home_around(path, self.registry.all())):
            return None
        folder, home = found
        return folder, NativePlace(tool=home.tool.name, path=home.native.path, is_equipment=True)

    def _is_linked_to(self, path: str, scope: str) -> bool:
        """By a tool's skills folder, or by a link for each skill."""
        source = self.files.probe(path).real
        for local in dict.fromkeys(self._skill_folders):
            kind, real = self.files.probe(paths.join(scope, local))
            if kind != "folder" or paths.is_outside(real):
                continue
            links = [name for name, kind in self.files.listing(real).items() if kind != "folder"]
            targets = [real, *(self.files.probe(f"{real}/{name}").real for name in links)]
            if any(paths.is_within(target, source) for target in targets):
                return True
        return False

"""What each tool makes of a tree's agent folders and settings files."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.equipment.agents import as_declared, declarations
from skillc.backends.equipment.native import NativeItem
from skillc.backends.equipment.secrecy import without_secrets
from skillc.backends.tools import Tool
from skillc.diagnostics import SkillcError
from skillc.edit import Document
from skillc.fs.files import Files
from skillc.ir import EquipmentKind
from skillc.view.equipment.homes import KINDS, Home, homes_of
from skillc.view.equipment.model import EquipmentView, Loaded
from skillc.view.model import Unread


class EquipmentTree:
    def __init__(self, files: Files, folders: Iterable[str], shared_only: bool = False) -> None:
        """With `shared_only`, what git ignores is not there."""
        self.files, self.folders, self.shared_only = files, list(folders), shared_only
        self._files: dict[tuple[str, tuple[str, ...]], dict[str, str]] = {}
        self._documents: dict[str, Document] = {}

    def view(self, tool: Tool, kinds: tuple[EquipmentKind, ...] = KINDS) -> EquipmentView:
        view, homes = EquipmentView(tool), homes_of([tool], kinds)
        for folder in self.folders:
            winners: dict[tuple[str, str], tuple[Home, Loaded]] = {}
            for home in homes:
                hider = next((p for p in home.hiders if self._exists(folder, p)), "")
                declared = self._declared_elsewhere(folder, home, view.unread)
                for item in (*self.items_in(folder, home, view.unread), *declared):
                    if hider:
                        item = replace(item, native=replace(item.native, flaw=f"{hider} exists"))
                    if _gives_way(home, item, winners.get((item.kind, item.name))):
                        continue
                    if item.native.flaw:
                        view.dropped.append(item)
                    else:
                        view.items.append(item)
                        winners.setdefault((item.kind, item.name), (home, item))
        return view

    def _exists(self, folder: str, local: str) -> bool:
        return bool(self._files_in(paths.join(folder, local), ()))

    def items_in(self, folder: str, home: Home, unread: list[Unread]) -> Iterator[Loaded]:
        """A file that does not parse is added to `unread`."""
        return self._items_of(self._files_of(folder, home), folder, home, unread)

    def _files_of(self, folder: str, home: Home) -> dict[str, str]:
        return self._files_in(paths.join(folder, home.native.path), home.native.endings)

    def _declared_elsewhere(self, folder: str, home: Home, unread: list[Unread]) -> list[Loaded]:
        """The subagents that the tool's settings name, and whose files lie outside their home."""
        is_own_home = home.kind == "agent" and home.native.is_written
        if not is_own_home or not (declared := agent_formats()[home.tool.name].declared):
            return []
        files: dict[str, str] = {}
        for settings, real in self._files_in(paths.join(folder, declared.file), ()).items():
            with suppress(SkillcError):  # that is reported with the tool's servers
                for path in declarations(home.tool, settings, self.files.read_text(real)):
                    if not paths.is_outside(path) and path not in self._files_of(folder, home):
                        files |= self._files_in(path, ())
        return list(self._items_of(files, folder, home, unread))

    def _items_of(
        self, files: dict[str, str], folder: str, home: Home, unread: list[Unread]
    ) -> Iterator[Loaded]:
        for path, real in files.items():
            try:
                text = self.files.read_text(real)
                found = home.read(path, text)
            except SkillcError as problem:
                reason = without_secrets(problem.diagnostics[0].message)
                fault = Unread(path, "dropped", reason, "mend it", real, is_in_text=True)
                if fault not in unread:
                    unread.append(fault)
                continue
            for native in found:
                if native.flaw and home.kind == "agent":
                    native = self._as_declared(folder, home.tool, native, text)
                written = self._written(native, path, text)
                item = Loaded(native, folder, path, real, written, extras=home.extras(written))
                yield _with_showable_facts(replace(item, is_borrowed=not home.native.is_written))

    def _as_declared(self, folder: str, tool: Tool, native: NativeItem, text: str) -> NativeItem:
        if not (declared := agent_formats()[tool.name].declared):
            return native
        for path, real in self._files_in(paths.join(folder, declared.file), ()).items():
            with suppress(SkillcError):  # that is reported with the tool's servers
                return as_declared(tool, native, text, path, self.files.read_text(real))
        return native

    def _written(self, native: NativeItem, path: str, text: str) -> object:
        if not native.keys or native.kind == "hook":
            return text.strip()
        if path not in self._documents:
            self._documents[path] = Document(text, path)
        return self._documents[path].get(native.keys)

    def _files_in(self, home: str, endings: tuple[str, ...]) -> dict[str, str]:
        """Where each really is, by the path that the tool takes."""
        key = (home, endings)
        if key not in self._files:
            found = dict(self._walk(*key))
            is_asked = self.shared_only and found
            ignored = self.files.ignored(list(found.values())) if is_asked else set()
            self._files[key] = {path: real for path, real in found.items() if real not in ignored}
        return self._files[key]

    def _walk(self, path: str, endings: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        kind, real = self.files.probe(path)
        if paths.is_outside(real):
            return
        if kind == "file" and not endings:
            yield path, real
        elif kind == "folder" and endings:
            for name in self.files.listing(real):
                if name.endswith(endings):
                    yield from self._walk(f"{path}/{name}", ())


def _gives_way(home: Home, item: Loaded, earlier: tuple[Home, Loaded] | None) -> bool:
    """The earlier home's wins. What another edition has in its place shows only if it differs."""
    if not earlier or item.kind == "hook":
        return False
    earlier_home, winner = earlier
    is_same = (item.meaning, item.extras) == (winner.meaning, winner.extras)
    return is_same or home.edition == earlier_home.edition


def _with_showable_facts(item: Loaded) -> Loaded:
    facts = dict(item.native.facts)
    prompt = facts.pop("prompt", "") if item.kind == "agent" else ""
    if "runs" in facts:
        facts["command"] = facts.pop("runs")  # as a server's
    facts = {label: without_secrets(words) for label, words in facts.items() if words}
    return replace(item, native=replace(item.native, facts=facts), prompt=prompt)

"""What each tool makes of a tree's agent folders and settings files."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.agent_formats import agent_formats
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
                for item in self.items_in(folder, home, view.unread):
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
        files = self._files_in(paths.join(folder, home.native.path), home.native.endings)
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
                if native.flaw and (settings := self._declaring(folder, home, path)):
                    obstacle = f"a part of it is in {settings}"
                    native = replace(native, flaw="", portable=None, obstacle=obstacle)
                written = self._written(native, path, text)
                item = Loaded(native, folder, path, real, written, extras=home.extras(written))
                yield _with_showable_facts(replace(item, is_borrowed=not home.native.is_written))

    def _declaring(self, folder: str, home: Home, path: str) -> str:
        """The settings file that declares the subagent in this file. Or empty."""
        form = agent_formats().get(home.tool.name) if home.kind == "agent" else None
        if not form or not form.declared:
            return ""
        for settings, real in self._files_in(paths.join(folder, form.declared.file), ()).items():
            with suppress(SkillcError):  # it is reported as a file of servers
                document = Document(self.files.read_text(real), settings)
                agents = document.get((form.declared.key,))
                for name in agents if isinstance(agents, dict) else ():
                    written = document.get((form.declared.key, name, form.declared.path_key), "")
                    if paths.normal(paths.parent(settings), str(written)) == path:
                        return settings
        return ""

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

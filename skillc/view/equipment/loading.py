"""What each tool makes of a tree's agent folders and settings files."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.native import NativeItem
from skillc.backends.tools import Tool
from skillc.diagnostics import SkillcError
from skillc.edit import Document
from skillc.fs.files import Files
from skillc.ir import EquipmentKind
from skillc.view.equipment.homes import KINDS, Home, homes_of
from skillc.view.equipment.model import EquipmentView, Loaded
from skillc.view.equipment.secrecy import without_secrets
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
            names: set[tuple[str, str]] = set()
            for home in homes:
                for item in self.items_in(folder, home, view.unread):
                    if item.kind != "hook" and (item.kind, item.name) in names:
                        continue  # the earlier home's wins
                    if item.native.flaw:
                        view.dropped.append(item)
                    else:
                        view.items.append(item)
                        names.add((item.kind, item.name))
        return view

    def items_in(self, folder: str, home: Home, unread: list[Unread]) -> Iterator[Loaded]:
        """A file that does not parse is added to `unread`."""
        for path, real in self._files_in(folder, home).items():
            local = path.removeprefix(f"{folder}/") if folder else path
            try:
                text = self.files.read_text(real)
                found = home.read(local, text)
            except SkillcError as problem:
                reason = without_secrets(problem.diagnostics[0].message)
                fault = Unread(path, "dropped", reason, "mend it", real, is_in_text=True)
                if fault not in unread:
                    unread.append(fault)
                continue
            for native in found:
                written = self._written(native, path, text)
                where = (folder, home.native.path, path, real)
                yield Loaded(_showable(native), *where, written, not home.native.is_written)

    def _written(self, native: NativeItem, path: str, text: str) -> object:
        if not native.keys:
            return text.strip()
        if path not in self._documents:
            self._documents[path] = Document(text, path)
        return self._documents[path].get(native.keys)

    def _files_in(self, folder: str, home: Home) -> dict[str, str]:
        """Where each really is, by the path that the tool takes."""
        key = (paths.join(folder, home.native.path), home.native.endings)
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


def _showable(native: NativeItem) -> NativeItem:
    facts = {label: without_secrets(words) for label, words in native.facts.items()}
    return replace(native, facts=facts, name=without_secrets(native.name))

"""What one tool makes of a tree's native files: which it hides, merges, imports and cuts."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends import settings
from skillc.backends.tools import Tool
from skillc.diagnostics import SkillcError
from skillc.frontends.native_dialects import NativePlace
from skillc.markdown import imported_paths
from skillc.view.cutting import with_cuts
from skillc.view.items import ItemReader, parts_of
from skillc.view.model import Item, Unread, View
from skillc.view.places import kind_in, text_place
from skillc.view.shelved import shelved_items
from skillc.view.tree import NativeFile, NativeTree

_MOST_REPEATS = 8  # of one file, for one folder


def views_of(tree: NativeTree, instructions_only: bool = False) -> dict[str, View]:
    """For each of the tree's tools, by name, started at the root."""
    loaders = [_Loader(tree, tool, "", instructions_only) for tool in tree.tools]
    tree.gather(pair for loader in loaders for pair in loader.places)
    return {loader.tool.name: loader.view() for loader in loaders}


def view_from(tree: NativeTree, tool: Tool, folder: str) -> View:
    """Of a tool that is started in a folder. It may miss some of what lies above that."""
    loader = _Loader(tree, tool, folder, instructions_only=False)
    tree.gather(loader.places)
    return loader.view()


class _Loader:
    def __init__(self, tree: NativeTree, tool: Tool, start: str, instructions_only: bool) -> None:
        self.tree, self.tool, self.loading, self.start = tree, tool, tool.loading, start
        self.reader = ItemReader(tree, tool)
        self.items: list[Item] = []
        self.unread: list[Unread] = []
        self.places: list[tuple[str, NativePlace]] = []
        for folder in tree.folders:
            for place in self._places_in(folder):
                if not instructions_only or place.name or place.path in tool.project.imports:
                    self.places.append((folder, place))
        self._by_path = {(folder, place.path): place for folder, place in self.places}
        self._loaded: dict[str, list[str]] = {}  # by real path: the folders that have it
        self._merged: set[bytes] = set()

    def view(self) -> View:
        for folder, place in self.places:
            found = self.tree.found(folder, place)
            self.unread += found.unread
            hider = self._hider(folder, place) if found.files else ""
            for file in found.files:
                if hider:
                    reason, advice = f"{hider} exists", f"add a line `@{place.path}` to that"
                    self.unread.append(
                        Unread(file.path, "hidden", reason, advice, file.real, hider)
                    )
                elif not self._is_loaded(file.real, folder):
                    self._load(file, folder, place)
        for item in list(self.items):
            if self._expands_imports(item):
                self._import_into(item, (item.real,))
        self.unread = [one for one in self.unread if one.real not in self._loaded]
        if self.tool.merges_copies or self.loading.picks_winner:
            self._keep_one_of_each_name()
        items = with_cuts(self.items, self.tool, self.tree)
        return View(self.tool, [*items, *shelved_items(items, self.reader)], self.unread)

    def _is_read_at_start(self, folder: str) -> bool:
        return paths.is_within(self.start, folder)

    def _working_folder(self, folder: str) -> str:
        """Where the tool is when it reads a folder's files."""
        return self.start if self._is_read_at_start(folder) else folder

    def _places_in(self, folder: str) -> Iterator[NativePlace]:
        if not paths.is_within(self._working_folder(folder), self.start):
            return
        setting, listed = self.tool.project.setting, self._listed(folder)
        places = self.tree.places[self.tool.name]
        for place in places:
            is_unlisted = setting and place.path in setting.governs and place.path not in listed
            if not is_unlisted and self._looks_for(place, folder):
                yield place
        known = {place.path for place in places}
        yield from (text_place(path) for path in listed if path not in known)

    def _looks_for(self, place: NativePlace, folder: str) -> bool:
        kind = "block" if place.name and not place.skip else kind_in(place)
        if folder and kind in self.tool.root_only:
            return False
        return paths.is_within(folder, self.start) or kind in self.tool.inherits

    def _listed(self, folder: str) -> list[str]:
        """The list under the tool's setting: the working folder's, or else that of the start."""
        if not (setting := self.tool.project.setting):
            return []
        holders = [self._working_folder(folder), self.start]
        for holder in holders if "block" in self.tool.inherits else [folder]:
            if real := self.tree.shared_file(paths.join(holder, setting.file)):
                with suppress(SkillcError):  # the tool cannot read it either
                    found = settings.listed(self.tree.files.read_text(real), real, setting.key)
                    names = setting.default if found is None else found
                    named = (paths.normal("", name) for name in names)
                    return [name for name in named if name and not paths.is_outside(name)]
        return list(setting.default)

    def _hider(self, folder: str, place: NativePlace) -> str:
        reads, here = self.tool.project, self._working_folder(folder)
        for hider, victims in reads.hides.items():
            if place.path not in victims:
                continue
            holders = (here, *paths.parents(here), "") if reads.hides_above else (folder,)
            for holder in holders:
                other = self._by_path.get((holder, hider))
                if other and self.tree.found(holder, other).files:
                    return paths.join(holder, hider)
        return ""

    def _is_loaded(self, real: str, folder: str) -> bool:
        """A file that two links lead to counts once."""
        return any(paths.is_within(folder, other) for other in self._loaded.get(real, ()))

    def _load(self, file: NativeFile, folder: str, place: NativePlace) -> None:
        if file.kind == "rule" and file.real != file.path and not self._may_follow(file):
            return
        item = self.reader.read(file, folder, place)
        if isinstance(item, Unread):
            self.unread.append(item)
        elif item:
            self._loaded.setdefault(file.real, []).append(folder)
            if not self._is_merged(item):
                self.items += parts_of(item) if item.activation == "always" else [item]

    def _may_follow(self, file: NativeFile) -> bool:
        """Of an import or a link. Where it may not, the file is noted as unread."""
        if not self.loading.stays_inside or paths.is_within(file.real, self.start):
            return True
        reason = f"it lies outside {self.start}, and is followed only once the user approves"
        unread = Unread(file.path, "dropped", reason, "start the tool higher up", file.real)
        if unread not in self.unread:
            self.unread.append(unread)
        return False

    def _is_merged(self, item: Item) -> bool:
        is_text = item.kind == "instructions" and self._is_read_at_start(item.folder)
        if not (self.loading.merges_texts and is_text):
            return False
        # As any checkout has it.
        data = self.tree.files.read_bytes(item.real).replace(b"\r\n", b"\n")
        is_known = data in self._merged
        self._merged.add(data)
        return is_known

    def _keep_one_of_each_name(self) -> None:
        """The earlier place wins, and then the nearer folder."""
        ranks = {place.path: rank for rank, place in enumerate(self.tree.places[self.tool.name])}
        typed = [item for item in self.items if item.is_typed]
        winners: dict[object, Item] = {}
        losers = set()
        for item in sorted(typed, key=lambda one: (ranks.get(one.place, 0), -len(one.folder))):
            # Commands have names of their own, unless the tool offers them as skills.
            is_skill = item.kind == "skill" or self._by_path[item.folder, item.place].loaded_as
            key = (self._working_folder(item.folder), bool(is_skill), item.name)
            winner = winners.setdefault(key, item)
            if winner is not item:
                losers.add(id(item))
                self._lose_to(winner, item)
        self.items = [item for item in self.items if id(item) not in losers]

    def _lose_to(self, winner: Item, item: Item) -> None:
        is_override = len(winner.folder) > len(item.folder)
        if not is_override and not winner.has_words_of(item):
            reason, advice = f"{winner.path} has its name", "merge the two, or rename one"
            self.unread.append(Unread(item.path, "hidden", reason, advice, item.real, winner.path))

    def _expands_imports(self, item: Item) -> bool:
        reads = self.tool.project
        if reads.setting and reads.imports and item.kind == "instructions":
            return True  # it treats each file that its setting lists like its own
        return item.place in reads.imports or item.place in self.loading.imports

    def _import_into(self, importer: Item, chain: tuple[str, ...]) -> None:
        folder = importer.folder
        for written in dict.fromkeys(imported_paths(importer.text)):
            path = paths.normal(paths.parent(importer.real), written)
            real = self.tree.shared_file(path)
            is_known = self._is_loaded(real, folder) and not self._repeats(real, folder)
            file = NativeFile("instructions", path, real, path)
            if not real or real in chain or is_known or not self._may_follow(file):
                continue
            try:
                text = self.tree.content(file, text_place(path)).text
            except SkillcError:
                continue
            item = replace(importer, kind="instructions", name=path, path=path, real=real)
            item = replace(item, text=text, imported_by=importer.path, is_section=False)
            self._loaded.setdefault(real, []).append(folder)
            for part in parts_of(item):
                self.items.append(part)
                if len(chain) < self.loading.import_depth:
                    self._import_into(part, (*chain, real))

    def _repeats(self, real: str, folder: str) -> bool:
        """Files that import each other could otherwise multiply without end."""
        return self.loading.repeats_imports and self._loaded[real].count(folder) < _MOST_REPEATS

"""What one tool makes of a tree's native files: which it drops, hides, merges and imports."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends import blocks, settings
from skillc.backends.tools import Flaw, Tool
from skillc.diagnostics import SkillcError
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.native_dialects import NativePlace
from skillc.ir import Activation, Texts
from skillc.markdown import imported_paths
from skillc.scalars import FLAGS
from skillc.text import shorten, split_outside_brackets
from skillc.view.model import Item, Unread, View, words_of
from skillc.view.places import text_place
from skillc.view.reading import Content
from skillc.view.tree import NativeFile, NativeTree

_DEEPEST_IMPORT = 5
_FIRST_LINE = 100  # characters, which stand in for a missing description
_FLAWS: dict[Flaw, tuple[str, str]] = {
    "bad-yaml": ("its frontmatter is not valid YAML", "put each value with `: ` in quotes"),
    "bom": ("it starts with a byte order mark", "save it as plain UTF-8"),
    "text-above": ("it does not start with frontmatter", "make `---` its first line"),
    "no-name": ("it has no `name`", "add one"),
    "no-description": ("it has no `description`", "add one"),
    "long-name": ("its name is over 64 characters", "shorten it"),
    "long-description": ("its description is over 1,024 characters", "shorten it"),
    "nested": ("it lies more than one folder deep", "move it up"),
    "linked-folder": ("its folder is a link", "put the folder itself there"),
    "linked-file": ("its file is a link", "link the folder instead"),
}


def views_of(tree: NativeTree, instructions_only: bool = False) -> dict[str, View]:
    """For each of the tree's tools, by name."""
    loaders = [_Loader(tree, tool, instructions_only) for tool in tree.tools]
    tree.gather(pair for loader in loaders for pair in loader.places)
    return {loader.tool.name: loader.view() for loader in loaders}


class _Loader:
    def __init__(self, tree: NativeTree, tool: Tool, instructions_only: bool) -> None:
        self.tree, self.tool, self.loading = tree, tool, tool.loading
        self.items: list[Item] = []
        self.unread: list[Unread] = []
        self.places: list[tuple[str, NativePlace]] = []
        for folder in tree.folders:
            for place in self._places_in(folder):
                if not instructions_only or place.name or place.path in tool.project.imports:
                    self.places.append((folder, place))
        self._by_path = {(folder, place.path): place for folder, place in self.places}
        self._by_name: dict[tuple[str, str], Item] = {}
        self._loaded: dict[str, list[str]] = {}  # by real path: the folders that have it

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
        unread = [one for one in self.unread if one.real not in self._loaded]
        return View(self.tool, self.items, unread)

    def _places_in(self, folder: str) -> Iterator[NativePlace]:
        setting, listed = self.tool.project.setting, self._listed(folder)
        places = self.tree.places[self.tool.name]
        for place in places:
            is_unlisted = setting and place.path in setting.governs and place.path not in listed
            if not is_unlisted and not (folder and self._is_root_only(place)):
                yield place
        known = {place.path for place in places}
        yield from (text_place(path) for path in listed if path not in known)

    def _is_root_only(self, place: NativePlace) -> bool:
        form = self.tool.project.places().get(place.path)
        return bool(form and self.tree.registry.form(form).kind in self.tool.root_only)

    def _listed(self, folder: str) -> list[str]:
        """The list under the tool's setting: the folder's own, or else the root's."""
        if not (setting := self.tool.project.setting):
            return []
        for holder in (folder, "") if "block" in self.tool.inherits else (folder,):
            if real := self.tree.shared_file(paths.join(holder, setting.file)):
                with suppress(SkillcError):  # the tool cannot read it either
                    found = settings.listed(self.tree.files.read_text(real), real, setting.key)
                    names = setting.default if found is None else found
                    return [paths.normal("", name) for name in names if not paths.is_outside(name)]
        return list(setting.default)

    def _hider(self, folder: str, place: NativePlace) -> str:
        reads = self.tool.project
        for hider, victims in reads.hides.items():
            for holder in (folder, "") if reads.hides_above else (folder,):
                other = self._by_path.get((holder, hider)) if place.path in victims else None
                if other and self.tree.found(holder, other).files:
                    return paths.join(holder, hider)
        return ""

    def _is_loaded(self, real: str, folder: str) -> bool:
        """A file that two links lead to counts once."""
        return any(paths.is_within(folder, other) for other in self._loaded.get(real, ()))

    def _load(self, file: NativeFile, folder: str, place: NativePlace) -> None:
        try:
            content = self.tree.content(file, place)
        except SkillcError as problem:
            cause = problem.diagnostics[0]
            reason = cause.message.removeprefix("its tool never loads it, since ")
            self.unread.append(Unread(file.path, "dropped", reason, cause.help, file.real))
            return
        if fault := self._fault(file, content, place):
            self.unread.append(Unread(file.path, "dropped", *fault, file.real))
            return
        item = self._item(file, content, folder, place)
        if item.is_typed and not self.loading.lists_twice:
            winner = self._by_name.setdefault((folder, item.name), item)
            if winner is not item:
                self._lose_to(winner, item)
                return
        self._loaded.setdefault(file.real, []).append(folder)
        if not self._is_merged(item):
            self.items += self._split(item) if item.activation == "always" else [item]

    def _fault(
        self, file: NativeFile, content: Content, place: NativePlace
    ) -> tuple[str, str] | None:
        if file.kind in ("rule", "command") and "/" in file.inner and not place.nested:
            return _FLAWS["nested"]
        flaws = (flaw for flaw in (*file.flaws, *content.flaws) if flaw in self.loading.drops)
        return next((_FLAWS[flaw] for flaw in flaws), None)

    def _lose_to(self, winner: Item, item: Item) -> None:
        if words_of(winner.text) != words_of(item.text):
            reason, advice = f"{winner.path} has its name", "merge the two, or rename one"
            self.unread.append(Unread(item.path, "hidden", reason, advice, item.real, winner.path))

    def _is_merged(self, item: Item) -> bool:
        if not self.loading.merges_texts or item.kind != "instructions" or item.folder:
            return False
        read = self.tree.files.read_bytes
        others = (other.real for other in self.items if other.kind == "instructions")
        return any(read(other) == read(item.real) for other in others)

    def _item(self, file: NativeFile, content: Content, folder: str, place: NativePlace) -> Item:
        keys = {key: value for key, value in content.keys.items() if key in self.loading.keys}
        name, activation, globs = file.inner, content.activation, content.globs
        if file.kind == "command":
            name = name.replace("/", place.separator)
        elif file.kind == "skill":
            named = "" if self.loading.names_by_folder else content.keys.get("name")
            name = named or paths.base(file.inner)
            activation, globs = self._skill_activation(file, keys)
        keys.pop(MANUAL_KEY, None)  # the activation says it
        description = content.description
        if not description and activation == "auto":
            description = shorten(content.text.partition("\n")[0].lstrip("# "), _FIRST_LINE)
        location = (folder, place.path, file.path, file.real)
        return Item(file.kind, name, *location, activation, content.text, description, globs, keys)

    def _skill_activation(self, file: NativeFile, keys: dict[str, str]) -> tuple[Activation, Texts]:
        marks = {key: yaml.strip("- \n") for key, yaml in self.tool.manual_keys.items()}
        is_marked = bool(marks) and marks.items() <= keys.items()
        if is_marked or FLAGS.get(keys.get(MANUAL_KEY, "").lower()) or self._has_manual_file(file):
            return "manual", ()
        globs = tuple(split_outside_brackets(keys.pop("paths", "")))
        return ("files" if globs else "auto"), globs

    def _has_manual_file(self, file: NativeFile) -> bool:
        marker, files = self.tool.manual_file, self.tree.files
        folder = paths.parent(file.real)
        if not marker or marker.path.partition("/")[0] not in files.listing(folder):
            return False
        with suppress(SkillcError):
            if real := self.tree.shared_file(f"{folder}/{marker.path}"):
                value = settings.value_at(files.read_text(real), real, marker.key)
                return str(value).lower() == marker.value
        return False

    def _split(self, item: Item) -> list[Item]:
        """A person's text, and each section of skillc's block."""
        data, block = item.text.encode(), None
        with suppress(SkillcError):
            block = blocks.find(data, item.path)
        if not block:
            return [item] if item.text else []
        own = blocks.persons_text(data).decode()
        parts = [replace(item, text=own)] if own else []
        for name, text in block.sections.items():
            parts.append(replace(item, kind="rule", name=name, text=text, is_section=True))
        return parts

    def _expands_imports(self, item: Item) -> bool:
        reads = self.tool.project
        if reads.setting and reads.imports and item.kind == "instructions":
            return True  # it treats each file that its setting lists like its own
        return item.place in reads.imports

    def _import_into(self, importer: Item, chain: tuple[str, ...]) -> None:
        for written in dict.fromkeys(imported_paths(importer.text)):
            path = paths.normal(paths.parent(importer.real), written)
            real = self.tree.shared_file(path)
            is_known = self._is_loaded(real, importer.folder) and not self.loading.repeats_imports
            if not real or real in chain or is_known:
                continue
            file = NativeFile("instructions", path, real, path)
            try:
                text = self.tree.content(file, text_place(path)).text
            except SkillcError:
                continue
            item = replace(importer, kind="instructions", name=path, path=path, real=real)
            item = replace(item, text=text, imported_by=importer.path, is_section=False)
            self._loaded.setdefault(real, []).append(importer.folder)
            for part in self._split(item):
                self.items.append(part)
                if len(chain) < _DEEPEST_IMPORT:
                    self._import_into(part, (*chain, real))

"""The skills and commands that a project offers its tools, and what each costs them."""

import re
from collections import Counter

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.engine.arrivals import built_tree
from skillc.engine.compile import Compilation
from skillc.frontends.native_dialects import NativePlace
from skillc.ir import SKILL_FILE
from skillc.names import slug
from skillc.routing.cards import INDEX_PREFIX
from skillc.text import estimate_tokens
from skillc.usage.rows import Load
from skillc.view.loading import views_of
from skillc.view.model import Item, View
from skillc.view.reading import Content, read_skill
from skillc.view.tree import NativeFile, NativeTree

_INDEXED = re.compile(rf"/([^/\s]+)/{re.escape(SKILL_FILE)}")


class _TreeWithoutBodies(NativeTree):
    """A large library's bodies would take 100 MB, and only a first line can reach a listing."""

    def __init__(self, whole: NativeTree) -> None:
        super().__init__(whole.files, whole.registry, whole.tools, whole.folders)
        self._skills: dict[str, Content] = {}  # by real path

    def content(self, file: NativeFile, place: NativePlace) -> Content:
        is_index = paths.base(file.inner).startswith(INDEX_PREFIX)  # its body names its members
        if is_index or not place.skills:
            return super().content(file, place)
        if file.real not in self._skills:
            skill = read_skill(self.files.read_bytes(file.real), file.real)
            self._skills[file.real] = replace(skill, text=skill.text.partition("\n")[0])
        return self._skills[file.real]


class Offered:
    """A log has only a skill's name, so the packages' skills of one name are one here."""

    def __init__(self, compilation: Compilation, tools: list[Tool]) -> None:
        self.names: dict[str, str] = {}  # by each spelling, as a slug
        self.rules: set[str] = set()  # always on, or by glob: these load with no trace
        self.indexes: set[str] = set()  # skills that skillc wrote from no source
        self.pointed_to: dict[str, set[str]] = {}  # by tool: the files that it is sent to read
        self.items: dict[str, dict[str, Item]] = {}  # by tool, then name
        self.tokens: dict[str, Counter[str]] = {}  # with every request, likewise
        self._sources: set[str] = set()  # the paths that no tool is sent to
        for scope in compilation.scopes:
            for key in scope.selected:
                skill = scope.skills[key]
                self.names[_spelling(skill.name)] = skill.name
                if skill.activation in ("always", "files"):
                    self.rules.add(skill.name)
                if not skill.origin.in_place:
                    self._sources.add(skill.origin.path)
        self._root = compilation.files.root.replace("\\", "/")
        sourced = set(self.names.values())
        generated = {file.path for one in compilation.outputs.files for file in one.files}
        for name, view in views_of(_TreeWithoutBodies(built_tree(compilation, tools))).items():
            self.items[name], self.pointed_to[name] = {}, set()
            for item in view.items:
                if item.is_own_section:
                    self.pointed_to[name].update(_INDEXED.findall(item.sent_text))
                if item.is_typed:
                    known_as = self._learn(item)
                    self.items[name].setdefault(known_as, item)
                    if item.real in generated and known_as not in sourced:
                        self.indexes.add(known_as)
            self.tokens[name] = self._costs(view)

    def skill_of(self, load: Load) -> str | None:
        """None for a skill of the user's own, and for a look at a source."""
        if load.file.removeprefix(f"{self._root}/").removeprefix("./") in self._sources:
            return None
        return self.names.get(_spelling(load.name))

    def _learn(self, item: Item) -> str:
        name = self.names.setdefault(_spelling(item.name), item.name)
        if item.kind == "skill":
            self.names.setdefault(_spelling(paths.base(paths.parent(item.path))), name)
        return name

    def _costs(self, view: View) -> Counter[str]:
        """A skill's entry in the tool's own listing, and its line in skillc's index."""
        costs: Counter[str] = Counter()
        for folder in {item.folder for item in view.items if item.is_listed}:
            listing = view.listing(folder)
            for number, item in enumerate(view.listed(folder)[: listing.named]):
                if item.folder == folder:
                    description = item.description if number < listing.described else ""
                    costs[self._learn(item)] += estimate_tokens(f"{item.name} {description}")
        for item in view.always_on():
            for line in item.sent_text.splitlines() if item.is_own_section else ():
                if (match := _INDEXED.search(line)) and match[1] in self.names:
                    costs[self.names[match[1]]] += estimate_tokens(line)
        return costs


def _spelling(name: str) -> str:
    return slug(name) or name

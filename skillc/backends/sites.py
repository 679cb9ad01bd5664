"""A layout, made concrete for one project or package: full paths, limits and markings."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from skillc import paths
from skillc.backends.placement import ExistingFiles, Holders, Layout, Placer, Purpose
from skillc.backends.registry import Registry
from skillc.backends.tools import BLOCK_FORM, SKILL_FORM, Form, Forms, ManualFile, Tool
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.spellings import WORDS, without_borrowers
from skillc.glob_meaning import GlobTrait, ToolGlobs, for_tool, shared_traits
from skillc.ir import Activation, Record, Texts
from skillc.resolve.specialize import Reading
from skillc.text import size

INLINE_INDEX_FILE = "AGENTS.md"
# For the files of a skill that no skills folder holds. No tool lists what is here.
STORE = ".agents/skill-files"


class Limit(Record, frozen=True):
    tool: str
    amount: int
    unit: str

    def cuts(self, text: str) -> bool:
        """A character takes one to four bytes, so most texts need no encoding."""
        may_be_cut = 4 * len(text) > self.amount
        return may_be_cut and (len(text) > self.amount or self.measure(text) > self.amount)

    def measure(self, text: str) -> int:
        return size(text) if self.unit == "bytes" else len(text)


class Place(Record, frozen=True):
    path: str  # from the root
    local: str  # from its own project or package
    form: Form
    limits: tuple[Limit, ...] = ()
    glob_prefix: str = ""  # the package's folder, where a tool matches globs from the root
    glob_traits: tuple[GlobTrait, ...] = ()
    # In place of a second copy for a tool that has the original: words that send the model to it,
    # or a line that imports it.
    pointer: Literal["", "words", "import"] = ""
    is_unlisted: bool = False  # marked manual, which only the tools that have the original heed
    spellings: Texts = ()  # of the tools that read a skills folder; otherwise the form decides
    drops_mentions: bool = False  # a tool takes any `@word` here for an import
    readers: Texts = ()  # the tools that find a skills folder

    def globs(self, globs: Texts) -> ToolGlobs:
        return for_tool(globs, self.glob_traits, self.glob_prefix)

    def file(self, name: str) -> str:
        """The file that holds a skill's text here."""
        return self.form.file(self.path, name)


class Variant(Record, frozen=True):
    """A skill's text for some of the tools."""

    site: "Site"
    tools: Texts = ()
    reading: Reading | None = None  # None: the plain one
    activation: Activation | None = None


class Site(Record, frozen=True):
    """Everywhere that one kind of skill goes."""

    folder: str  # of the project or package
    places: tuple[Place, ...]
    store: Place
    inherited: "Site | None" = None
    on_request: bool = False  # some tool cannot be kept from listing it
    manual_files: tuple[ManualFile, ...] = ()
    manual_keys: dict[str, str] = {}
    reserved: dict[str, str] = {}  # a name, and the tool that reserves it
    is_for_original: bool = False  # the source is in place, and keeps its own files
    variants: tuple[Variant, ...] = ()  # where its text differs by tool; they share no place

    def all_variants(self) -> tuple[Variant, ...]:
        return self.variants or (Variant(self),)

    def variant_for(self, tool: str) -> Variant:
        return next((one for one in self.variants if tool in one.tools), self.all_variants()[0])

    def all_places(self) -> tuple[Place, ...]:
        return self.places + (self.inherited.places if self.inherited else ())

    def folders(self) -> list[Place]:
        return [place for place in self.places if place.form.is_folder]

    def text_place(self, near: str = "") -> Place | None:
        """Where to send a reader: a skills folder, and the one they are reading if possible."""
        places = self.all_places()
        folders = [place for place in places if place.form.is_folder]
        same = [place for place in folders if place.local == near]
        readable = [place for place in places if place.form.syntax != "toml"]
        return next(iter(same or folders or readable or places), None)

    def files_place(self, near: str = "") -> Place:
        """Where a skill's own files are."""
        place = self.text_place(near)
        if place and place.form.is_folder:
            return place
        return self.inherited.store if self.inherited and not self.places else self.store


class Sites:
    """The sites of one project or package, each computed when a skill first needs it."""

    def __init__(
        self,
        folder: str,
        tools: list[Tool],
        added: list[Tool],
        existing: ExistingFiles,
        registry: Registry,
        inline_index: bool,
        store: str = STORE,
    ) -> None:
        """`added` tools are built for this run only, and change nothing for the others."""
        self.folder, self.registry, self.inline_index = folder, registry, inline_index
        self.configured, self.tools = tools, [*tools, *added]
        form = registry.form(SKILL_FORM)
        self.store = Place(paths.join(folder, store), store, form, spellings=(WORDS,))
        self.placers = [Placer(tools, existing, registry.form)]
        if added:
            self.placers.append(Placer(self.tools, existing, registry.form))
        self._layouts: dict[object, list[Layout]] = {}

    def layouts(
        self,
        purpose: Purpose,
        only: frozenset[str] | None = None,
        inherited: Site | None = None,
        overridden: Site | None = None,
        barred: Texts = (),
    ) -> list[Layout]:
        """For the configured tools and then, if there are any, with the added ones."""
        above = {place.local: place.form.name for place in inherited.places} if inherited else {}
        winning = self._winning_folders(overridden, only) if overridden else {}
        winning = {path: form for path, form in winning.items() if path not in barred}
        key = (purpose, only, tuple(above), tuple(winning), barred)
        if key not in self._layouts:
            self._layouts[key] = self._compute(
                purpose, only, above, self.placers, None, winning, barred
            )
        return self._layouts[key]

    def store_for(self, tool: Tool) -> Place:
        """For the files of a text that is a tool's own. No skill's name has a dot."""
        below = f"/for.{tool.name}"
        return replace(self.store, path=self.store.path + below, local=self.store.local + below)

    def _winning_folders(self, root: Site, only: frozenset[str] | None) -> Forms:
        """A tool that keeps one skill of a name goes by place before it goes by nearness. So an
        override must be in the place where the root's skill would win."""
        folders, winning = [place.local for place in root.folders()], Forms()
        for tool in self.configured:
            if tool.merges_copies and "skill" in tool.inherits and (not only or tool.name in only):
                ranked = ranked_folders(tool, self.placers[0].reads[tool.name].skills)
                if first := next((path for path in ranked if path in folders), None):
                    winning[first] = SKILL_FORM
        return winning

    def for_original(
        self, purpose: Activation, only: frozenset[str], holders: Holders, guarded: list[Tool]
    ) -> tuple[Layout, Site]:
        """For a source in place. `only` those tools lack it; `guarded` ones need be no targets."""
        outsiders = [t for t in guarded if t.name in holders.names and t not in self.tools]
        placers = []
        for placer in self.placers:
            placers.append(Placer([*placer.tools, *outsiders], placer.existing, placer.form))
        layouts = self._compute(purpose, only, {}, placers, holders)
        site = self.site(layouts, purpose, None)
        tools = {tool.name: tool for tool in placers[-1].tools}
        places = []
        for place in site.places:
            places.append(
                _without_second_copy(place, layouts[-1], purpose, tools, holders.replacing)
            )
        site = replace(site, places=tuple(places), is_for_original=True)
        return replace(layouts[-1], twice=[]), site

    def _compute(
        self,
        purpose: Purpose,
        only: frozenset[str] | None,
        above: dict[str, str],
        placers: list[Placer],
        holders: Holders | None = None,
        taken: Forms | None = None,
        barred: Texts = (),
    ) -> list[Layout]:
        inline = {INLINE_INDEX_FILE: BLOCK_FORM} if self.inline_index else {}
        fixed = inline if purpose == "index" else taken or {}
        occupied = [] if purpose == "index" else [*inline]
        if purpose == "always" and not holders and (only is not None or above):
            occupied += self.layouts("always")[0].places
        layouts = []
        for placer in placers:
            audience = [tool.name for tool in placer.tools if only is None or tool.name in only]
            if purpose == "index":
                audience = [name for name in audience if placer.reads[name].index]
            layouts.append(placer.place(purpose, audience, fixed, above, occupied, holders, barred))
            fixed = layouts[-1].places
        return layouts

    def site(self, layouts: list[Layout], purpose: Purpose, inherited: Site | None) -> Site:
        first, whole = layouts[0], layouts[-1]
        # Copies of a skill must be the same, since a tool that finds two may take either.
        folders = [path for path, form in first.places.items() if form == SKILL_FORM]
        places = []
        for path in {**first.places, **whole.places}:
            layout = first if path in first.places else whole
            readers = self._readers(layout, folders if path in folders else [path])
            form = self.registry.form(whole.places[path])
            from_root = form.globs and any(tool.globs_from_root for tool in readers)
            limits, prefix = _limits(readers, form), self.folder if from_root else ""
            traits = shared_traits([tool.glob_traits for tool in readers if form.globs])
            place = Place(paths.join(self.folder, path), path, form, limits, prefix, traits)
            places.append(_with_spellings(place, layout, self._readers(layout, [path])))
        site = Site(self.folder, tuple(places), self.store, inherited)
        readers = self._readers(whole, [place.local for place in site.folders()])
        reserved = {name: tool.title for tool in readers for name in tool.reserved}
        if purpose != "manual":
            return replace(site, reserved=reserved)
        return replace(
            site,
            reserved=reserved,
            on_request=bool(whole.exposed),
            manual_files=tuple(dict.fromkeys(t.manual_file for t in readers if t.manual_file)),
            manual_keys={key: yaml for tool in readers for key, yaml in tool.manual_keys.items()},
        )

    def _readers(self, layout: Layout, places: Iterable[str]) -> list[Tool]:
        wanted = set(places)
        return [
            tool for tool in self.tools if not wanted.isdisjoint(layout.seen.get(tool.name, ()))
        ]


def ranked_folders(tool: Tool, folders: Texts) -> list[str]:
    """The one whose copy of a name wins comes first."""
    return sorted(folders, key=lambda path: path not in tool.loading.prefers)


def _without_second_copy(
    place: Place, layout: Layout, activation: Activation, tools: dict[str, Tool], replacing: Texts
) -> Place:
    repeated = (name for name in layout.twice if layout.served.get(name) != place.local)
    names = [name for name in repeated if place.local in layout.seen[name]]
    holders = [tools[name] for name in (*layout.overlaps.get(place.local, ()), *names)]
    if place.form.is_folder:  # a pointer must not take the original's place
        holders = [tool for tool in holders if tool.name not in replacing]
    if not holders or activation == "manual":  # no model is sent a command unasked
        return place
    served = [tools[name] for name, local in layout.served.items() if local == place.local]
    importing = [tool for tool in (*served, *holders) if place.local in tool.project.imports]
    heeding = [tool for tool in (*served, *holders) if MANUAL_KEY in tool.loading.keys]
    pointer: Literal["words", "import"] = "words"
    if activation == "always" and importing == served:
        pointer = "import"
    return replace(place, pointer=pointer, is_unlisted=place.form.is_folder and heeding == holders)


def _with_spellings(place: Place, layout: Layout, readers: list[Tool]) -> Place:
    if not place.form.is_folder:
        drops = place.form.is_shared and any(tool.drops_mentions for tool in readers)
        return replace(place, drops_mentions=drops)
    folders = {path for path, form in layout.places.items() if form == SKILL_FORM}
    names: set[str] = set()
    for tool in readers:
        if layout.served.get(tool.name) not in folders:  # a command of its own beats any folder
            continue
        has_other_copy = len(folders.intersection(layout.seen[tool.name])) > 1
        if tool.garbles_spellings or not has_other_copy:
            names.add(tool.spelling)
    if len(folders) > 1:  # this one is not the copy for all tools
        names = without_borrowers(names)
    place = replace(place, readers=tuple(tool.name for tool in readers))
    return replace(place, spellings=tuple(sorted(names)) or (WORDS,))


def _limits(readers: list[Tool], form: Form) -> tuple[Limit, ...]:
    amounts = ((tool, getattr(tool.limits, form.kind, 0)) for tool in readers)
    return tuple(Limit(tool.title, amount, tool.limits.unit) for tool, amount in amounts if amount)

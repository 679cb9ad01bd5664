"""`listing`: the skills that a tool has no room for go on a shelf, behind a few index skills."""

from functools import partial

from msgspec.structs import replace

from skillc import paths
from skillc.backends.filters import Words
from skillc.backends.heading import DESCRIPTION_LIMIT, heading
from skillc.backends.index_skills import LARGEST_INDEX
from skillc.backends.sites import STORE, Site, Sites
from skillc.backends.tools import Tool
from skillc.checks import reach
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.existing import ExistingInProject
from skillc.engine.compile.index_planning import USUAL_NAME, Room, ShelfPart, plan_indexes
from skillc.engine.compile.resolving import ResolvedScope
from skillc.engine.compile.shelf import IndexSkill, Placement, Shelf
from skillc.ir import SKILL_FILE, Outline, Texts, fingerprint
from skillc.resolve import selection
from skillc.routing.cards import INDEX_PREFIX, Member

_INDEX_SKILLS: Table[list[IndexSkill]] = Table("index skills", list[IndexSkill])
# Of a budget. The rest is for the skills that a tool brings or finds elsewhere, and for packages.
_SHARE, _SHARE_ABOVE_PACKAGES = 0.9, 0.6


class Shelving:
    def __init__(
        self, scope: ResolvedScope, sites: Sites, say: Words, placements: dict[str, Placement]
    ) -> None:
        """`placements` are those of the sound skills, and are changed to match the shelf."""
        self.scope, self.sites, self.say, self.placements = scope, sites, say, placements
        self.usual: dict[str, Placement] = {}
        self.index_of: dict[str, IndexSkill] = {}
        self.listed: dict[str, str] = {}
        for name, placement in placements.items():
            programs, on_request = scope.relations(name).programs, placement.site.on_request
            self.listed[name] = heading(scope.skills[name], on_request, say, programs).listed

    def inherit(self, name: str, index: IndexSkill, root: Site) -> None:
        """A skill that the root has shelved, as a package finds it."""
        self.usual[name] = usual = self.placements[name]
        gone = set(index.folders).difference(usual.layout.places)
        site = replace(usual.site, inherited=root)
        self.placements[name] = _without(usual, gone, site, self.sites.store.local)
        self.index_of[name] = index

    def shelf(self, memo: Memo, existing: ExistingInProject) -> Shelf:
        closed = self._closed_folders()
        parts = self._shelve(closed) if closed else []
        indexes: list[IndexSkill] = []
        if parts:
            readers = {name for part in parts for name in part.tools}
            rooms = [self._room(tool) for tool in self._budgeted() if tool.name in readers]
            names = [*self.scope.declared, *(index.name for index in self.index_of.values())]
            taken = {name for name in names if name.startswith(INDEX_PREFIX)}
            while True:
                inputs = (parts, rooms, sorted(taken), self.scope.config.locale)
                make = partial(plan_indexes, parts, rooms, set(taken), self.say)
                indexes = memo.get(_INDEX_SKILLS, self.scope.folder, inputs, make)
                clashing = {one.name for one in indexes if _has_persons_name(one, existing)}
                if not clashing:
                    break
                taken |= clashing
        self.index_of |= {name: index for index in indexes for name in index.members}
        return Shelf(indexes, self.index_of, self.usual)

    def _budgeted(self) -> list[Tool]:
        """A tool that `-t` adds changes nothing for the others."""
        return [tool for tool in self.sites.configured if tool.limits.listing or tool.limits.names]

    def _entries(self, tool: Tool) -> list[tuple[str, str]]:
        indexes = Shelf(index_of=self.index_of).listed_by(tool.name)
        entries = [(index.name, index.description) for index in indexes]
        for name, placement in self.placements.items():
            if reach.is_listed(self.scope.skills[name], placement.layout, tool):
                entries.append((name, self.listed[name]))
        return entries

    def _closed_folders(self) -> set[str]:
        """Those of each tool that is over its budget, or that has one and shares such a folder."""
        distinct = {id(one): one for one in self.placements.values()}.values()
        folders: dict[str, set[str]] = {}
        closed: set[str] = set()
        for tool in self._budgeted():
            folders[tool.name] = {
                place.local
                for one in distinct
                for place in one.site.folders()
                if place.local in one.layout.seen.get(tool.name, ())
            }
            if not reach.fits(tool, reach.listing(tool, self._entries(tool))):
                closed |= folders[tool.name]
        while sharing := [own for own in folders.values() if own & closed and own - closed]:
            closed = closed.union(*sharing)
        return closed

    def _shelve(self, closed: set[str]) -> list[ShelfPart]:
        scope, store = self.scope, self.sites.store
        listing = scope.config.listing
        kept = selection.matched(listing.keep if listing else (), scope.names)
        moved: dict[int, tuple[Placement, ShelfPart]] = {}  # by the usual placement
        parts: dict[Texts, ShelfPart] = {}
        sources = _source_labels(scope)
        for name, usual in list(self.placements.items()):
            skill, site = scope.skills[name], usual.site
            is_fixed = skill.activation != "auto" or skill.origin.in_place or site.variants
            gone = tuple(place.local for place in site.folders() if place.local in closed)
            if name in kept or is_fixed or not gone:
                continue
            if id(usual) not in moved:
                places = (*(place for place in site.places if place.local not in gone), store)
                placement = _without(usual, set(gone), replace(site, places=places), store.local)
                moved[id(usual)] = placement, parts.setdefault(gone, self._part(usual, gone))
            self.usual.setdefault(name, usual)
            self.placements[name], part = moved[id(usual)]
            folder = _folder_below(skill, sources)
            part.members.append(Member(name, self.listed[name], folder, skill.all_tags))
        return sorted(parts.values(), key=lambda one: (-len(one.members), one.folders))

    def _part(self, usual: Placement, gone: Texts) -> ShelfPart:
        tools = [name for name, seen in usual.layout.seen.items() if not set(gone).isdisjoint(seen)]
        places = [place for place in usual.site.places if place.local in gone]
        limits = [limit.amount for place in places for limit in place.limits]
        return ShelfPart([], gone, tuple(tools), min([LARGEST_INDEX, *limits]))

    def _room(self, tool: Tool) -> Room:
        limits, entries = tool.limits, self._entries(tool)
        has_packages = not self.scope.folder and bool(self.scope.config.packages)
        share = _SHARE_ABOVE_PACKAGES if has_packages else _SHARE
        if limits.listing:
            used = reach.listing(tool, entries).characters
            return int(limits.listing * share) - used, limits.listing_entry
        used = sum(len(name) + limits.name_entry for name, _ in entries)
        # It lists names only, so an index may have any description if its name has room.
        slots = (int(limits.names * share) - used) // (limits.name_entry + USUAL_NAME)
        return slots * (DESCRIPTION_LIMIT + USUAL_NAME), 0


def _has_persons_name(index: IndexSkill, existing: ExistingInProject) -> bool:
    """A file that leads to the shelf is an index whose record was lost."""
    for folder in index.folders:
        path = paths.join(existing.folder, f"{folder}/{index.name}/{SKILL_FILE}")
        text = b"" if existing.records.owns(path) else existing.persons_text(path)
        if text and paths.base(STORE).encode() not in text:
            return True
    return False


def _without(usual: Placement, gone: set[str], site: Site, shelf: str) -> Placement:
    layout = usual.layout
    seen = {
        tool: tuple(path for path in found if path not in gone)
        for tool, found in layout.seen.items()
    }
    served = {}
    for tool, path in layout.served.items():
        served[tool] = next(iter(seen[tool]), shelf) if path in gone else path
    twice = [tool for tool in layout.twice if len(seen[tool]) > 1]
    layout = replace(layout, seen=seen, served=served, twice=twice)
    return Placement(layout, site, fingerprint(site))


def _folder_below(skill: Outline, sources: dict[str, str]) -> str:
    """The top-most folder around a skill, inside its source folder. Else the nearest one."""
    around = paths.parent(skill.origin.folder or skill.origin.path)
    if around in sources:
        return sources[around]
    for source in sources:
        if paths.is_within(around, source):
            return paths.relative(around, source).partition("/")[0]
    return _folder_label(around)


def _folder_label(path: str) -> str:
    """Most libraries and plugins have a folder named `skills`, so the one above says more."""
    return paths.base(path.removesuffix("/skills"))


def _source_labels(scope: ResolvedScope) -> dict[str, str]:
    """By path. The name of the first says nothing about its skills."""
    labels = {}
    for one in scope.project.scopes:
        for number, path in enumerate(one.source_paths):
            labels[path] = _folder_label(path) if number else ""
    return labels

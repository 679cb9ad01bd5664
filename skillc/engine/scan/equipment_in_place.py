"""Subagents and servers in tools' own files, as sources, and who has each."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, Span, error, note
from skillc.engine.project import AuthoredFiles
from skillc.engine.project.in_place import InPlace
from skillc.engine.request import Request
from skillc.engine.scan.declarations import Declarations
from skillc.engine.scan.recognise import UNWRITABLE, unusable_name
from skillc.engine.scan.sources import Source
from skillc.equipment import Equipment
from skillc.frontends.skills import NOT_CARRIED
from skillc.ir import Origin, Skill, Texts
from skillc.view.equipment.homes import SOURCE_KINDS, homes_of, owned_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import EquipmentView, Loaded
from skillc.view.model import Unread


class EquipmentInPlace:
    """`declarations` are the other sources, by folder. Of one name, those win."""

    def __init__(
        self, files: AuthoredFiles, request: Request, declarations: dict[str, Declarations]
    ) -> None:
        self.files, self.request, self.declarations = files, request, dict(declarations)
        self.project, self.diagnostics = files.project, list[Diagnostic]()
        entries = [entry for entry in self.project.in_place if entry.place.is_equipment]
        entries = [entry for entry in entries if entry.folder in declarations]
        folders = sorted({entry.folder for entry in entries})
        self._tools = self.project.registry.all()
        self._shared = EquipmentTree(files, folders, shared_only=True)
        everything = EquipmentTree(files, folders)
        self._views = [everything.view(tool, SOURCE_KINDS) for tool in self._tools]
        for folder in folders:
            self._declare(folder, [entry for entry in entries if entry.folder == folder])

    def _declare(self, folder: str, entries: list[InPlace]) -> None:
        sources: dict[str, Source] = {}
        for entry, item in self._distinct(entries, set(self.declarations[folder].equipment)):
            origin = Origin(item.real, in_place=True, private=self.files.private.get(item.real, 0))
            source = sources.setdefault(item.real, Source(origin))
            holders = self._holders(item)
            if portable := item.native.portable:
                origin = replace(origin, marks=portable.origin.marks)
                common = replace(portable.common, origin=origin, targets=entry.entry.targets)
                at_home = () if self.request.user else holders  # no tool has it there yet
                source.equipment.append(replace(portable, common=common, holders=at_home))
            else:
                source.equipment.append(_confined(item, origin, holders))
                source.diagnostics += self._not_carried(item, entry, holders)
        self.declarations[folder] = self.declarations[folder].with_sources(list(sources.values()))

    def _distinct(
        self, entries: list[InPlace], taken: set[str]
    ) -> Iterator[tuple[InPlace, Loaded]]:
        """Hand-made copies are one item, and the first in `sources` stands for all."""
        kept = EquipmentView(Tool())
        for entry in entries:
            for item in self._items(entry):
                twin = kept.like(item)
                is_copy = twin and (twin.real != item.real or twin.name == item.name)
                if not is_copy and key_of(item) not in taken:
                    kept.items.append(item)
                    yield entry, item

    def _items(self, entry: InPlace) -> Iterator[Loaded]:
        def is_listed(path: str) -> bool:
            return paths.is_within(path, entry.path) and not entry.excludes(path)

        home, unread = owned_homes(self._tools)[entry.place.path], list[Unread]()
        for item in self._shared.items_in(entry.folder, home, unread):
            if is_listed(item.path) and UNWRITABLE.search(item.path + item.real):
                self.diagnostics.append(
                    unusable_name(item.real if item.path.isprintable() else item.path)
                )
            elif is_listed(item.path) and item.native.flaw and item.kind == "agent":
                self._report_broken(item.real, item.native.flaw)
            elif is_listed(item.path) and not item.native.flaw:
                yield item
        for fault in unread:
            if is_listed(fault.path) and UNWRITABLE.search(fault.path):
                self.diagnostics.append(unusable_name(fault.path))
            elif is_listed(fault.path):
                self._report_broken(fault.real, fault.reason)

    def _report_broken(self, path: str, reason: str) -> None:
        """That stops no build, unless the other tools have a copy to lose."""
        if self.request.as_it_lies:
            return  # `check` says so, with the tools that pass it over
        problem = error("never-loads", f"{path} cannot be loaded: {reason}", Span(path), "mend it")
        if not self.files.records.has_source(path):
            notes = ("until then, other tools get no copy of it",)
            problem = replace(problem, severity="warning", notes=notes)
        self.diagnostics.append(problem)

    def _holders(self, item: Loaded) -> Texts:
        """The tools that have it. One whose own file has a version that it drops, or that git
        ignores, counts too: no copy could be written there."""
        names = []
        for view in self._views:
            versions = [
                one
                for one in (*view.items, *view.dropped)
                if one.folder == item.folder and one.is_version_of(item)
            ]
            if any(not one.is_borrowed or self._is_shared(one) for one in versions):
                names.append(view.tool.name)
        return tuple(names)

    def _is_shared(self, item: Loaded) -> bool:
        return not item.native.flaw and not self.files.ignored([item.real])

    def _not_carried(self, item: Loaded, entry: InPlace, holders: Texts) -> list[Diagnostic]:
        scope = next(scope for scope in self.project.scopes if scope.folder == item.folder)
        meant = self.project.registry.named(entry.entry.targets) or scope.tools
        titles = []
        for tool in scope.tools:
            if tool in meant and tool.name not in holders and homes_of([tool], (item.native.kind,)):
                titles.append(tool.title)
        if not titles or self.request.as_it_lies:
            return []
        message = f"the {item.noun} `{item.name}` is not given to {', '.join(titles)}"
        message += f": {item.native.obstacle}"
        return [note(NOT_CARRIED, message, Span(item.real))]


def key_of(item: Loaded) -> str:
    portable = item.native.portable
    return portable.key if portable else f"{item.kind}:{item.name}"


def _confined(item: Loaded, origin: Origin, holders: Texts) -> Equipment:
    """It can be required and listed, but is written for no tool."""
    common = Skill(name=item.name, kind=item.native.kind, origin=origin, targets=holders)
    return Equipment(common, holders=holders)

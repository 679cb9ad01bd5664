"""The subagents and servers that an import could take, each with its hand-made copies."""

from dataclasses import dataclass, field

from skillc import paths
from skillc.authoring.start import package_folders
from skillc.config import SourcePath
from skillc.diagnostics import Diagnostic, Span, quoted, warning
from skillc.engine.compile import Compilation
from skillc.engine.project import AuthoredFiles
from skillc.equipment import Equipment
from skillc.frontends.native import NOT_CARRIED
from skillc.importing.hand_edit import CODE
from skillc.view.equipment.findings import differing_parts
from skillc.view.equipment.homes import KINDS, Home, home_around, homes_of, owned_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import Loaded
from skillc.view.model import Unread


@dataclass(eq=False)
class EquipmentFind:
    item: Equipment
    originals: list[Loaded]  # the first stands for all
    owners: list[str] = field(default_factory=list)  # the tools whose files those are
    entry: SourcePath | None = None  # of `sources`
    source: str = ""  # the file that it goes to

    @property
    def first(self) -> Loaded:
        return self.originals[0]


def left_alone(item: Loaded, reason: str, advice: str = "", code: str = NOT_CARRIED) -> Diagnostic:
    message = f"the {item.noun} `{item.name}` in {item.path} is left alone: {reason}"
    return warning(code, message, Span(item.path), advice)


def _only_generated(path: str) -> Diagnostic:
    message = f"skillc's own entries in {path} are not imported, nor is an edit of one"
    advice = "make the edit in the server's or hook's source, then run `skillc build --force`"
    return warning(CODE, message, Span(path), advice)


class EquipmentFinder:
    def __init__(self, before: Compilation, given: list[str] | None) -> None:
        self.before, self.given, self.project = before, given, before.project
        self.finds: list[EquipmentFind] = []
        self.diagnostics: list[Diagnostic] = []
        self._named: set[str] = set()  # the files that were looked into
        folders, tools = package_folders(self.project), self.project.registry.all()
        self._files = AuthoredFiles(self.project, before.records)
        self._tree = EquipmentTree(self._files, folders)
        for folder in folders:
            for copies in self._copies_in(folder, list(owned_homes(tools).values())):
                if any(self._is_asked_for(item.path) for _, item in copies):
                    self._take(copies)
            for home in homes_of(tools, ("hook",)) if given else ():
                self._leave_hooks(folder, home)
        for path in given or ():
            if paths.is_absolute(path):
                continue
            if before.records.has_entries_in(path) and not self.finds:
                self.diagnostics.append(_only_generated(path))
            elif (found := home_around(path, tools, KINDS)) and found[0] not in folders:
                message = f"{path} is left alone: {found[0]} is no package of this project"
                advice = "add that to `packages`, or use it as a source in place"
                self.diagnostics.append(warning(NOT_CARRIED, message, Span(path), advice))

    def _is_asked_for(self, path: str) -> bool:
        return self.given is None or any(paths.is_within(path, one) for one in self.given)

    def _copies_in(self, folder: str, homes: list[Home]) -> list[list[tuple[Home, Loaded]]]:
        """By item, in the order of `sources`."""
        unread: list[Unread] = []
        found = [
            (home, item) for home in homes for item in self._tree.items_in(folder, home, unread)
        ]
        for fault in unread:
            if self._is_asked_for(fault.path):
                message = f"{fault.path} is left alone: {fault.reason}"
                self.diagnostics.append(warning(NOT_CARRIED, message, Span(fault.path), "mend it"))
        groups: dict[object, list[tuple[Home, Loaded]]] = {}
        for home, item in sorted(found, key=lambda pair: self._rank(pair[1])):
            groups.setdefault(item.identity, []).append((home, item))
        return list(groups.values())

    def _rank(self, item: Loaded) -> int:
        """The number of its entry among those in place, or one past the last."""
        entries = self.project.in_place
        around = (n for n, one in enumerate(entries) if paths.is_within(item.path, one.path))
        return next(around, len(entries))

    def _entry_of(self, item: Loaded) -> SourcePath | None:
        rank, entries = self._rank(item), self.project.in_place
        return entries[rank].entry if rank < len(entries) else None

    def _take(self, copies: list[tuple[Home, Loaded]]) -> None:
        """All the copies move, or none: a build could not write where one stays."""
        ignored = self._files.ignored([item.real for _, item in copies])
        if self.given is None and all(item.real in ignored for _, item in copies):
            return
        for _, item in copies:
            if reason := self._reason_to_stay(item, item.real in ignored):
                self.diagnostics.append(left_alone(item, reason))
                return
        originals = [item for _, item in copies]
        for other in originals[1:]:
            if parts := differing_parts(originals[0], other):
                reason = f"its copy in {other.path} differs, in its {' and '.join(parts)}"
                advice = "make them agree or keep just one, and import it again"
                self.diagnostics.append(left_alone(originals[0], reason, advice, "differing-copy"))
                return
        if portable := originals[0].native.portable:
            owners = list(dict.fromkeys(home.tool.name for home, _ in copies))
            self.finds.append(
                EquipmentFind(portable, originals, owners, self._entry_of(originals[0]))
            )

    def _reason_to_stay(self, item: Loaded, is_ignored: bool) -> str:
        portable = item.native.portable
        if is_ignored:
            return "git ignores that file, so it may be one person's"
        if item.native.flaw or not portable:
            return item.native.flaw or item.native.obstacle
        if item.real != item.path:
            return "it is shared through a link, which the build would replace by copies"
        around = [one for one in self.project.in_place if paths.is_within(item.path, one.path)]
        if any(entry.excludes(item.path) for entry in around):
            return "`sources` passes over it"
        if item.kind == "agent" and item.native.keys:
            return "it has no file of its own"
        if item.extras:
            return f"no source can hold its {quoted(item.extras)}"
        scopes = (scope for scope in self.before.scopes if scope.folder == item.folder)
        rival = next((scope.own.equipment.get(portable.key) for scope in scopes), None)
        if rival and not rival.origin.in_place:
            return f"{rival.origin.path} has one of that name"
        return ""

    def _leave_hooks(self, folder: str, home: Home) -> None:
        for item in self._tree.items_in(folder, home, []):
            if self._is_asked_for(item.path) and item.path not in self._named:
                self._named.add(item.path)
                message = f"the hooks in {item.path} are left alone: they read one tool's payload"
                advice = "to give one to every tool, write it anew under `hooks` in skillc.yaml"
                self.diagnostics.append(warning(NOT_CARRIED, message, Span(item.path), advice))

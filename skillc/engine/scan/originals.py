"""Sources in place: the skills, rules and instructions in tools' own files, and who has each."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from skillc import limits, paths
from skillc.backends.placement import Holders
from skillc.backends.tools import Tool
from skillc.checks.native_globs import check_negation, check_root_only
from skillc.diagnostics import Diagnostic, SkillcError, has_errors
from skillc.engine.cache.memo import Memo
from skillc.engine.project import AuthoredFiles, Project, Records
from skillc.engine.project.in_place import InPlace
from skillc.engine.request import Request
from skillc.engine.scan import unrecorded
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.namesakes import Namesakes
from skillc.engine.scan.recognise import UNWRITABLE, unusable_name
from skillc.engine.scan.remembered_tree import RememberedTree
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source, SourceReader
from skillc.frontends.conditions import check_unheeded
from skillc.frontends.in_place import NEEDS_COMPILING
from skillc.frontends.native_dialects import imports
from skillc.fs.decoding import decode
from skillc.ir import Outline, Texts
from skillc.names import NAME_LIMIT, name_for_file
from skillc.view.editions import holdings_by_place
from skillc.view.gaps import Holdings
from skillc.view.loading import views_of
from skillc.view.model import Item, Unread, View
from skillc.view.places import folders_with, lies_in_skill
from skillc.view.tree import NativeFile

_Found = tuple[InPlace, Source, Item]


class Instructions(Struct, frozen=True):
    """The text of `AGENTS.md` or its kin that stands for one folder."""

    file: NativeFile
    local: str  # its place
    targets: Texts


class Originals(Struct, dict=True):
    files: AuthoredFiles
    reader: SourceReader
    sources: dict[str, list[Source]]  # by the folder that has their place
    holders: dict[str, Holders]  # by a source's path
    drops: dict[str, dict[str, Unread]]  # by path and tool: why it does not load a file
    instructions: dict[str, Instructions]  # by folder
    folders: list[str]  # those that were looked in
    guarded: list[Tool]  # the tools that must not lose a text or get it twice, targets or not
    views: dict[str, View]  # of people's files alone; a skill's text is abridged
    ignored_folders: dict[str, str]  # those that git ignores whole, with the rule
    diagnostics: list[Diagnostic]
    copies: list[tuple[str, Outline]]  # hand-made ones that differ from a source, with their folder

    @cached_property
    def hiders(self) -> Texts:
        """The places where a new file would hide a person's in any folder."""
        found = []
        for view in self.views.values():
            reads, used = view.tool.project, {item.place for item in view.items}
            if not reads.hides_above:
                continue
            for hider, victims in reads.hides.items():
                if not used.isdisjoint(victims):
                    found.append(hider)
        return tuple(found)


def scan_originals(
    project: Project, request: Request, records: Records, memo: Memo, taken: dict[str, set[str]]
) -> Originals:
    """`taken` are the names of the other sources, by folder. Those win."""
    return _OriginalsScan(project, request, records, memo).run(taken)


class _OriginalsScan:
    def __init__(self, project: Project, request: Request, records: Records, memo: Memo) -> None:
        self.project, self.request, self.records = project, request, records
        self.files = AuthoredFiles(project, records)
        self.diagnostics: list[Diagnostic] = []
        self.texts, self.others = list[InPlace](), list[InPlace]()
        entries = [entry for entry in project.in_place if not entry.place.is_equipment]
        for entry in entries:
            is_text = entry.place.name and self.files.probe(entry.path).kind != "folder"
            (self.texts if is_text else self.others).append(entry)
        owners = [entry.place.tool for entry in entries if entry.place.tool]
        names = [tool.name for scope in project.scopes for tool in scope.tools]
        names += [*owners, *imports().always_guarded]
        self.guarded = project.registry.named(names)
        added = [tool for tool in project.requested_tools(request) if tool not in self.guarded]
        self.tree = RememberedTree(
            self.files, project.registry, [*self.guarded, *added], self._folders(), memo
        )
        self.files.spare([entry.path for entry in self.others])
        self.roots = {entry.path: self._root(entry) for entry in self.others}
        self.scanner = Scanner(self.files, [*filter(None, self.roots.values())], memo)
        self.drops: dict[str, dict[str, Unread]] = {}
        self.copies: list[tuple[str, Outline]] = []
        self.unrecorded: dict[str, str] = {}
        self.by_place: dict[str, dict[str, Holdings]] = {}  # by tool

    def _root(self, entry: InPlace) -> str | None:
        """The real folder of its skills, if it has one."""
        kind, real = self.files.probe(entry.path)
        if entry.place.skills and kind == "folder" and not paths.is_outside(real):
            return real
        return None

    def _folders(self) -> list[str]:
        named = {"", *(entry.folder for entry in self.project.in_place)}
        listed = [entry.place.path for entry in self.texts if entry.place.path.endswith(".md")]
        below = folders_with([*listed, *imports().shared_files], self.files, untracked=False)
        if not self.files.is_committed and not self.files.repositories.around(""):
            # An archive of the repository has no list, but its record knows these folders.
            sources = (line[2] for lines in self.records.by_path.values() for line in lines)
            below += [paths.parent(one) for one in sources if paths.base(one) in listed]
        below = list(filter(self._is_no_source, below))
        unusable = set(filter(UNWRITABLE.search, below))
        self.diagnostics += map(unusable_name, sorted(unusable))
        return sorted({*named, *paths.folders_above(named), *below} - unusable)

    def _is_no_source(self, folder: str) -> bool:
        """An `AGENTS.md` among the sources, or among a skill's files, is no folder's own."""
        sources = (path for scope in self.project.scopes for path in scope.source_paths)
        if any(paths.is_within(folder, path) for path in sources):
            return False
        files = self.project.files
        steps = (folder, *paths.parents(folder)) if folder else ()
        is_in_other_repository = any(files.probe(f"{step}/.git").kind for step in steps)
        return not is_in_other_repository and not lies_in_skill(folder, files)

    def run(self, taken: dict[str, set[str]]) -> Originals:
        views = views_of(self.tree, instructions_only=not self.others)
        for view in views.values():
            view.items[:] = filter(_is_writable, view.items)
        if not self.request.as_it_lies:
            self.unrecorded = unrecorded.unrecorded_copies(self.files, views.values())
            self.diagnostics += unrecorded.warnings_of(self.unrecorded)
        for name, view in views.items():
            for one in view.unread:
                if one.is_in_text:
                    self.drops.setdefault(one.real, {})[name] = one
        holdings = {name: Holdings(view) for name, view in views.items()}
        self.by_place = {name: holdings_by_place(view) for name, view in views.items()}
        items = {item.real: item for view in views.values() for item in reversed(view.items)}
        sources: dict[str, list[Source]] = {}
        holders: dict[str, Holders] = {}
        for folder in dict.fromkeys(entry.folder for entry in self.others):
            sources[folder] = []
            found = self._usable(folder, items)
            commands = ((s.skills[0].name, item) for _, s, item in found if item.kind == "command")
            namesakes = Namesakes(commands)
            for source, item in self._distinct(found, namesakes, taken.get(folder, set())):
                sources[folder].append(source)
                held = holdings
                if item.real in namesakes.rivals:
                    held = namesakes.holdings(item, views)
                holders[source.origin.path] = self._holders(source.skills[0], item, held)
        self.diagnostics += self._about_folders()
        instructions = {} if self.request.user else self._instructions()
        return Originals(
            self.files,
            self.scanner.reader,
            sources,
            holders,
            self.drops,
            instructions,
            self.tree.folders,
            self.guarded,
            views,
            self.files.spared,
            self.diagnostics,
            self.copies,
        )

    def _about_folders(self) -> list[Diagnostic]:
        """What git ignores in a tool's folder is one person's own, and needs no remark."""
        report = self.scanner.report
        ignored = self.project.files.ignored(list(report.left_out))
        left_out = {path: why for path, why in report.left_out.items() if path not in ignored}
        found = replace(report, left_out=left_out).diagnostics()
        return [replace(one, severity="warning") for one in found]

    def _usable(self, folder: str, items: dict[str, Item]) -> list[_Found]:
        found = []
        for entry in self.others:
            if entry.folder != folder:
                continue
            for source in self._sources(entry):
                if source.origin.path not in self.unrecorded and self._is_usable(source):
                    item = items.get(source.origin.path) or _unloaded(source.skills[0])
                    found.append((entry, source, replace(item, folder=folder)))
        return found

    def _distinct(
        self, found: list[_Found], namesakes: Namesakes, taken: set[str]
    ) -> Iterator[tuple[Source, Item]]:
        """Hand-made copies of one text are one item, and the first in `sources` stands for all."""
        kept, names = Holdings(View(Tool(), [], [])), set(taken)
        # People type the names of skills and commands, so it is a rule that gives way.
        for entry, source, item in sorted(found, key=lambda one: _is_rule(one[1].skills[0])):
            if new_name := namesakes.new_names.get(item.real):
                source = self._read_rule(entry, source.origin.path, new_name)
            skill, twin = source.skills[0], kept.like(item)
            is_copy = twin is not None and not _only_sound_alike(twin, item)
            if twin and is_copy and _differ(twin, item):
                self.copies.append((item.folder, skill))
            if is_copy or skill.name in taken or (item.is_typed and skill.name in names):
                continue
            kept.add(item)
            if skill.name in names:
                source = self._read_rule(entry, source.origin.path, _free_name(skill.name, names))
            names.add(source.skills[0].name)
            owner = self.project.registry.find(entry.place.tool)
            self.diagnostics += check_root_only(source.skills[0], entry.place, owner)
            self.diagnostics += check_negation(source.skills[0], owner)
            self.diagnostics += namesakes.notes.get(item.real, ())
            yield source.for_targets(entry.entry.targets), item

    def _sources(self, entry: InPlace) -> list[Source]:
        files = self.tree.found(entry.folder, entry.place).files if entry.place.path else []
        files = [file for file in files if paths.is_within(file.path, entry.path)]
        files = [file for file in files if not entry.excludes(file.path)]
        if not entry.place.skills:
            files = list(filter(self._has_usable_name, files))
            return [self._read_rule(entry, file.real, name_for_file(file.inner)) for file in files]
        if (root := self.roots[entry.path]) is None:
            return []
        [sources] = self.scanner.scan([[SourceRoot(root, in_place=True)]])
        sources = [source for source in sources if not entry.excludes(source.origin.path)]
        if not entry.path:  # the repository is one skill, and any other in it has its own entry
            return [source for source in sources if source.origin.folder == ""]
        if not entry.place.path:
            return sources
        owner = self.project.registry.find(entry.place.tool) or Tool()
        # People put a skill one folder deeper to switch it off.
        is_flat = "nested" in owner.loading.drops
        loaded = {file.real for file in files if not (is_flat and "nested" in file.flaws)}
        return [one for one in sources if one.origin.path in loaded or _needs_compiling(one)]

    def _has_usable_name(self, file: NativeFile) -> bool:
        if unusable := next(filter(UNWRITABLE.search, (file.path, file.real)), None):
            self._warn_of(unusable_name(unusable))
        return not unusable

    def _read_rule(self, entry: InPlace, path: str, name: str) -> Source:
        return self.scanner.read_in_place(path, name, entry.place.dialect)

    def _is_usable(self, source: Source) -> bool:
        """Its own tool makes of a broken one what it can. That stops no build, unless the other
        tools have a copy to lose."""
        if not has_errors(source.diagnostics):
            return bool(source.skills)
        is_blocking = _needs_compiling(source) or self.records.has_source(source.origin.path)
        if is_blocking and source.skills and not self.request.as_it_lies:
            return True
        for one in source.diagnostics:
            if one.severity == "error":
                self._warn_of(one)
        return False

    def _warn_of(self, problem: Diagnostic) -> None:
        notes = problem.notes
        if not self.request.as_it_lies:
            notes = (*notes, "until then, other tools get no copy of it")
        self.diagnostics.append(replace(problem, severity="warning", notes=notes))

    def _is_text(self, path: str) -> bool:
        """Tools get by with a stray byte, but make nothing of UTF-16."""
        data = self.files.read(path, limits.SOURCE_BYTES) or b""
        try:
            if b"\0" in data:
                decode(data, path)
        except SkillcError as problem:
            if self.records.has_source(path):
                raise
            self._warn_of(problem.diagnostics[0])
            return False
        return True

    def _holders(self, skill: Outline, item: Item, holdings: dict[str, Holdings]) -> Holders:
        """A tool that finds it but drops it gets no copy either: the original wants mending."""
        merging, others, replacing = list[str](), list[str](), list[str]()
        places = []
        for tool in self.tree.tools:
            if own := holdings[tool.name].like(item):
                for place, held in self.by_place[tool.name].items():
                    if held.like(item):
                        places.append((tool.name, place))
                is_same_skill = own.kind == "skill" and own.name == skill.name
                is_mergeable = is_same_skill and own.real == item.real and tool.merges_copies
                (merging if is_mergeable else others).append(tool.name)
                if is_same_skill and tool.loading.picks_winner:
                    replacing.append(tool.name)
            elif tool.name in self.drops.get(item.real, ()):
                merging.append(tool.name)
        return Holders(tuple(merging), tuple(others), tuple(replacing), tuple(places))

    def _instructions(self) -> dict[str, Instructions]:
        wanted = []
        for entry in self.texts:
            for folder in self.tree.folders:
                if paths.is_within(folder, entry.folder) and not entry.excludes(folder):
                    wanted.append((folder, entry))
        self.tree.gather((folder, entry.place) for folder, entry in wanted)
        found: dict[str, Instructions] = {}
        for folder, entry in wanted:
            for file in filter(self._has_usable_name, self.tree.found(folder, entry.place).files):
                found.setdefault(folder, Instructions(file, entry.place.path, entry.entry.targets))
        readable = (pair for pair in found.items() if self._is_text(pair[1].file.real))
        texts = dict(sorted(readable))
        for path in dict.fromkeys(one.file.real for one in texts.values()):
            data = self.files.read(path, limits.SOURCE_BYTES) or b""
            self.diagnostics += check_unheeded(data, path)
        return texts


def _is_writable(item: Item) -> bool:
    return not UNWRITABLE.search(item.path + item.real)


def _is_rule(skill: Outline) -> bool:
    return skill.origin.folder is None and skill.activation != "manual"


def _needs_compiling(source: Source) -> bool:
    return any(one.code == NEEDS_COMPILING for one in source.diagnostics)


def _unloaded(skill: Outline) -> Item:
    """Stands for a source that no tool loads as it is."""
    path = skill.origin.path
    return Item("rule" if _is_rule(skill) else "skill", skill.name, "", "", path, path, "auto", "")


def _only_sound_alike(one: Item, other: Item) -> bool:
    """`C++` and `C#` have one written name. In one tool's folder they are two rules even so."""
    is_beside = one.place == other.place and one.name != other.name
    return is_beside and one.identity == other.identity and _differ(one, other)


def _differ(one: Item, other: Item) -> bool:
    return (one.text, one.abridged_from) != (other.text, other.abridged_from)


def _free_name(name: str, taken: set[str]) -> str:
    stem, number = f"{name[: NAME_LIMIT - 10].rstrip('-')}-rule", 1
    while (free := stem if number == 1 else f"{stem}-{number}") in taken:
        number += 1
    return free

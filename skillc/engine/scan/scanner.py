"""Finding the sources. A unit is a top-most skill folder or a lone file, and is read whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillc import limits, paths
from skillc.backends.templates import warm_up
from skillc.diagnostics import SkillcError
from skillc.engine.cache.memo import Memo, Saved, Table, Task
from skillc.engine.scan.exclusions import Exclusions, SourceRoot
from skillc.engine.scan.recognise import LONE_ENDINGS, has_main, misnamed_skill, stray_skill
from skillc.engine.scan.skill_folder import SkillFolder
from skillc.engine.scan.sources import Source, SourceReader, Unparsed
from skillc.engine.scan.walk import FolderEntry, Walk, Walker, WalkReport
from skillc.fs.files import Files
from skillc.ir import Asset, Origin


class Unit(Struct, gc=False):
    """Without sources, it is a folder that may hold units."""

    sources: list[Source]


def _without_texts(unit: Unit) -> Unit:
    return Unit([replace(source, wholes={}) for source in unit.sources])


UNITS = Table[Unit]("units", Unit, 10, reads_files=True, lasting_part=_without_texts)


class _Candidate(NamedTuple):
    """A file or folder outside any skill."""

    entry: FolderEntry
    walk: Walk
    position: tuple[int, ...]  # its group of roots, its root, and its place at each level


class Scanner:
    def __init__(
        self,
        files: Files,
        source_folders: list[str],
        memo: Memo | None = None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        self.files, self.tick = files, tick
        self.memo = memo or Memo(files.log, Saved(), set())
        self.exclusions = Exclusions(files, source_folders)
        self.walker = Walker(files, self.exclusions)
        self.reader = SourceReader(files, self.exclusions)
        self.report = WalkReport()  # of what lies outside any skill
        self._rules_key = files.log.fingerprint(self.exclusions.inputs_of_roots())

    def scan(self, groups: list[list[SourceRoot]]) -> list[list[Source]]:
        """For each group of roots, each source once, however many links lead to it."""
        level = []
        for group, roots in enumerate(groups):
            level += [self._top(root, (group, number)) for number, root in enumerate(roots)]
        units: list[tuple[tuple[int, ...], Unit]] = []
        opened: set[tuple[tuple[int, ...], str]] = set()  # by root
        while level:
            below: list[_Candidate] = []
            for candidate, unit in zip(level, self._read(level), strict=True):
                folder = candidate.position[:2], candidate.entry.real
                if unit.sources:
                    units.append((candidate.position, unit))
                elif not (candidate.entry.linked and folder in opened):
                    opened.add(folder)
                    below += self._children(candidate)
            level = below
        found: list[dict[str, Source]] = [{} for _ in groups]
        for position, unit in sorted(units, key=lambda pair: pair[0]):
            for source in unit.sources:
                first = found[position[0]].setdefault(source.origin.path, source)
                if first.linked and not source.linked:
                    found[position[0]][source.origin.path] = source
        return [list(sources.values()) for sources in found]

    def read_in_place(self, path: str, name: str, dialect: str) -> Source:
        """A tool's own rule or command."""
        private = 0
        for folder in paths.parents(path):
            private |= self.files.private.get(folder, 0)
        source = Source(Origin(path, private=private, in_place=True), name, dialect=dialect)
        task = Task(f"{path}\n{name}", f"{dialect} {private}", [Unparsed(source, (), [])])
        [unit] = self.memo.map(UNITS, [task], self._parsed)
        if isinstance(unit, SkillcError):
            raise unit
        return unit.sources[0]

    def inputs_of(self, place: str) -> list[str]:
        """All that was read for the skill folder or lone file at a path."""
        slot = self.memo.saved.slots.get(UNITS.name, {}).get(place)
        return slot.inputs if slot else []

    def _top(self, root: SourceRoot, position: tuple[int, ...]) -> _Candidate:
        name = paths.base(root.path) or paths.readable(os.path.basename(self.files.root))
        entry = FolderEntry(name, self.files.probe(root.path).kind, root.path)
        rules = self.exclusions.rules_in(paths.parent(root.path))
        return _Candidate(entry, Walk(root.boundary, rules, in_place=root.in_place), position)

    def _children(self, folder: _Candidate) -> Iterator[_Candidate]:
        path, report = folder.entry.real, self.report
        listing = self.files.listing(path)
        walk = self.walker.into(folder.entry, folder.walk, listing)
        misnamed = (
            [] if walk.rules.only_tracked or walk.in_place else list(misnamed_skill(path, listing))
        )
        report.problems += misnamed
        key = self._key(walk)
        entries = self.walker.entries(
            path, listing, walk, report, lambda child: self.memo.stands(UNITS, child, key)
        )
        for number, child in enumerate(entries):
            if child.kind == "file" and "." not in child.name:
                child = self.walker.if_link_as_text(child, walk, report)
            if walk.in_place and child.kind != "folder":
                continue  # tools read only folders there
            if child.kind == "folder" or child.name.lower().endswith(LONE_ENDINGS):
                yield _Candidate(child, walk, (*folder.position, number))
            elif child.name.endswith(".md") and not misnamed:
                with suppress(SkillcError):  # unless it is included, nothing depends on it
                    data = self.files.read(child.real, limits.SOURCE_BYTES)
                    report.problems += stray_skill(child.real, data or b"")

    def _key(self, walk: Walk) -> str:
        return f"{self._rules_key} {walk.private} {walk.in_place}"

    def _read(self, candidates: list[_Candidate]) -> Iterator[Unit]:
        tasks = [Task(_name_of(one), self._key(one.walk), one) for one in candidates]
        # Jinja is loaded while the other process is at work, and not in both of them later.
        for unit in self.memo.map(UNITS, tasks, lambda one: self._parsed(self._open(one)), warm_up):
            if isinstance(unit, SkillcError):
                raise unit
            yield unit

    def _open(self, candidate: _Candidate) -> list[Unparsed]:
        self.tick()
        entry, walk, _ = candidate
        self.files.log.touched.append(entry.real)
        # Whatever could leave it out is one of its inputs.
        rules = self.exclusions.rules_in(paths.parent(entry.real))
        self.exclusions.reason(entry.real, entry.kind == "folder", rules)
        if entry.kind == "file":
            origin, name = Origin(entry.real, private=walk.private), entry.name.rpartition(".")[0]
            return [Unparsed(Source(origin, name, "", walk.boundary, entry.linked), (), [])]
        listing = self.files.listing(entry.real)
        if not has_main(listing):
            return []
        folder = SkillFolder(self.walker, self._unchanged_assets(_name_of(candidate)))
        return list(folder.read(entry, walk, listing))

    def _parsed(self, found: list[Unparsed]) -> Unit:
        return Unit([self.reader.complete(one, self.reader.parse(one)) for one in found])

    def _unchanged_assets(self, name: str) -> dict[str, Asset]:
        unchanged = {}
        for source in (self.memo.last(UNITS, name) or Unit([])).sources:
            for skill in source.skills:
                for asset in () if skill.origin.broken else skill.assets:
                    if asset.source not in self.memo.changed and not asset.private:
                        unchanged[asset.source] = asset
        return unchanged


def _name_of(candidate: _Candidate) -> str:
    """A skill takes its name from the link that leads to it."""
    entry = candidate.entry
    return f"{entry.real}\n{entry.name}" if candidate.walk.linked or entry.linked else entry.real

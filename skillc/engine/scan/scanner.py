"""Finding the skills. A unit is a top-most skill folder or a lone file, and is cached whole."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct, msgpack

from skillc import limits, parallel, paths
from skillc.backends.templates import warm_up
from skillc.diagnostics import SkillcError
from skillc.engine.scan.exclusions import Exclusions, SourceRoot
from skillc.engine.scan.recognise import LONE_ENDINGS, has_main, misnamed_skill, stray_skill
from skillc.engine.scan.skill_folder import SkillFolder
from skillc.engine.scan.sources import Source, SourceReader, Unparsed
from skillc.engine.scan.walk import Findings, FolderEntry, Walk, Walker
from skillc.fs.disk import Files
from skillc.ir import Origin

_WORTH_TWO_PROCESSES = 80  # units
_WORTH_IT_AT_FIRST = 10  # with no cache, when the first process has Jinja to load meanwhile

_Place = tuple[FolderEntry, Walk]  # outside any skill


class Unit(Struct, gc=False):
    inputs: list[str]
    sources: list[Source]
    private: int = 0  # what the folders above it denied


class _Read(Struct):
    """What a second process read."""

    units: dict[str, Unit] = {}
    wholes: dict[str, bytes] = {}
    keys: dict[str, int] = {}
    probes: dict[str, tuple[str, str]] = {}
    kept: dict[str, bytes] = {}


class Scanner:
    def __init__(
        self, files: Files, exclusions: Exclusions, known: dict[str, Unit], tick: Callable[[], None]
    ) -> None:
        self.files, self.exclusions, self.known, self.tick = files, exclusions, known, tick
        self.walker, self.reader = Walker(files, exclusions), SourceReader(files, exclusions)
        self.units: dict[str, Unit] = {}
        self.findings = Findings()  # outside any skill
        self._unparsed: list[tuple[Unit, Unparsed]] = []

    def scan(self, roots: list[SourceRoot]) -> list[Source]:
        """Each source once, however many links lead to it."""
        found: dict[str, Source] = {}
        for unit in self._read([self._top(root) for root in roots]):
            for source in unit.sources:
                first = found.setdefault(source.origin.path, source)
                if first.linked and not source.linked:
                    found[source.origin.path] = source
        return list(found.values())

    def _top(self, root: SourceRoot) -> _Place:
        top = FolderEntry(paths.base(root.path), self.files.probe(root.path).kind, root.path, False)
        return top, Walk(root.boundary, self.exclusions.rules_in(paths.parent(root.path)))

    def _read(self, places: list[_Place]) -> list[Unit]:
        try:
            return [unit for place in places for unit in self._visit(*place, set())]
        finally:
            self._parse()

    def _visit(self, entry: FolderEntry, walk: Walk, visited: set[str]) -> Iterator[Unit]:
        """Outside any skill: look for skills."""
        key = f"{entry.real}\n{entry.name}" if walk.linked or entry.linked else entry.real
        unit = self.units.get(key) or self.unchanged(key)
        if unit and unit.private == walk.private:
            self.files.touched += unit.inputs
        elif entry.kind == "file":
            unit = self._load(entry, walk, key, {})
        elif has_main(listing := self.files.listing(entry.real)):
            unit = self._load(entry, walk, key, listing)
        else:
            visited.add(entry.real)
            for child, inner in self._children(entry, walk, listing):
                if not (child.linked and child.real in visited):
                    yield from self._visit(child, inner, visited)
            return
        self.units[key] = unit
        yield unit

    def unchanged(self, key: str) -> Unit | None:
        unit = self.known.get(key)
        return unit if unit and self.files.changed.isdisjoint(unit.inputs) else None

    def _children(
        self, folder: FolderEntry, walk: Walk, listing: dict[str, str]
    ) -> Iterator[_Place]:
        walk = self.walker.into(folder, walk, listing)
        found = self.findings
        misnamed = [] if walk.rules.only_tracked else list(misnamed_skill(folder.real, listing))
        found.problems += misnamed
        for child in self.walker.entries(folder.real, listing, walk, found, self.unchanged):
            if child.kind == "file" and "." not in child.name:
                child = self.walker.if_link_as_text(child, walk, found)
            if child.kind == "folder" or child.name.lower().endswith(LONE_ENDINGS):
                yield child, walk
            elif child.name.endswith(".md") and not misnamed:
                with suppress(SkillcError):  # unless it is included, nothing depends on it
                    data = self.files.read_if_under(limits.SOURCE_BYTES, child.real)
                    found.problems += stray_skill(child.real, data)

    def _load(self, entry: FolderEntry, walk: Walk, key: str, listing: dict[str, str]) -> Unit:
        """A unit whose sources `_parse` fills in."""
        self.tick()
        unit, old = Unit([], [], walk.private), self.known.get(key)
        with self.files.noting(unit.inputs):
            self.files.touched.append(entry.real)
            # Whatever could leave it out is one of its inputs.
            rules = self.exclusions.rules_in(paths.parent(entry.real))
            self.exclusions.reason(entry.real, entry.kind == "folder", rules)
            if entry.kind == "file":
                name = entry.name.rpartition(".")[0]
                lone = Source(
                    Origin(entry.real, private=walk.private), name, "", walk.boundary, entry.linked
                )
                found = [Unparsed(lone, (), [])]
            else:
                folder = SkillFolder(self.walker, old.sources if old else [])
                found = list(folder.read(entry, walk, listing))
        self._unparsed += [(unit, one) for one in found]
        if len(self._unparsed) >= parallel.RUN:
            self._parse()
        return unit

    def _parse(self) -> None:
        due, self._unparsed, parsed = self._unparsed, [], []
        for unit, one in due:
            with self.files.noting(unit.inputs):
                parsed.append(self.reader.parse(one))
        for (unit, one), result in zip(due, parsed, strict=True):
            with self.files.noting(unit.inputs):
                unit.sources.append(self.reader.complete(one, result))
        for unit, _ in due:
            unit.inputs = list(dict.fromkeys(unit.inputs))

    def read_ahead(self, roots: list[SourceRoot]) -> None:
        """Where there is much to read, a second process takes a share. `scan` finds it read."""
        is_little = self.known and len(self.files.changed) < _WORTH_TWO_PROCESSES
        if is_little or not parallel.is_available():
            return
        least = _WORTH_TWO_PROCESSES if self.known else _WORTH_IT_AT_FIRST
        with suppress(SkillcError):  # `scan` meets it again, in its turn
            if len(places := self._unread(roots)) >= least:
                self._share(places)

    def _unread(self, roots: list[SourceRoot]) -> list[_Place]:
        """Folders of skills are opened, level by level, until there is enough to share out."""
        units: list[_Place] = []
        level = [self._top(root) for root in roots]
        while level and len(units) + len(level) < _WORTH_TWO_PROCESSES:
            below: list[_Place] = []
            for entry, walk in level:
                if entry.kind == "file" or has_main(listing := self.files.listing(entry.real)):
                    units.append((entry, walk))
                else:
                    below += self._children(entry, walk, listing)
            level = [one for one in below if not (one[0].linked or self.unchanged(one[0].real))]
        return units + level

    def _share(self, places: list[_Place]) -> None:
        def read_here(part: slice) -> None:
            self._read(places[part])

        def read_there(part: slice) -> bytes:
            found, files = _Read(), self.files
            self.units, self.reader.wholes = found.units, found.wholes
            files.keys, files.probes, files.kept = found.keys, found.probes, found.kept
            self._read(places[part])
            return msgpack.encode(found)

        def take(_: slice, data: bytes) -> None:
            found = msgpack.decode(data, type=_Read)
            self.units |= found.units
            self.reader.wholes |= found.wholes
            self.files.absorb(found.keys, found.probes, found.kept)

        # Jinja is loaded while the other process is at work, and not in both of them later.
        parallel.share(len(places), read_here, read_there, take, parallel.RUN // 2, warm_up)

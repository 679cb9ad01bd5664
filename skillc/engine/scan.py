"""Walking the sources. A unit is a top-most skill folder or a lone file, and is cached whole."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, msgpack

from skillc import limits, paths
from skillc.backends.templates import warm_up
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit
from skillc.engine import parallel
from skillc.engine.exclusions import IGNORE_FILE, Exclusions, Rules, SourceRoot, left_out
from skillc.engine.files import Files
from skillc.engine.recognise import (
    LONE_ENDINGS,
    LONGEST_LINK,
    MAIN_FILES,
    UNWRITABLE,
    has_main,
    link_as_text,
    makes_inner_skill,
    name_problems,
    origin_of,
    stray_skill,
)
from skillc.engine.sources import Source, SourceReader
from skillc.frontends.sources import is_data
from skillc.ir import SKILL_FILE, Asset, Origin

_WORTH_TWO_PROCESSES = 80  # units


class Unit(Struct, gc=False):
    inputs: list[str]
    sources: list[Source]


class _Read(Struct):
    """What a second process read."""

    units: dict[str, Unit] = {}
    wholes: dict[str, bytes] = {}
    keys: dict[str, int] = {}
    probes: dict[str, tuple[str, str]] = {}
    kept: dict[str, bytes] = {}


class _Entry(NamedTuple):
    name: str
    kind: str
    real: str
    linked: bool


class _Walk(NamedTuple):
    boundary: str
    rules: Rules
    above: tuple[str, ...] = ()  # the real folders on the way here
    linked: bool = False


class Scanner:
    def __init__(
        self, files: Files, exclusions: Exclusions, known: dict[str, Unit], tick: Callable[[], None]
    ) -> None:
        self.files, self.exclusions, self.known, self.tick = files, exclusions, known, tick
        self.reader = SourceReader(files, exclusions)
        self.units: dict[str, Unit] = {}
        self.diagnostics: list[Diagnostic] = []
        self._old_assets: dict[str, Asset] = {}
        self._entries_seen = 0

    def scan(self, roots: list[SourceRoot]) -> list[Source]:
        """Each source once, however many links lead to it."""
        found: dict[str, Source] = {}
        for root in roots:
            walk = _Walk(root.boundary, self.exclusions.rules_above(root.path))
            top = _Entry(paths.base(root.path), self.files.probe(root.path).kind, root.path, False)
            for source in self._visit(top, walk, set()):
                first = found.setdefault(source.origin.path, source)
                if first.linked and not source.linked:
                    found[source.origin.path] = source
        return list(found.values())

    def _cached(self, entry: _Entry, walk: _Walk) -> tuple[str, Unit | None]:
        """A unit's key, and the unit if it need not be read."""
        key = f"{entry.real}\n{entry.name}" if walk.linked or entry.linked else entry.real
        if key in self.units:
            return key, self.units[key]
        unit = self.known.get(key)
        return key, unit if unit and self.files.changed.isdisjoint(unit.inputs) else None

    def _visit(self, entry: _Entry, walk: _Walk, visited: set[str]) -> Iterator[Source]:
        """Outside any skill: look for skills."""
        key, unit = self._cached(entry, walk)
        if unit:
            self.files.touched += unit.inputs
        elif entry.kind == "file":
            unit = self._load(entry, walk, self.known.get(key), {})
        elif has_main(listing := self.files.listing(entry.real)):
            unit = self._load(entry, walk, self.known.get(key), listing)
        else:
            visited.add(entry.real)
            walk = self._into(entry, walk, listing)
            children = list(self._children(entry.real, listing, walk))
            if len(children) - len(self.known) + len(self.files.changed) > _WORTH_TWO_PROCESSES:
                self._read_in_parallel(children, walk)
            for child in children:
                if not (child.linked and child.real in visited):
                    yield from self._visit(child, walk, visited)
            return
        self.units[key] = unit
        yield from unit.sources

    def _children(self, folder: str, listing: dict[str, str], walk: _Walk) -> Iterator[_Entry]:
        for child in self._entries(folder, listing, walk, self.diagnostics):
            if child.kind == "file" and "." not in child.name:
                child = self._if_link_as_text(child, walk)
            if child.kind == "folder" or child.name.lower().endswith(LONE_ENDINGS):
                yield child
            elif child.name.endswith(".md"):
                with suppress(SkillcError):  # unless it is included, nothing depends on it
                    data = self.files.read_if_under(limits.SOURCE_BYTES, child.real)
                    self.diagnostics += stray_skill(child.real, data)

    def _read_in_parallel(self, children: list[_Entry], walk: _Walk) -> None:
        """Only fills in `units`, so that the walk which follows finds them read."""
        unread = [one for one in children if not one.linked and not self._cached(one, walk)[1]]
        if len(unread) < _WORTH_TWO_PROCESSES or not parallel.is_available():
            return

        def read(part: slice) -> None:
            for entry in unread[part]:
                with suppress(SkillcError):  # the walk meets it again, in its turn
                    list(self._visit(entry, walk, set()))

        def read_here(part: slice) -> None:
            warm_up()  # now, while the other process is at work, and not in both of them later
            read(part)

        def read_there(part: slice) -> bytes:
            found, files = _Read(), self.files
            self.units, self.reader.wholes = found.units, found.wholes
            files.keys, files.probes, files.kept = found.keys, found.probes, found.kept
            read(part)
            return msgpack.encode(found)

        def take(_: slice, data: bytes) -> None:
            found = msgpack.decode(data, type=_Read)
            self.units |= found.units
            self.reader.wholes |= found.wholes
            self.files.absorb(found.keys, found.probes, found.kept)

        parallel.share(len(unread), read_here, read_there, take)

    def _load(self, entry: _Entry, walk: _Walk, old: Unit | None, listing: dict[str, str]) -> Unit:
        skills = [skill for source in old.sources for skill in source.skills] if old else []
        self._old_assets = {asset.source: asset for skill in skills for asset in skill.assets}
        self._entries_seen = 0
        with self.files.noting() as inputs:
            inputs.append(entry.real)
            self.exclusions.rules_above(entry.real)
            if entry.kind == "file":
                name = entry.name.rpartition(".")[0]
                lone = Source(Origin(entry.real), name, "", walk.boundary, entry.linked)
                sources = [self.reader.load(lone, (), [])]
            else:
                sources = list(self._skill_folder(entry, walk, listing))
        return Unit(list(dict.fromkeys(inputs)), sources)

    def _into(self, folder: _Entry, walk: _Walk, listing: dict[str, str]) -> _Walk:
        if len(walk.above) > limits.NESTING:
            raise over_limit(
                f"these folders nest more than {limits.NESTING} deep", Span(folder.real)
            )
        rules = self.exclusions.rules_above(folder.real) if folder.linked else walk.rules
        if IGNORE_FILE in listing:
            rules = self.exclusions.with_file(rules, folder.real)
        return _Walk(walk.boundary, rules, (*walk.above, folder.real), walk.linked or folder.linked)

    def _entries(
        self, folder: str, listing: dict[str, str], walk: _Walk, found: list[Diagnostic]
    ) -> Iterator[_Entry]:
        for name, kind in listing.items():
            path = f"{folder}/{name}"
            if UNWRITABLE.search(name):
                message = f"the name {name!a} in {folder} cannot be written on every system"
                found.append(error("bad-file-name", message, Span(folder), "rename it"))
                continue
            reason = self.exclusions.reason(path, kind == "folder", walk.rules)
            entry = _Entry(name, kind, path, False)
            if kind == "link" and reason is None:
                try:
                    entry, reason = self._follow(name, path, path, walk)
                except SkillcError as problem:
                    found += problem.diagnostics
                    continue
            if reason is None and entry.kind not in ("file", "folder"):
                reason = "it is not a file" if entry.kind else "it is a link to nothing"
            if reason is None:
                yield entry
            elif reason:
                found.append(left_out(path, reason))

    def _follow(self, name: str, link: str, target: str, walk: _Walk) -> tuple[_Entry, str | None]:
        kind, real, reason = self.exclusions.resolve(target, walk.boundary, Span(link))
        if (kind == "folder" and paths.is_within(link, real)) or real in walk.above:
            reason = "it links back to a folder above it"
        return _Entry(name, kind, real, True), reason

    def _if_link_as_text(self, entry: _Entry, walk: _Walk) -> _Entry:
        data = self.files.kept.get(entry.real)
        if data is None:
            data = self.files.read_if_under(LONGEST_LINK, entry.real)
        if (written := link_as_text(entry.name, data)) is None:
            return entry
        target = paths.normal(paths.parent(entry.real), written)
        if not paths.is_within(target, walk.boundary):
            return entry
        followed, reason = self._follow(entry.name, entry.real, target, walk)
        return followed if reason is None and followed.kind in ("file", "folder") else entry

    def _skill_folder(
        self, folder: _Entry, walk: _Walk, listing: dict[str, str]
    ) -> Iterator[Source]:
        self.tick()
        found: list[Diagnostic] = []
        assets: list[Asset] = []
        nested: list[Source] = []
        origin, manifest = Origin(folder.real, folder.real), ""
        linked = walk.linked or folder.linked
        try:
            walk = self._into(folder, walk, listing)
            entries = list(self._entries(folder.real, listing, walk, found))
            mains = [e for e in entries if e.kind == "file" and e.name.lower() in MAIN_FILES]
            self._collect([e for e in entries if e not in mains], "", walk, assets, nested, found)
            mains = [self._main_file(main, walk) for main in mains]
            origin = origin_of(folder.real, {main.name: main.real for main in mains})
            linked = linked or any(main.linked for main in mains)
            if origin.companion or is_data(origin.path):
                manifest = next((e.real for e in entries if e.name == "manifest.json"), "")
        except SkillcError as problem:
            found += problem.diagnostics
        found += name_problems(assets, folder.real)
        source = Source(origin, folder.name, manifest, walk.boundary, linked)
        yield self.reader.load(source, tuple(assets), found)
        yield from nested

    def _main_file(self, entry: _Entry, walk: _Walk) -> _Entry:
        self.files.kept[entry.real] = self.files.read_bytes(entry.real)
        return self._if_link_as_text(entry, walk)

    def _collect(
        self,
        entries: list[_Entry],
        prefix: str,
        walk: _Walk,
        assets: list[Asset],
        nested: list[Source],
        found: list[Diagnostic],
    ) -> None:
        """Inside a skill: everything is its asset, but for another skill."""
        for entry in entries:
            self._entries_seen += 1
            if self._entries_seen > limits.FILES_PER_SKILL:
                message = f"this skill has more than {limits.FILES_PER_SKILL:,} files"
                raise over_limit(message, Span(walk.above[-1]))
            if entry.kind == "file":
                asset = self._asset(prefix, entry)
                if entry.real in self.files.kept:
                    entry = self._if_link_as_text(entry, walk)
                if entry.kind == "file":
                    assets.append(
                        asset if entry.real == asset.source else self._asset(prefix, entry)
                    )
            if entry.kind != "folder":
                continue
            if self._is_inner_skill(entry.real, listing := self.files.listing(entry.real)):
                nested += self._skill_folder(entry, walk, listing)
            else:
                inner = self._into(entry, walk, listing)
                children = list(self._entries(entry.real, listing, inner, found))
                self._collect(children, f"{prefix}{entry.name}/", inner, assets, nested, found)

    def _is_inner_skill(self, folder: str, listing: dict[str, str]) -> bool:
        if not has_main(listing):
            return False
        for name, kind in listing.items():
            if name == SKILL_FILE or (name.lower() in MAIN_FILES and kind == "link"):
                return True
            if name.lower() in MAIN_FILES and kind == "file":
                data = self.files.read_if_under(limits.SOURCE_BYTES, f"{folder}/{name}")
                if makes_inner_skill(name, data):
                    return True
        return False

    def _asset(self, prefix: str, entry: _Entry) -> Asset:
        path, old = prefix + entry.name, self._old_assets.get(entry.real)
        if old is None or entry.real in self.files.changed:
            return Asset(path, entry.real, *self.files.hash_asset(entry.real))
        self.files.touched.append(entry.real)
        return Asset(path, entry.real, old.digest, old.executable)

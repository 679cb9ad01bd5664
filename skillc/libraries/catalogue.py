"""What a fetched commit offers: one skill for each name, whatever else the repository holds."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.backends.registry import Registry
from skillc.consent import hooks_of, named_in, runs_code
from skillc.diagnostics import Diagnostic, SkillcError, error
from skillc.engine.project import Project
from skillc.engine.root import is_project
from skillc.engine.scan import Scanner, SourceRoot
from skillc.engine.scan.libraries import LibraryItem, Place, place_of, read_renamed, runs_of_skill
from skillc.frontends.skills import broken
from skillc.fs.disk import Disk
from skillc.ir import Outline, Skill, Texts
from skillc.libraries.changes import RISK_LEVEL, WRITES
from skillc.libraries.export import Export
from skillc.libraries.plugins import plugin_parts
from skillc.lockfile import Pin, PinnedSkill
from skillc.resolve.model import Names, requirements
from skillc.scalars import FLAGS
from skillc.text import split_outside_brackets

_MOST_LINKS = 40  # on the way to one file, as in Linux
_HIDDEN = "in a hidden folder"
# Directly in `skills/`, a folder of tests is a topic.
_OF_TESTS = re.compile(r"/_*(?:(?:test[-_]?)?fixtures?|test[-_]?data|(?<!/skills/)tests?)_*/")


class LibraryContents:
    def __init__(
        self,
        stage: str,
        pin: Pin,
        export: Export,
        registry: Registry,
        known: Texts,
        only_skills: bool,
        had: Collection[str],
    ) -> None:
        """`stage` is a scratch project, with the commit exported to the library's usual folder.

        `known` skills are pinned already or typed just now, so they count as named.
        With `only_skills`, "all" means no subagent and no plugin's command.
        `had` are the places of the skills that the project has taken, which stay among "all".
        """
        self.pin, self.export, self.folder = pin, export, pin.folder
        self.files = files = Disk(stage)
        self.registry, self.had = registry, had
        self.top = self._top()
        self.is_plain = not is_project(files.full(self.top))  # it is no skillc project
        self.scanner = Scanner(files, [])
        self._wholes: dict[str, bytes] = {}  # which only the first reading gives
        places = self._places()
        self.plugin_parts = {place.path: place for place in places if place.form}
        # A second reading, from the skills' own places, sees them as a build will.
        reading = read_renamed(self.scanner, pin, places, is_whole=True)
        self.sources = {
            source.origin.path: replace(source, wholes=source.wholes or self._wholes)
            for source in reading.sources
        }
        self._items = {(one.item.key, one.item.origin.path): one for one in reading.items[::-1]}
        self.skills: dict[str, Outline] = {}  # with subagents, servers and hooks, by key
        self.duplicates: list[Outline] = []  # another has their key
        declared = [*reading.skills, *(one.item.common for one in self._items.values())]
        declared = [broken(one) if self._unknown_targets(one) else one for one in declared]
        for skill in sorted(declared, key=self._preference):
            if self.skills.setdefault(skill.key, skill) is not skill:
                self.duplicates.append(skill)
        self.names = Names(self.skills)
        self.withheld = self._withheld(known)  # they run code, and are not named
        self.passed_over = self._other_than_skills() if only_skills else set()
        self.needs = {}
        for key, skill in self.skills.items():
            needed = self.names.found(reference for _, reference, _ in requirements(skill))
            self.needs[key] = tuple(name for name in needed if name not in self.withheld)

    def item(self, skill: Outline) -> LibraryItem | None:
        return self._items.get((skill.key, skill.origin.path))

    def _other_than_skills(self) -> set[str]:
        """The subagents, servers and hooks, and the commands of plugins."""
        found = set()
        for key, skill in self.skills.items():
            if self.item(skill) or skill.origin.path in self.plugin_parts:
                found.add(key)
        return found

    def _withheld(self, known: Texts) -> dict[str, Outline]:
        named = named_in((*self.pin.wanted, *known))
        withheld = {}
        for key, skill in self.skills.items():
            if one := self.item(skill):
                is_withheld = runs_code(one.item) and key not in self.pin.asked
            else:
                is_withheld = key not in named and bool(self._hooks_of(skill))
            if is_withheld:
                withheld[key] = broken(skill)
        return withheld

    def _hooks_of(self, skill: Outline) -> Texts:
        return runs_of_skill(self.scanner, skill, self.sources.get(skill.origin.path))

    def _top(self) -> str:
        kind, real = self.files.probe(paths.join(self.folder, self.pin.path))
        if kind != "folder" or not paths.is_within(real, self.folder):
            message = f"{self.pin.git} has no folder `{self.pin.path}`"
            raise SkillcError(error("bad-library", message, None, "correct the `path`"))
        return real

    def _places(self) -> list[Place]:
        if self.is_plain:
            parts = list(plugin_parts(self.files, self.folder, self.top, self._file_paths()))
            taken = {part.path for part in parts}
            found = self._sources_in(self.top, [self.top])
            return [*(place for place in found if place.path not in taken), *parts]
        places = []
        try:
            project = Project(Disk(self.files.full(self.top)))
            for scope in project.scopes:
                root = paths.normal(self.top, scope.folder)
                folders = [f"{self.top}/{folder}" for folder in project.source_folders(scope)]
                places += self._sources_in(root, folders)
                if scope.groups or scope.equipment:
                    places.append(Place(f"{self.top}/{scope.config.origin.path}", root))
        except SkillcError as problem:
            raise SkillcError(*(self.shown(one, self.top) for one in problem.diagnostics)) from None
        return places

    def _file_paths(self) -> list[str]:
        inner = self.export.contents.below([""])
        return [f"{self.folder}/{path}" for path in inner]

    def _sources_in(self, root: str, folders: list[str]) -> list[Place]:
        [sources] = self.scanner.scan([[SourceRoot(folder, self.folder) for folder in folders]])
        places = []
        for source in sources:
            self._wholes |= source.wholes
            places += [Place(place_of(skill), root) for skill in source.skills]
            places += [Place(place_of(item.common), root) for item in source.equipment]
        return places

    def inner(self, path: str) -> str:
        return path.removeprefix(self.folder).removeprefix("/")

    def is_incidental(self, skill: Outline) -> bool:
        """Whether it comes only when it is named."""
        return bool(self.why_incidental(skill)) or self._is_stray(skill)

    def why_incidental(self, skill: Outline) -> str:
        """Empty for what is on offer, and for what is no skill at all."""
        if self.inner(place_of(skill)) in self.had or self._is_stray(skill):
            return ""
        if FLAGS.get(skill.metadata.get("internal", "").lower()):
            return "marked as internal"
        if not self.is_plain:
            return ""
        part = self.plugin_parts.get(skill.origin.path)
        inner = (part.root if part else place_of(skill)).removeprefix(self.top)
        if _OF_TESTS.search(f"{inner}/" if part else inner):
            return "among the tests"
        return _HIDDEN if "/." in inner else ""

    def _is_stray(self, skill: Outline) -> bool:
        """Whether it is unrelated YAML, in a library that is no skillc project."""
        origin = skill.origin
        if not self.is_plain or origin.folder is not None or origin.path in self.plugin_parts:
            return False
        has_body = "instructions" in origin.marks or "steps" in origin.marks
        return not has_body and not origin.path.endswith(".skl")

    def _preference(self, skill: Outline) -> tuple[bool, bool, bool, int, str]:
        """Of the skills with one name, the least is taken."""
        origin, place = skill.origin, place_of(skill)
        return (
            self.is_incidental(skill),
            origin.broken,
            origin.folder is None,
            place.count("/"),
            place,
        )

    def whole_library(self) -> list[str]:
        """Skills in hidden folders count only where a collection keeps all of its skills so."""
        in_view = [name for name, skill in self.skills.items() if not self.is_incidental(skill)]
        hidden = []
        for name, skill in self.skills.items():
            if skill.origin.folder and self.why_incidental(skill) == _HIDDEN:
                hidden.append(name)
        for skill in map(self.skills.__getitem__, in_view):
            if not self.item(skill) and "/." not in place_of(skill).removeprefix(self.top):
                return in_view
        return in_view + hidden

    def errors(self, skill: Outline) -> list[Diagnostic]:
        source, one = self.sources.get(skill.origin.path), self.item(skill)
        found = [*(source.diagnostics if source else ()), *self._unknown_targets(skill)]
        found += one.diagnostics if one else []
        return [self.shown(one) for one in found if one.severity == "error"]

    def _unknown_targets(self, skill: Outline) -> tuple[Diagnostic, ...]:
        try:
            self.registry.tools((name, skill.origin.span("targets")) for name in skill.targets)
        except SkillcError as problem:
            return problem.diagnostics
        return ()

    def shown(self, found: Diagnostic, start: str = "") -> Diagnostic:
        """The diagnostic with paths relative to the library, since the staged copy is temporary."""
        name, span = paths.base(self.folder), found.span
        if span and paths.is_within(path := paths.join(start, span.path), self.folder):
            span = replace(span, path=f"{name}:{self.inner(path)}")
        message = found.message.replace(f"{self.folder}/", "").replace(self.folder, name)
        return replace(found, message=message, span=span, quotable=False)

    def pinned(self, skill: Outline) -> PinnedSkill:
        place = place_of(skill)
        source = self.sources.get(skill.origin.path)
        one = self.item(skill)
        whole = skill
        inputs = self.scanner.inputs_of(place)
        part = one.place if one else self.plugin_parts.get(place)
        if one:
            links = self.export.links
            inside = self.export.contents.below(map(self.inner, one.scripts))
            inputs = [*inputs, *one.scripts, *(f"{self.folder}/{p}" for p in inside if p in links)]
        elif source:
            whole = self.scanner.reader.whole(skill, source)
            if part:
                inputs = [*inputs, *source.borrowed]
        also = self._outside_inputs(place, inputs)
        if one:  # a folder of scripts may hold the item's own file
            also += [self.inner(path) for path in one.scripts if paths.is_within(place, path)]
        covered = (self.inner(place), *also)
        return PinnedSkill(
            source=covered[0],
            root=self.inner(part.root) if part else "",
            form=part.form if part else "",
            runs=() if one else self._hooks_of(skill),
            version=skill.version or skill.metadata.get("version", ""),
            permissions=() if one else tuple(permissions_of(whole)),
            also=covered[1:],
            executable=self.export.contents.executable(covered),
            digest=self.export.contents.digest(covered),
        )

    def _outside_inputs(self, place: str, inputs: list[str]) -> list[str]:
        """The paths outside a skill's folder that it includes or links to, which are pinned too."""
        own = self.inner(place)
        touched = [self.inner(path) for path in inputs if paths.is_within(path, self.folder)]
        links = self.export.links
        starts = {path for path in touched if links or not paths.is_within(path, own)}
        found = {step for path in starts for step in self._way_to(path)}
        found = {p for p in found if not (paths.is_within(p, own) or paths.is_within(own, p))}
        outermost = (path for path in found if found.isdisjoint(paths.parents(path)))
        return sorted(path for path in outermost if self.export.contents.below([path]))

    def _way_to(self, path: str) -> Iterator[str]:
        """Each symbolic link on the way to a path, and then where it ends."""
        here, ahead, followed = "", path.split("/"), 0
        while ahead:
            here = paths.normal(here, ahead.pop(0))
            if paths.is_outside(here) or followed > _MOST_LINKS:
                return
            if (target := self.export.links.get(here)) is not None:
                yield here
                if paths.is_absolute(target):
                    return
                here = paths.parent(here)
                ahead = [*target.split("/"), *ahead]
                followed += 1
        yield here


def permissions_of(skill: Outline) -> Iterator[str]:
    """Everything that lets a skill act, as opposed to only giving instructions."""
    yield from skill.permissions
    lists = [skill.allowed_tools, *(one.allowed_tools or "" for one in skill.overrides.values())]
    tools = [tool for text in lists for tool in split_outside_brackets(text, " ,")]
    for tool in dict.fromkeys(tools):
        yield f"allowed-tools {tool}"
    for glob in skill.writes:
        yield f"{WRITES} {glob}"
    if skill.risk_level > 1:
        yield f"{RISK_LEVEL} {skill.risk_level}"
    if isinstance(skill, Skill) and hooks_of(skill):
        yield "hooks"

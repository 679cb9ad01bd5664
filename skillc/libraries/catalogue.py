"""What a fetched commit offers: one skill for each name, whatever else the repository holds."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.backends.registry import Registry
from skillc.diagnostics import Diagnostic, SkillcError, error
from skillc.engine.project import Project
from skillc.engine.root import is_project
from skillc.engine.scan import Scanner, SourceRoot
from skillc.engine.scan.libraries import place_of, read_places
from skillc.frontends.skills import broken
from skillc.fs.disk import Disk
from skillc.ir import Outline, Skill
from skillc.libraries.changes import RISK_LEVEL
from skillc.libraries.export import Export
from skillc.lockfile import Pin, PinnedSkill
from skillc.resolve.model import Names, requirements
from skillc.text import split_outside_brackets

_MOST_LINKS = 40  # on the way to one file, as in Linux


class LibraryContents:
    def __init__(self, stage: str, pin: Pin, export: Export, registry: Registry) -> None:
        """`stage` is a scratch project, with the commit exported to the library's usual folder."""
        self.pin, self.export, self.folder = pin, export, pin.folder
        self.files = files = Disk(stage)
        self.registry = registry
        self.top, self.is_plain = self._top(), True
        self.scanner = Scanner(files, [])
        # A second reading, from the skills' own places, sees them as a build will.
        declared, sources = read_places(self.scanner, self.folder, self._places())
        self.sources = {source.origin.path: source for source in sources}
        self.skills: dict[str, Outline] = {}
        self.duplicates: dict[str, str] = {}  # by name: the place of another skill that has it
        declared = [broken(one) if self._unknown_targets(one) else one for one in declared]
        for skill in sorted(declared, key=self._preference):
            if self.skills.setdefault(skill.name, skill) is not skill and not self.is_incidental(
                skill
            ):
                self.duplicates.setdefault(skill.name, self.inner(place_of(skill)))
        self.names = Names(self.skills)
        self.needs = {
            name: tuple(self.names.found(reference for _, reference, _ in requirements(skill)))
            for name, skill in self.skills.items()
        }

    def _top(self) -> str:
        kind, real = self.files.probe(paths.join(self.folder, self.pin.path))
        if kind != "folder" or not paths.is_within(real, self.folder):
            message = f"{self.pin.git} has no folder `{self.pin.path}`"
            raise SkillcError(error("bad-library", message, None, "correct the `path`"))
        return real

    def _places(self) -> list[str]:
        roots, configurations = [self.top], []
        if is_project(self.files.full(self.top)):
            self.is_plain = False
            try:
                project = Project(Disk(self.files.full(self.top)))
                found = [root for scope in project.scopes for root in project.source_folders(scope)]
            except SkillcError as problem:
                shown = (self.shown(one, self.top) for one in problem.diagnostics)
                raise SkillcError(*shown) from None
            roots = [f"{self.top}/{root}" for root in found]
            with_groups = (scope.config.origin.path for scope in project.scopes if scope.groups)
            configurations = [f"{self.top}/{path}" for path in with_groups]
        [sources] = self.scanner.scan([[SourceRoot(root, self.folder) for root in roots]])
        return [*(place_of(skill) for one in sources for skill in one.skills), *configurations]

    def inner(self, path: str) -> str:
        return path.removeprefix(self.folder).removeprefix("/")

    def is_incidental(self, skill: Outline) -> bool:
        """Whether it is a tool's copy or unrelated YAML, in a library that is no skillc project."""
        origin = skill.origin
        is_hidden = "/." in place_of(skill).removeprefix(self.top)
        has_body = "instructions" in origin.marks or "steps" in origin.marks
        is_stray = origin.folder is None and not has_body
        return self.is_plain and (is_hidden or (is_stray and not origin.path.endswith(".skl")))

    def _preference(self, skill: Outline) -> tuple[bool, bool, bool, int, str]:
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
        return in_view or [name for name, skill in self.skills.items() if skill.origin.folder]

    def errors(self, skill: Outline) -> list[Diagnostic]:
        source = self.sources.get(skill.origin.path)
        found = [*(source.diagnostics if source else ()), *self._unknown_targets(skill)]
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
        place, source = place_of(skill), self.sources.get(skill.origin.path)
        whole = self.scanner.reader.whole(skill, source) if source else skill
        covered = (self.inner(place), *self._outside_inputs(place))
        return PinnedSkill(
            source=covered[0],
            version=skill.version or skill.metadata.get("version", ""),
            permissions=tuple(_permissions(whole)),
            also=covered[1:],
            executable=self.export.contents.executable(covered),
            digest=self.export.contents.digest(covered),
        )

    def _outside_inputs(self, place: str) -> list[str]:
        """The paths outside a skill's folder that it includes or links to, which are pinned too."""
        own, inputs = self.inner(place), self.scanner.inputs_of(place)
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


def _permissions(skill: Outline) -> Iterator[str]:
    """Everything that lets a skill act, as opposed to only giving instructions."""
    yield from skill.permissions
    for tool in split_outside_brackets(skill.allowed_tools, " ,"):
        yield f"allowed-tools {tool}"
    if skill.risk_level > 1:
        yield f"{RISK_LEVEL} {skill.risk_level}"
    if isinstance(skill, Skill) and "hooks" in skill.extra:
        yield "hooks"

"""What lies at a spot, read: its skills, and the files that it is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.authoring.tree import Value
from skillc.backends.registry import Registry
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.engine.scan import Scanner, Source, SourceRoot, read_many
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.native import NOT_CARRIED, read_rule
from skillc.frontends.native_dialects import NativePlace, dialect
from skillc.frontends.native_summary import summary
from skillc.fs.overlay import Overlay
from skillc.fs.repository import ANY_SKILLS_FILE
from skillc.importing.finding import Spot
from skillc.importing.mentions import check_pulled_in
from skillc.ir import Skill, Texts
from skillc.names import is_in_other_script, name_for_file, spelled
from skillc.text import shorten
from skillc.view.places import kind_in, loading_dialect
from skillc.view.reading import read_other

STAYS_LISTED = {MANUAL_KEY: " false"}
_LONGEST_FIRST_LINE = 250


@dataclass(eq=False)
class Find:
    """One rule, or one skill folder with the skills inside it."""

    spot: Spot
    skills: list[Skill]  # the outermost first
    files: dict[str, str]  # the real path of each, by the path that reaches it
    warnings: list[Diagnostic] = field(default_factory=list)
    # What becomes of it:
    copies: list["Find"] = field(default_factory=list)
    keys: dict[str, Value | None] = field(default_factory=dict)  # to set in its frontmatter
    audience: Texts = ()  # where its entry in `sources` names the tools that get it
    home: str = ""  # the source's folder, or its lone file
    exists: bool = False  # the project has this source already

    @property
    def skill(self) -> Skill:
        return self.skills[0]

    @property
    def is_rewritten(self) -> bool:
        """Its SKILL.md is printed from `skill`, not copied."""
        return bool(self.spot.place.dialect)

    @property
    def is_generators_source(self) -> bool:
        return bool(self.spot.place.path) and not self.spot.place.tool


def is_rule(skill: Skill) -> bool:
    """A tool loads it unasked, so nobody types its name."""
    return skill.activation in ("always", "files")


class _Read(Struct):
    """A new find, as it passes between processes."""

    skills: list[Skill] = []
    files: dict[str, str] = {}
    warnings: list[Diagnostic] = []
    keys: dict[str, Any] = {}
    private: dict[str, int] = {}  # the permissions that its files deny
    digests: dict[str, str] = {}  # of its files, by their real paths


class Reading:
    def __init__(self, files: Overlay, registry: Registry) -> None:
        self.files, self.registry = files, registry

    def read_all(self, spots: list[Spot]) -> list[Find | SkillcError]:
        self._ask_git_about(spots)
        read = read_many(self.files, self._sendable, spots, _Read)
        results: list[Find | SkillcError] = []
        for spot, one in zip(spots, read, strict=True):
            if isinstance(one, SkillcError):
                results.append(one)
            else:
                self.files.private.update(one.private)
                self.files.digests.update(one.digests)
                results.append(Find(spot, one.skills, one.files, one.warnings, keys=one.keys))
        return results

    def _sendable(self, spot: Spot) -> _Read:
        find, private = self._read(spot), self.files.private
        bits = {real: private[real] for real in find.files.values() if real in private}
        digests = {real: self.files.digest(real) for real in find.files.values()}
        return _Read(find.skills, find.files, find.warnings, find.keys, bits, digests)

    def _ask_git_about(self, spots: Iterable[Spot]) -> None:
        """At once. The scanner of each skill would start git twice."""
        by_folder: dict[str, list[str]] = {}
        for spot in (spot for spot in spots if spot.place.skills):
            probe = f"{spot.real}/{ANY_SKILLS_FILE}"
            by_folder.setdefault(paths.parent(spot.real), []).extend([spot.real, probe])
        for folder, asked in by_folder.items():
            if repository := self.files.repositories.around(folder):
                repository.ask(asked, within=folder)

    def _read(self, spot: Spot) -> Find:
        if spot.place.skills:
            return self._source(spot)
        rule = self._rule(spot, spot.real, _name(spot))
        check_pulled_in(self.files.read_text(spot.real), spot.real, self.files)
        return Find(spot, [rule], {spot.path: spot.real})

    def _rule(self, spot: Spot, path: str, name: str) -> Skill:
        skill = read_rule(self.files.read_text(path), path, dialect(spot.place.dialect), name)
        known = dict.fromkeys(tool.name for tool in map(self.registry.find, skill.targets) if tool)
        if skill.targets and not known:
            reason = "skillc knows none of its `targets`"
            raise SkillcError(error(NOT_CARRIED, reason, skill.origin.span("targets")))
        return self._still_listed(replace(skill, targets=tuple(known)), spot.place, path)

    def _still_listed(self, skill: Skill, place: NativePlace, path: str) -> Skill:
        """A command that its tool also lists to the model stays listed, in the same words."""
        if kind_in(place) != "command" or not place.loaded_as:
            return skill
        loaded = read_other(self.files.read_bytes(path), path, loading_dialect(place))
        if loaded.activation != "auto":
            return skill
        first_line = skill.instructions.partition("\n")[0].lstrip("# ")
        description = skill.description or shorten(first_line, _LONGEST_FIRST_LINE)
        return replace(skill, description=description, extra=skill.extra | STAYS_LISTED)

    def _source(self, spot: Spot) -> Find:
        """By the scanner of a build, so that links, secrets and `.gitignore` count as they will."""
        scanner = Scanner(self.files, [paths.parent(spot.real), spot.real])
        [sources] = scanner.scan([[SourceRoot(spot.real, spot.boundary)]])
        find = Find(spot, [], {})
        for source in sources:
            skills = [scanner.reader.whole(skill, source) for skill in source.skills]
            find.skills += skills
            self._add_files(find, source, skills)
            for one in source.diagnostics:
                if one.severity == "error" and not self._is_mended(find, source, one):
                    raise SkillcError(one)
            find.warnings += [one for one in source.diagnostics if one.code == "left-out"]
        if not find.skills:
            raise SkillcError(*find.warnings, error(NOT_CARRIED, "it holds no skill"))
        if find.is_rewritten:
            rule = self._rule(spot, find.skill.origin.path, find.skill.name)
            find.skills[0] = replace(rule, assets=find.skill.assets, origin=find.skill.origin)
        return find

    def _is_mended(self, find: Find, source: Source, problem: Diagnostic) -> bool:
        """Some tools load a skill that has no description."""
        origin = find.skill.origin if find.skills else None
        is_markdown = origin and origin.path == source.origin.path and origin.path.endswith(".md")
        if problem.code != "missing-description" or not is_markdown or not find.skill.instructions:
            return False
        find.keys["description"] = summary(find.skill.instructions, find.skill.name)
        return True

    def _add_files(self, find: Find, source: Source, skills: list[Skill]) -> None:
        spot, folder = find.spot, source.origin.folder
        if folder is None:
            find.files[spot.path] = spot.real
            return
        if not paths.is_within(folder, spot.real):
            reason = f"a link in it leads to another skill, {folder}"
            raise SkillcError(error(NOT_CARRIED, reason, Span(spot.path), "remove the link"))
        reached = spot.path + folder.removeprefix(spot.real)
        for name in (one for one in self.files.listing(folder) if one.lower().startswith("skill.")):
            real = self.files.probe(f"{folder}/{name}").real
            if real in (source.origin.path, source.origin.companion):
                find.files[f"{reached}/{name}"] = real
        for asset in (asset for skill in skills for asset in skill.assets):
            find.files[f"{reached}/{asset.path}"] = asset.source


def _name(spot: Spot) -> str:
    """`git/commit.md` is `git-commit`."""
    if spot.path == spot.base:
        return spot.place.name
    inner = spot.path.removeprefix(f"{spot.base}/") if spot.base else spot.path
    ending = next(one for one in spot.place.endings if inner.lower().endswith(one))
    stem = inner[: -len(ending)] or ending
    return spelled(stem) if is_in_other_script(stem) else name_for_file(stem)

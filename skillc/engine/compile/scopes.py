"""One project or package, compiled: selected, resolved, placed, rendered and checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.backends.body import RenderContext
from skillc.backends.placement import Layout
from skillc.backends.sites import Site, Sites
from skillc.backends.templates import words
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.cache.memo import Built, RenderInputs, fingerprint
from skillc.engine.compile.existing import ExistingInProject
from skillc.engine.compile.placing import surroundings
from skillc.engine.compile.rendering import RenderJob
from skillc.engine.project.loading import Scope
from skillc.engine.scan.declarations import Declarations
from skillc.frontends.skills import broken
from skillc.ir import Skill
from skillc.resolve import selection, variables
from skillc.resolve.links import LinkTargets
from skillc.resolve.model import (
    NO_RELATIONS,
    Names,
    Relations,
    Resolution,
    has_relations,
    relevant_part,
)
from skillc.resolve.specialize import specialize

if TYPE_CHECKING:
    from skillc.engine.compile.compilation import Compilation

T = TypeVar("T")


class Placed(Struct, frozen=True):
    layout: Layout
    site: Site
    key: str


class CompiledSkill(Struct, frozen=True):
    """A skill that a tool started in this scope can use."""

    skill: Skill  # an outline, as this scope means it
    declared: Skill  # an outline, as its author wrote it
    layout: Layout
    context: RenderContext
    built: Built
    inherited: bool  # the root's, seen from a package

    def location(self, near: str = "") -> str:
        """The file that holds its text, from the root."""
        place = self.context.site.text_place(near)
        return place.file(self.skill.name) if place else self.skill.origin.path


class CompiledScope:
    def __init__(
        self,
        compilation: Compilation,
        scope: Scope,
        declared: Declarations,
        existing: ExistingInProject,
        sites: Sites,
        parent: CompiledScope | None,
    ) -> None:
        self.compilation, self.parent = compilation, parent
        self.folder, self.config = scope.folder, scope.config
        self.own, self.existing, self.sites = declared, existing, sites
        self.say = words(self.config.locale)
        self.settings_key = fingerprint(
            (compilation.project.custom, self.config.locale, self.config.max_risk_level)
        )
        self.declared: dict[str, Skill] = (parent.declared if parent else {}) | declared.skills
        self.names = Names(self.declared)
        self.values: dict[str, dict[str, str]] = {}
        self.skills: dict[str, Skill] = {}
        self.resolution = Resolution()
        self.selected: list[str] = []
        self.unsound: set[str] = set()
        self.entries: dict[str, CompiledSkill] = {}
        self.blocks: dict[str, dict[str, str]] = {}  # by shared file: its sections
        self._problems: dict[str, list[Diagnostic]] = {}
        self._placed: dict[str, Placed] = {}
        self._kinds: dict[object, Placed] = {}

    def report(self, diagnostics: Iterable[Diagnostic], skill: Skill | None = None) -> None:
        for diagnostic in diagnostics:
            if diagnostic.severity == "error" and skill:
                self.unsound.add(skill.name)
            silenced = (*self.config.silence, *(skill.silence if skill else ()))
            if diagnostic.severity == "error" or diagnostic.code not in silenced:
                self.compilation.diagnostics.append(diagnostic)

    def private(self, names: Iterable[str] | None = None) -> int:
        """The permission bits that no file may have which quotes these skills, or all of them."""
        bits = 0
        for name in self.entries if names is None else names:
            if name in self.entries:
                bits |= self.entries[name].skill.origin.private
        return bits

    def compile(self) -> None:
        self._specialize()
        self._resolve()
        self._report_sources()
        links = LinkTargets(self.declared, set(self.selected) - self.unsound)
        orders = self._for_each_sound(lambda name: self._order(name, links))
        self.compilation.renderer.render_ahead(self, [order for order in orders.values() if order])
        self.entries = self._for_each_sound(lambda name: self._entry(name, orders[name]))

    def _for_each_sound(self, step: Callable[[str], T]) -> dict[str, T]:
        results = {}
        for name in self.selected:
            if name not in self.unsound:
                try:
                    result = step(name)
                except SkillcError as problem:
                    self.report(problem.diagnostics, self.skills[name])
                if name not in self.unsound:
                    results[name] = result
        return results

    def _specialize(self) -> None:
        overrides = self.compilation.request.variables
        for name, skill in self.declared.items():
            if skill.variables:
                self.values[name], found = variables.values_for(skill, self.config, overrides)
                if found:
                    self._problems[name] = found
            try:
                skill = specialize(skill, self.config, self.values.get(name, {}))
            except SkillcError as problem:
                self._problems[name] = list(problem.diagnostics)
            if name in self._problems:
                skill = broken(skill)
            self.skills[name] = skill

    def _wanted(self, disabled: set[str]) -> list[str]:
        own, enable = self.own.skills.keys(), self.config.enable
        above = set(self.parent.selected if self.parent else ())
        if enable is None:
            return sorted(((own - self.own.on_request) | above) - disabled)
        enabled = set(selection.matched(enable, self.names))
        enabled.update(filter(self._may_be_enabled, own))
        return sorted((enabled | (above - own)) - disabled)

    def _may_be_enabled(self, name: str) -> bool:
        """A source that cannot be read tells no name or tags, and must not just drop out."""
        skill = self.declared[name]
        if not skill.origin.broken or skill.description:
            return False
        by_tag = any(pattern.startswith("tag:") for pattern in self.config.enable or ())
        return by_tag or self.compilation.records.has_source(skill.origin.path)

    def _resolve(self) -> None:
        patterns = (*self.config.disable, *(self.parent.config.disable if self.parent else ()))
        disabled = set(selection.matched(patterns, self.names))
        wanted = self._wanted(disabled)
        if any(has_relations(self.skills[name]) for name in wanted):
            contracts = any(skill.flow for skill in self.skills.values())
            inputs = (
                wanted,
                sorted(disabled),
                [relevant_part(s, contracts) for s in self.skills.values()],
            )
            memo = f"resolution {self.folder}"
            self.resolution = self.compilation.memos.get(
                memo, inputs, Resolution, lambda: _resolved(self.skills, wanted, disabled)
            )
        self.selected = sorted([*wanted, *self.resolution.brought])
        self.unsound |= self.resolution.unsound
        for finding in self.resolution.findings:
            skill = self.skills[finding.skill]
            self.report([finding.located(skill)], skill)
        for name, relations in self.resolution.relations.items():
            if relations.demoted:
                self.skills[name] = replace(self.skills[name], activation="auto")
        for name in self.selected:
            if self.skills[name].origin.broken:
                self.unsound.add(name)
                self.report(self._problems.get(name, ()))

    def _report_sources(self) -> None:
        """A skill that is not built may be as broken as it likes."""
        self.report(self.own.diagnostics)
        selected = set(self.selected)
        for source in self.compilation.sources_with_diagnostics(self):
            built = [s for s in source.skills if s.name in selected]
            if built or not source.skills:
                self.report(source.diagnostics, built[0] if len(source.skills) == 1 else None)

    def relations(self, name: str) -> Relations:
        return self.resolution.relations.get(name, NO_RELATIONS)

    def _from_root(self, name: str) -> CompiledSkill | None:
        """The root's build of a skill, unless this package means something else by it."""
        if not self.parent or name in self.own.skills or self.parent.say is not self.say:
            return None
        entry = self.parent.entries.get(name)
        has_same_values = self.parent.values.get(name) == self.values.get(name)
        return entry if entry and has_same_values and entry.skill == self.skills[name] else None

    def place(self, name: str) -> Placed:
        if name not in self._placed:
            skill, above = self.skills[name], self._from_root(name)
            inherited = above.context.site if above else None
            kind = (skill.activation, skill.targets, id(inherited))
            if kind not in self._kinds:
                named = [
                    (t, skill.origin.span(f"targets.{n}")) for n, t in enumerate(skill.targets)
                ]
                only = frozenset(tool.name for tool in self.sites.registry.tools(named))
                layouts = self.sites.layouts(skill.activation, only or None, inherited)
                site = self.sites.site(layouts, skill.activation, inherited)
                self._kinds[kind] = Placed(layouts[-1], site, fingerprint(site))
            self._placed[name] = self._kinds[kind]
        return self._placed[name]

    def _order(self, name: str, links: LinkTargets) -> RenderJob | None:
        """None where every tool finds the root's build of the skill."""
        skill, placed = self.skills[name], self.place(name)
        if not placed.site.places and self._from_root(name):
            return None
        context, key = surroundings(self, skill, links)
        values = self.values.get(name, {})
        recipe = RenderInputs(skill.origin.digest, self.settings_key, placed.key, values, key)
        return RenderJob(self.declared[name], context, recipe)

    def _entry(self, name: str, order: RenderJob | None) -> CompiledSkill:
        skill, placed, above = self.skills[name], self._placed[name], self._from_root(name)
        if order:
            context, built = order.context, self.compilation.renderer.built(self, order)
        else:
            assert above
            context = RenderContext(placed.site, self.relations(name))
            built = Built(above.built.recipe, above.built.listed, above.built.tokens)
        if built.diagnostics:
            self.report(built.diagnostics, skill)
        return CompiledSkill(skill, self.declared[name], placed.layout, context, built, bool(above))

    def relative(self, path: str) -> str:
        return (
            path
            if paths.is_absolute(path) or not self.folder
            else paths.relative(path, self.folder)
        )


def _resolved(skills: dict[str, Skill], wanted: list[str], disabled: set[str]) -> Resolution:
    from skillc.resolve.graph import resolve

    return resolve(skills, wanted, disabled)

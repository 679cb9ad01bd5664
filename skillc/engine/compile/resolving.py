"""The resolve stage: which skills a project or package builds, and how they relate."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from skillc import paths
from skillc.backends import variants
from skillc.backends.registry import Registry
from skillc.config import Config
from skillc.diagnostics import Diagnostic, SkillcError, has_errors, quoted, warning
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.findings import Findings
from skillc.engine.project import Project, Records, Scope
from skillc.engine.request import Request
from skillc.engine.scan import Declarations, Scan
from skillc.equipment import Equipment
from skillc.filenames import LIBRARIES
from skillc.frontends.skills import broken
from skillc.ir import Outline
from skillc.resolve import selection, variables
from skillc.resolve.model import (
    NO_RELATIONS,
    Names,
    Relations,
    Resolution,
    has_relations,
    relevant_part,
    requirements,
)
from skillc.resolve.specialize import PLAIN, Reading, specialize

_RESOLUTIONS = Table[Resolution]("resolutions", Resolution)


class ResolvedScope(Struct, frozen=True, eq=False):
    """The root, or one package. Each later stage gives a subclass, with its own fields added."""

    project: Project
    scan: Scan
    request: Request
    folder: str
    is_package: bool  # false for a folder that only has sources in place
    config: Config
    parent: Self | None
    own: Declarations
    declared: dict[str, Outline]  # the root's too, as their authors wrote them
    names: Names
    values: dict[str, dict[str, str]]  # of each skill's variables
    skills: dict[str, Outline]  # as this scope means them
    resolution: Resolution
    selected: list[str]
    unsound: set[str]
    diagnostics: list[Diagnostic]
    declared_equipment: dict[str, Equipment]  # the root's too, by key
    equipment: dict[str, Equipment]  # what is selected of that
    all_names: Names  # `names` knows only the skills

    def relations(self, name: str) -> Relations:
        return self.resolution.relations.get(name, NO_RELATIONS)

    def relative(self, path: str) -> str:
        if paths.is_absolute(path) or not self.folder:
            return path
        return paths.relative(path, self.folder)

    def next_fields(self, parent: object, findings: Findings) -> dict[str, Any]:
        """Its fields, for the next stage's result."""
        diagnostics = [*self.diagnostics, *findings.diagnostics]
        return asdict(self) | {
            "parent": parent,
            "unsound": findings.unsound,
            "diagnostics": diagnostics,
        }


def resolve(
    project: Project, scan: Scan, request: Request, records: Records, memo: Memo
) -> list[ResolvedScope]:
    """The root comes first."""
    resolved: list[ResolvedScope] = []
    for scope in project.scopes:
        if scope.folder in scan.declarations:
            parent = resolved[0] if resolved else None
            resolved.append(_resolved(scope, parent, project, scan, request, records, memo))
    for one in resolved:
        if one.config.enable is not None and one.own.equipment:
            one.diagnostics.extend(_never_enabled(one, resolved))
    return resolved


def _resolved(
    scope: Scope,
    parent: ResolvedScope | None,
    project: Project,
    scan: Scan,
    request: Request,
    records: Records,
    memo: Memo,
) -> ResolvedScope:
    own = scan.declarations[scope.folder]
    declared = (parent.declared if parent else {}) | own.skills
    equipment = (parent.declared_equipment if parent else {}) | own.equipment
    everything = declared | {key: item.common for key, item in equipment.items()}
    names = Names(everything)
    skills, values, problems = _specialized(everything, scope.config, request, project.registry)
    patterns = (*scope.config.disable, *(parent.config.disable if parent else ()))
    disabled = set(selection.matched(patterns, names))
    wanted = sorted(_enabled(scope, own, names, parent, records) - disabled)
    resolution = _resolution(scope, skills, wanted, disabled, memo)
    selected = sorted([*wanted, *resolution.brought])
    for name, relations in resolution.relations.items():
        if relations.demoted:
            skills[name] = replace(skills[name], activation="auto")
    findings = Findings(scope.config, resolution.unsound)
    for finding in resolution.findings:
        findings.add([finding.located(skills[finding.skill])], skills[finding.skill])
    for name in selected:
        if skills[name].origin.broken:
            findings.unsound.add(name)
            findings.add(problems.get(name, ()))
    _report_sources(own, parent, set(selected), findings)
    if not _check_configuration(scope, names, scan, request, findings):
        findings.unsound |= everything.keys() - selected  # any may be the one that was meant
    chosen = {key: equipment[key] for key in selected if key in equipment}
    if equipment:
        skills = {name: skills[name] for name in declared}
        selected = [name for name in selected if name in declared]
    skill_names = Names(declared) if equipment else names
    return ResolvedScope(
        project,
        scan,
        request,
        scope.folder,
        scope.is_package,
        scope.config,
        parent,
        own,
        declared,
        skill_names,
        values,
        skills,
        resolution,
        selected,
        findings.unsound,
        findings.diagnostics,
        equipment,
        chosen,
        names,
    )


def _check_configuration(
    scope: Scope, names: Names, scan: Scan, request: Request, findings: Findings
) -> bool:
    """False if a pattern is wrong. The root's patterns and variables may be for a package."""
    overrides = {} if scope.folder else request.variables
    if not scope.folder and len(scan.declarations) > 1:
        everywhere = scan.declarations.values()
        names = Names({key: item for own in everywhere for key, item in own.outlines().items()})
    if scope.config.variables or overrides:
        findings.add(variables.check_names(scope.config, overrides, names))
    findings.add(found := list(selection.check_patterns(scope.config, names)))
    return not has_errors(found)


def _specialized(
    declared: dict[str, Outline], config: Config, request: Request, registry: Registry
) -> tuple[dict[str, Outline], dict[str, dict[str, str]], dict[str, list[Diagnostic]]]:
    """By name: each skill in its locale, the values of its variables, and its errors."""
    skills, values, problems = {}, dict[str, dict[str, str]](), {}
    for name, skill in declared.items():
        found: list[Diagnostic] = []
        if skill.variables:
            values[name], found = variables.values_for(skill, config, request.variables)
        if skill.conditions or skill.overrides:
            found += variants.check_names(skill, registry)
        try:
            skill = specialize(skill, config, Reading(values[name]) if name in values else PLAIN)
        except SkillcError as problem:
            found = list(problem.diagnostics)
        if found:
            problems[name] = found
            skill = broken(skill)
        skills[name] = skill
    return skills, values, problems


def _enabled(
    scope: Scope, own: Declarations, names: Names, parent: ResolvedScope | None, records: Records
) -> set[str]:
    above = {*parent.selected, *parent.equipment} if parent and scope.is_package else set()
    items = own.outlines()
    if scope.config.enable is None:
        return (items.keys() - own.on_request) | above
    enabled = set(selection.matched(scope.config.enable, names))
    by_tag = any(pattern.startswith("tag:") for pattern in scope.config.enable)
    for name, skill in items.items():
        # A source that cannot be read tells no name or tags, and must not just drop out.
        is_unreadable = skill.origin.broken and not skill.description
        if is_unreadable and (by_tag or records.has_source(skill.origin.path)):
            enabled.add(name)
    return enabled | (above - items.keys())


def _resolution(
    scope: Scope, skills: dict[str, Outline], wanted: list[str], disabled: set[str], memo: Memo
) -> Resolution:
    if not any(has_relations(skills[name]) for name in wanted):
        return Resolution()

    def compute() -> Resolution:
        from skillc.resolve import graph

        return graph.resolve(skills, wanted, disabled)

    has_workflows = any(skill.flow for skill in skills.values())
    parts = [relevant_part(skill, has_workflows) for skill in skills.values()]
    return memo.get(_RESOLUTIONS, scope.folder, (wanted, sorted(disabled), parts), compute)


def _report_sources(
    own: Declarations, parent: ResolvedScope | None, selected: set[str], findings: Findings
) -> None:
    """A skill that is not built may be as broken as it likes. A package also answers for the
    root's skills that only it brings in."""
    findings.add(own.diagnostics)
    for source in (*own.sources, *(parent.own.sources if parent else ())):
        if not source.diagnostics:
            continue
        items = [*source.skills, *(item.common for item in source.equipment)]
        built = [item for item in items if item.key in selected]
        if built or not items:
            findings.add(source.diagnostics, built[0] if len(items) == 1 else None)


def _never_enabled(scope: ResolvedScope, scopes: list[ResolvedScope]) -> list[Diagnostic]:
    """Hooks and servers that `enable` leaves out, though no skill could bring them along."""
    forgotten = {}
    for key, item in scope.own.equipment.items():
        is_foreign = item.origin.in_place or paths.is_within(item.origin.path, LIBRARIES)
        if not (
            is_foreign or item.common.kind == "agent" or "never-enabled" in item.common.silence
        ):
            forgotten[key] = item
    for one in scopes:
        for key in (*one.equipment, *selection.matched(one.config.disable, one.all_names)):
            forgotten.pop(key, None)
        for declared in one.own.outlines().values() if forgotten else ():
            for _, reference, _ in requirements(declared):
                forgotten.pop(reference, None)
    if not forgotten:
        return []
    message = f"`enable` leaves out {quoted(forgotten)}, which nothing requires"
    advice = "add each to `enable`, or to `disable` if that is meant"
    span = next(iter(forgotten.values())).origin.span()
    findings = Findings(scope.config)
    findings.add([warning("never-enabled", message, span, advice)])
    return findings.diagnostics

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
from skillc.engine.compile.per_tool import PerTool, Withheld
from skillc.engine.project import Project, Records, Scope
from skillc.engine.request import Request
from skillc.engine.scan import Declarations, Scan
from skillc.equipment import Equipment
from skillc.filenames import LIBRARIES
from skillc.frontends.skills import broken
from skillc.ir import Outline
from skillc.resolve import variables
from skillc.resolve.choices import Choices, Rank, all_layers_in, check_patterns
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
    choices: Choices  # those for all tools
    withheld: Withheld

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
        if one.choices.limit and one.own.equipment:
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
    config = variables.with_renamed_owners(scope.config, names)
    skills, values, problems = _specialized(everything, config, request, project.registry)
    choices = Choices(project.layers, scope.folder, names)
    disabled = set(choices.disabled)
    wanted = sorted(_enabled(scope, own, choices, parent, records) - disabled)
    if per_tool := _per_tool(scope, parent, project, request, names, own):
        wanted = per_tool.wanted_by_some_tool(wanted)
    resolution = _resolution(scope, skills, wanted, disabled, memo)
    selected = sorted([*wanted, *resolution.brought])
    for name, relations in resolution.relations.items():
        if relations.demoted:
            skills[name] = replace(skills[name], activation="auto")
    findings = Findings(scope.config, resolution.unsound)
    for finding in resolution.findings:
        findings.add([finding.located(skills[finding.skill])], skills[finding.skill])
    if per_tool:
        for name, problem in per_tool.withhold(wanted, resolution):
            findings.add([problem], skills[name])
        _narrow(per_tool, skills, equipment)
    for name in selected:
        if skills[name].origin.broken:
            findings.unsound.add(name)
            findings.add(problems.get(name, ()))
    _report_sources(own, parent, set(selected), findings)
    if not _check_configuration(scope, project, names, scan, request, findings):
        findings.unsound |= everything.keys() - selected  # any may be the one that was meant
    chosen = {key: equipment[key] for key in selected if key in equipment}
    if equipment:
        skills = {name: skills[name] for name in declared}
        selected = [name for name in selected if name in declared]
    return ResolvedScope(
        project=project,
        scan=scan,
        request=request,
        folder=scope.folder,
        is_package=scope.is_package,
        config=config,
        parent=parent,
        own=own,
        declared=declared,
        names=Names(declared) if equipment else names,
        values=values,
        skills=skills,
        resolution=resolution,
        selected=selected,
        unsound=findings.unsound,
        diagnostics=findings.diagnostics,
        declared_equipment=equipment,
        equipment=chosen,
        all_names=names,
        choices=choices,
        withheld=per_tool.withheld if per_tool else {},
    )


def _per_tool(
    scope: Scope,
    parent: ResolvedScope | None,
    project: Project,
    request: Request,
    names: Names,
    own: Declarations,
) -> PerTool | None:
    if not any(layer.tool for layer in project.layers):
        return None
    above = dict(parent.withheld) if parent else {}
    for key in own.outlines():
        above.pop(key, None)
    return PerTool(project, scope, request, names, above)


def _narrow(per_tool: PerTool, skills: dict[str, Outline], equipment: dict[str, Equipment]) -> None:
    for key in per_tool.withheld:
        skills[key] = per_tool.narrowed(skills[key])
        if item := equipment.get(key):
            equipment[key] = replace(item, common=per_tool.narrowed(item.common))


def _check_configuration(
    scope: Scope, project: Project, names: Names, scan: Scan, request: Request, findings: Findings
) -> bool:
    """False if a pattern is wrong. The root's patterns and variables may be for a package."""
    overrides = {} if scope.folder else request.variables
    if not scope.folder and len(scan.declarations) > 1:
        everywhere = scan.declarations.values()
        names = Names({key: item for own in everywhere for key, item in own.outlines().items()})
    if scope.config.variables or overrides:
        findings.add(variables.check_names(scope.config, overrides, names))
    found: list[Diagnostic] = []
    for layer in all_layers_in(scope.config, scope.folder):
        is_in_force = layer.rank != Rank.PROFILE or layer.keys[1] == project.profile
        found += check_patterns(layer, names, is_in_force)
    for layer in project.layers:
        if layer.rank == Rank.PERSONAL and not scope.folder:
            found += check_patterns(layer, names, True)
    findings.add(found)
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
    scope: Scope,
    own: Declarations,
    choices: Choices,
    parent: ResolvedScope | None,
    records: Records,
) -> set[str]:
    above = {*parent.selected, *parent.equipment} if parent and scope.is_package else set()
    items = own.outlines()
    enabled = set(choices.enabled)
    if parent and not scope.is_package:  # a personal `enable` brings nothing of the root's here
        enabled &= items.keys()
    if not choices.limit:
        return (items.keys() - own.on_request) | above | enabled
    by_tag = any(pattern.startswith("tag:") for pattern in choices.limit.enable or ())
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
        is_silenced = "never-enabled" in item.common.silence
        if item.common.kind != "agent" and not is_foreign and not is_silenced:
            forgotten[key] = item
    for one in scopes:
        for key in (*one.equipment, *one.choices.disabled, *one.withheld):
            forgotten.pop(key, None)
        for declared in one.own.outlines().values() if forgotten else ():
            for _, reference, _ in requirements(declared):
                forgotten.pop(reference, None)
    if not forgotten:
        return []
    label = scope.choices.limit.label("enable") if scope.choices.limit else ""
    message = f"{label} leaves out {quoted(forgotten)}, which nothing requires"
    advice = "add each to `enable`, or to `disable` if that is meant"
    span = next(iter(forgotten.values())).origin.span()
    findings = Findings(scope.config)
    findings.add([warning("never-enabled", message, span, advice)])
    return findings.diagnostics

"""What would go wrong in a run, told by the build: a hook's `skill`, and a skill's `writes`."""

from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.engine.catalog import files_input, member_names
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.resolving import ResolvedScope
from skillc.entry_points import entry_point_of
from skillc.equipment import Hook, HookSettings
from skillc.glob_meaning import without_exclusions
from skillc.globs import expand_globs
from skillc.ir import Outline


def check_runs(scope: ResolvedScope, findings: Findings) -> None:
    for name in scope.selected:
        skill = scope.skills[name]
        if skill.writes and name not in scope.unsound:
            findings.add(_check_writes(skill), skill)
    for key, item in scope.equipment.items():
        if not item.hook or key in scope.unsound:
            continue
        versions: dict[str, HookSettings] = {"skill": item.hook}
        for tool, override in item.hook.overrides.items():
            versions[f"overrides.{tool}.skill"] = override
        for mark, version in versions.items():
            if version.skill and (found := scope.names.find(version.skill)):
                span = item.origin.span(mark)
                problems = _check_hook(scope, item.name, item.hook, scope.skills[found], span)
                findings.add(problems, item.common)
            elif version.skill:
                message = f"the hook `{item.name}` cannot run `{version.skill}`, which is no skill"
                findings.add([error("not-runnable", message, item.origin.span(mark))], item.common)


def _members(scope: ResolvedScope, skill: Outline) -> list[Outline]:
    flows = {name: one.flow for name, one in scope.resolution.relations.items() if one.flow}
    return [scope.skills[name] for name in member_names(flows, skill.name) if name in scope.skills]


def _check_writes(skill: Outline) -> Iterator[Diagnostic]:
    span = skill.origin.span("writes")
    if not without_exclusions(skill.writes):
        message = f"the `writes` of `{skill.name}` only take files out, so they match none"
        yield error("wrong-value", message, span, "put `**/*` first")
    try:
        expand_globs(skill.writes, span)
    except SkillcError as problem:
        yield from problem.diagnostics
    if "write_file" not in skill.permissions:
        message = f"`{skill.name}` has `writes`, but no permission to write"
        advice = "add `write_file` to `permissions`: `writes` only narrows it"
        yield warning("writes-nothing", message, span, advice)


def _check_hook(
    scope: ResolvedScope, name: str, hook: Hook, skill: Outline, span: Span
) -> Iterator[Diagnostic]:
    lead = f"the hook `{name}` cannot run its skill"
    if skill.name not in scope.selected:
        message = f"{lead}: `{skill.name}` is not enabled"
        yield error("not-runnable", message, span, "enable it, or disable the hook")
        return
    for member in _members(scope, skill):
        try:
            entry_point_of(member)
        except SkillcError as problem:
            cause = problem.diagnostics[0]
            yield error("not-runnable", f"{lead}: {cause.message}", span, cause.help)
        if member.risk_level > scope.config.max_risk_level:
            message = f"{lead} in any tool: `{member.name}` is above `max_risk_level`,"
            message += " and a hook cannot confirm it"
            advice = "only `skillc run --changed` can, at a terminal or with `--yes`"
            yield warning("not-confirmed", message, span, advice)
    for reason, advice in _input_problems(hook, skill):
        yield error("not-runnable", f"{lead}: {reason}", span, advice)


def _input_problems(hook: Hook, skill: Outline) -> Iterator[tuple[str, str]]:
    given = files_input(skill) if hook.event == "after_edit" else None
    if given:
        wanted = "array" if given.name == "files" else "string"
        if given.type not in (wanted, "any"):
            reason = f"the input `{given.name}` of `{skill.name}` has the type {given.type}"
            yield reason, f"give it the type {wanted}"
    for field in skill.inputs:
        if field.required and field.default is None and field is not given:
            advice = (
                "give it a `default`: a hook has only `files` or `file`, and only after an edit"
            )
            yield f"`{skill.name}` requires the input `{field.name}`", advice

"""Checks between the keys of one skill."""

from collections.abc import Iterator

from skillc.contracts import default_problem
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, suggest, warning
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.nodes import Node
from skillc.frontends.spans import KEY_MARK
from skillc.globs import expand_globs
from skillc.ir import Skill, Texts

# The frontmatter that skillc writes, and the keys that it comes from.
_FRONTMATTER: dict[str, tuple[str, ...]] = {
    "name": (),
    "description": (),
    "license": ("license",),
    "compatibility": ("compatibility", "dependencies"),
    "allowed-tools": ("allowed_tools",),
    "metadata": ("metadata",),
}


def check(skill: Skill, extra: dict[str, Node], has_errors: bool) -> Iterator[Diagnostic]:
    """If the skill `has_errors` already, missing keys are not reported: those may be the cause."""
    span = skill.origin.span
    if skill.kind in ("skill", "agent") and not skill.description and not has_errors:
        message = f"`{skill.name}` has no description, so no tool would choose it"
        advice = "add a `description` that says what it does and when to use it"
        yield error("missing-description", message, span("description"), advice)
    is_group = skill.kind in ("combination", "workflow")
    if is_group and not (skill.requires or skill.flow) and not has_errors:
        yield error("missing-key", f"`{skill.name}` has no skills", span(), "name at least one")
    if skill.activation == "files" and not skill.globs and not has_errors:
        yield _no_globs(skill, span("activation"))
    for key, parts in _FRONTMATTER.items():
        if key in extra and (not parts or any(getattr(skill, part) for part in parts)):
            message = f"skillc writes `{key}` itself, so it cannot be under `extra`"
            yield error("repeated-key", message, extra[key].key, "move it up a level")
    for key, value in skill.declared_metadata().items():
        if skill.metadata.get(key, value) != value or "metadata" in extra:
            message = f"the skill's own `metadata` is written in place of `{key}`"
            yield warning("metadata-wins", message, span(key), "keep one of them")
    if skill.globs:
        yield from _check_globs(skill.name, skill.globs, span("globs"))
    yield from _check_overrides(skill)
    yield from _check_defaults(skill)
    yield from _check_tests(skill)


def _check_globs(name: str, globs: Texts, span: Span) -> Iterator[Diagnostic]:
    if all(glob.startswith("!") for glob in globs):
        message = f"the `globs` of `{name}` only take files out, so they match none"
        yield error("wrong-value", message, span, "put `**/*` first")
    try:
        expand_globs(globs, span)
    except SkillcError as problem:
        yield from problem.diagnostics


def _check_overrides(skill: Skill) -> Iterator[Diagnostic]:
    variables = [variable.name for variable in skill.variables]
    for tool, override in skill.overrides.items():
        at, span = f"overrides.{tool}", skill.origin.span
        if override.globs:
            yield from _check_globs(skill.name, override.globs, span(f"{at}.globs"))
        elif override.activation == "files" and not skill.globs:
            yield _no_globs(skill, span(f"{at}.activation"))
        for key in override.extra.keys() & {*_FRONTMATTER, MANUAL_KEY}:
            message = f"skillc writes `{key}` itself, so it cannot be under `extra`"
            advice = "use the override's own keys, such as `description` and `activation`"
            yield error("repeated-key", message, span(f"{at}.extra.{key}"), advice)
        for name in override.variables:
            if name not in variables:
                advice = suggest(name, variables, "declare it under `variables`")
                where = span(f"{at}.variables.{name}{KEY_MARK}")
                yield error("unknown-variable", f"`{name}` is not a variable", where, advice)


def _no_globs(skill: Skill, span: Span) -> Diagnostic:
    message = f"`{skill.name}` is activated by files, but has no `globs`"
    return error("missing-key", message, span, "say which files")


def _check_defaults(skill: Skill) -> Iterator[Diagnostic]:
    for at, fields in (("inputs", skill.inputs), ("outputs", skill.outputs)):
        for number, field in enumerate(fields):
            if problem := default_problem(field):
                span = skill.origin.span(f"{at}.{number}.default")
                yield error("wrong-value", problem, span, "change it; text goes in quotes")


def _check_tests(skill: Skill) -> Iterator[Diagnostic]:
    for number, test in enumerate(skill.tests):
        if not (test.prompt or test.contains or test.input is not None or test.output is not None):
            message = "this test checks nothing"
            advice = "give it a `prompt`, `contains`, or `input` and `output`"
            yield error("missing-key", message, skill.origin.span(f"tests.{number}"), advice)

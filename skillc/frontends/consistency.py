"""Checks between the keys of one skill."""

from collections.abc import Iterator

from skillc.contracts import default_problem
from skillc.diagnostics import Diagnostic, SkillcError, error, suggest, warning
from skillc.frontends.nodes import Node
from skillc.globs import expand_globs
from skillc.ir import Skill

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
    if skill.kind == "skill" and not skill.description and not has_errors:
        message = f"`{skill.name}` has no description, so no tool would choose it"
        advice = "add a `description` that says what it does and when to use it"
        yield error("missing-description", message, span("description"), advice)
    if skill.kind != "skill" and not (skill.requires or skill.flow) and not has_errors:
        yield error("missing-key", f"`{skill.name}` has no skills", span(), "name at least one")
    if skill.activation == "files" and not skill.globs and not has_errors:
        message = f"`{skill.name}` is activated by files, but has no `globs`"
        yield error("missing-key", message, span("activation"), "say which files")
    for key, parts in _FRONTMATTER.items():
        if key in extra and (not parts or any(getattr(skill, part) for part in parts)):
            message = f"skillc writes `{key}` itself, so it cannot be under `extra`"
            yield error("repeated-key", message, extra[key].key, "move it up a level")
    for key, value in skill.declared_metadata().items():
        if skill.metadata.get(key, value) != value or "metadata" in extra:
            message = f"the skill's own `metadata` is written in place of `{key}`"
            yield warning("metadata-wins", message, span(key), "keep one of them")
    if skill.globs and all(glob.startswith("!") for glob in skill.globs):
        message = f"the `globs` of `{skill.name}` only take files out, so they match none"
        yield error("wrong-value", message, span("globs"), "put `**/*` first")
    if skill.globs:
        try:
            expand_globs(skill.globs, span("globs"))
        except SkillcError as problem:
            yield from problem.diagnostics
    yield from _check_conditions(skill)
    yield from _check_defaults(skill)
    yield from _check_tests(skill)


def _check_conditions(skill: Skill) -> Iterator[Diagnostic]:
    types = {variable.name: variable.kind for variable in skill.variables}
    lists = {f"i18n.{locale}.steps": text.steps for locale, text in skill.i18n.items()}
    for at, steps in {"steps": skill.steps, **lists}.items():
        for number, step in enumerate(steps):
            if not step.when:
                continue
            name, span = step.condition[0], skill.origin.span(f"{at}.{number}.when")
            if name not in types:
                advice = suggest(name, types, "declare it under `variables`")
                yield error("unknown-variable", f"`{name}` is not a variable", span, advice)
            elif types[name] != "boolean":
                message = f"a step depends on `{name}`, which is not a boolean"
                yield error("variable-type", message, span, "give it `type: boolean`")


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

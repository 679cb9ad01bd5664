"""Variables: their values under a configuration, and their place in the text."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from skillc import lazy, limits, scalars
from skillc.config import Config
from skillc.diagnostics import Diagnostic, Span, error, nearest, over_limit, suggest, warning
from skillc.frontends.spans import KEY_MARK, Locate, all_prose
from skillc.ir import Outline, Skill, Variable
from skillc.resolve.model import Names

PLACEHOLDER = lazy.pattern(r"(?<!\$)\{\{ *([\w.-]{1,100}) *\}\}")
_FORMS = {"integer": scalars.INTEGER, "number": scalars.NUMBER}
_MOST_NEAR_MISSES = 200


def with_renamed_owners(config: Config, names: Names) -> Config:
    """What is set under a skill's former name is set under today's too."""
    moved = {
        names.renamed[owner]: values
        for owner, values in config.variables.items()
        if isinstance(values, dict) and owner in names.renamed
    }
    return replace(config, variables=moved | config.variables) if moved else config


def values_for(
    skill: Outline, config: Config, overrides: dict[str, str], tool: str = ""
) -> tuple[dict[str, str], list[Diagnostic]]:
    """`tool` is a name under the skill's `overrides`, or empty."""
    values, found = {}, []
    for number, variable in enumerate(skill.variables):
        kind = variable.kind
        text, span = _given(variable, skill, config, overrides, tool)
        span = span or skill.origin.span(f"variables.{number}.default")
        subject = f"the variable `{variable.name}` of `{skill.name}`"
        if text is None:
            advice = "give it a `default`, or set it under `variables` in skillc.yaml"
            found.append(error("missing-variable", f"{subject} has no value", span, advice))
        elif (value := _typed(text, kind)) is None:
            advice = "write true or false" if kind == "boolean" else "write a number"
            message = f"{subject} is of type {kind}, but is given `{text}`"
            found.append(error("variable-type", message, span, advice))
        else:
            values[variable.name] = value
    return values, found


def _given(
    variable: Variable, skill: Outline, config: Config, overrides: dict[str, str], tool: str
) -> tuple[str | None, Span | None]:
    name, owners = variable.name, [owner for owner in (skill.name, skill.spelling) if owner]
    for key in (*(f"{owner}.{name}" for owner in owners), name):
        if key in overrides:
            return overrides[key], None
    for owner in owners:
        if isinstance(own := config.variables.get(owner), dict) and name in own:
            return own[name], config.origin.marks.get(f"variables.{owner}.{name}")
    if tool and name in skill.overrides[tool].variables:
        span = skill.origin.span(f"overrides.{tool}.variables.{name}")
        return skill.overrides[tool].variables[name], span
    if isinstance(shared := config.variables.get(name), str):
        return shared, config.origin.marks.get(f"variables.{name}")
    return variable.default, None


def _typed(text: str, kind: str) -> str | None:
    if kind == "boolean":
        return str(scalars.FLAGS[text.lower()]).lower() if text.lower() in scalars.FLAGS else None
    return text if kind not in _FORMS or _FORMS[kind].fullmatch(text) else None


def substitution(values: dict[str, str], span: Span) -> Callable[[str], str]:
    """A function that fills in variables. A value is text, and is never expanded in its turn."""
    added = 0

    def value_of(match: re.Match[str]) -> str:
        nonlocal added
        value = values.get(match[1], match[0])
        added += len(value)
        if added > limits.SKILL_CHARACTERS:
            most = f"{limits.SKILL_CHARACTERS:,} characters"
            raise over_limit(f"with its variables, this skill is over {most}", span)
        return value

    return lambda text: PLACEHOLDER.sub(value_of, text) if "{{" in text else text


def near_misses(skill: Skill, locate: Locate) -> Iterator[Diagnostic]:
    """`{{ NAME }}` that is left as text, although it is close to a declared name."""
    known = [variable.name for variable in skill.variables]
    seen = set(known)
    for passage in all_prose(skill, "{{"):
        for match in PLACEHOLDER.finditer(passage.text):
            if match[1] in seen or len(seen) > _MOST_NEAR_MISSES:
                continue
            seen.add(match[1])
            if meant := nearest(match[1], known, 0.8):
                message = f"`{match[0]}` is not a declared variable, and stays as it is"
                place = locate(passage, *match.span())
                yield warning("variable-near-miss", message, place, f"did you mean `{meant}`?")


def check_names(config: Config, overrides: Iterable[str], names: Names) -> Iterator[Diagnostic]:
    """Warns of variables that are set, but that no skill declares."""
    declared = {variable.name for skill in names.skills.values() for variable in skill.variables}

    def check(owner: str, name: str, span: Span | None) -> Iterator[Diagnostic]:
        skill = names.skills.get(names.find(owner) or "")
        known = {variable.name for variable in skill.variables} if skill else declared
        if owner and not skill:
            message = f"variables are set for `{owner}`, which is not a skill"
            yield warning("unused-variable", message, span, names.suggest(owner, "remove them"))
        elif name not in known and not (skill and skill.origin.broken):
            subject = f"`{owner}` has no" if owner else "no skill has a"
            message = f"{subject} variable `{name}`"
            yield warning("unused-variable", message, span, suggest(name, known, "remove it"))

    marks = config.origin.marks
    for key, value in config.variables.items():
        pairs = [(key, name) for name in value] if isinstance(value, dict) else [("", key)]
        for owner, name in pairs:
            is_of_name = owner and names.find(owner)
            mark = f"variables.{key}.{name}" if is_of_name else f"variables.{key}"
            if span := marks.get(mark + KEY_MARK):
                yield from check(owner, name, span)
    for key in overrides:
        owner, _, name = ("", "", key) if key in declared else key.rpartition(".")
        if today := names.renamed.get(owner):
            message = f"`--var` has `{owner}`, which is now called `{today}`"
            yield warning("unused-variable", message, None, f"write `{today}.{name}`")
        yield from check(owner, name, None)

"""A skill as one project means it: in its locale, with its variables, under its risk limit."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from skillc.config import Config
from skillc.declare import map_prose
from skillc.frontends.spans import translated
from skillc.ir import Passage, Skill, Step
from skillc.resolve.variables import Substitution
from skillc.text import one_line, trim


def best_locale(wanted: str, offered: Iterable[str]) -> str | None:
    """The same locale, or else the same language."""
    by_tag = {locale.lower().replace("_", "-"): locale for locale in offered}
    tag = wanted.lower().replace("_", "-")
    language = tag.partition("-")[0]
    related = (locale for other, locale in by_tag.items() if other.startswith(language + "-"))
    return by_tag.get(tag) or by_tag.get(language) or next(related, None)


def specialize(skill: Skill, config: Config, values: dict[str, str]) -> Skill:
    if skill.i18n and (locale := best_locale(config.locale, skill.i18n)):
        texts = {key: text for key, text in asdict(skill.i18n[locale]).items() if text}
        skill = _tidy(replace(skill, **texts, origin=translated(skill.origin, locale)))
    if skill.variables:
        skill = _tidy(_with_values(skill, values))
    if skill.risk_level > config.max_risk_level:
        skill = replace(skill, activation="manual")
    return skill


def _tidy(skill: Skill) -> Skill:
    description = one_line(skill.description)
    return replace(skill, description=description, instructions=trim(skill.instructions))


def _with_values(skill: Skill, values: dict[str, str]) -> Skill:
    def applies(step: Step) -> bool:
        name, wanted = step.condition
        return (values.get(name) == "true") == wanted

    substitute = Substitution(values, skill.origin.span())
    steps = tuple(step for step in skill.steps if not step.when or applies(step))
    fragments = tuple(Passage(substitute(part.text), part.span) for part in skill.fragments)
    filled: Skill = map_prose(replace(skill, steps=steps, fragments=fragments), substitute, "{{")
    return filled

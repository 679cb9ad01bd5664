"""A skill as one project means it: in its locale, with its variables, under its risk limit."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from skillc.config import Config
from skillc.declare import map_prose
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.spans import translated
from skillc.ir import Skill, SomeOutline, Step
from skillc.resolve.variables import substitution
from skillc.text import one_line, trim


def best_locale(wanted: str, offered: Iterable[str]) -> str | None:
    """The same locale, or else the same language."""
    by_tag = {locale.lower().replace("_", "-"): locale for locale in offered}
    tag = wanted.lower().replace("_", "-")
    language = tag.partition("-")[0]
    related = (locale for other, locale in by_tag.items() if other.startswith(language + "-"))
    return by_tag.get(tag) or by_tag.get(language) or next(related, None)


def specialize(skill: SomeOutline, config: Config, values: dict[str, str]) -> SomeOutline:
    if skill.i18n and (locale := best_locale(config.locale, skill.i18n)):
        offered = asdict(skill.i18n[locale]).items()
        texts = {key: text for key, text in offered if text and hasattr(skill, key)}
        skill = _tidy(replace(skill, **texts, origin=translated(skill.origin, locale)))
    if skill.variables:
        skill = _tidy(_with_values(skill, values))
    if skill.risk_level > config.max_risk_level:
        skill = replace(skill, activation="manual")
        if isinstance(skill, Skill):  # an explicit `false` would keep it listed
            extra = {key: yaml for key, yaml in skill.extra.items() if key != MANUAL_KEY}
            return replace(skill, extra=extra)
    return skill


def _tidy(skill: SomeOutline) -> SomeOutline:
    body = {"instructions": trim(skill.instructions)} if isinstance(skill, Skill) else {}
    return replace(skill, description=one_line(skill.description), **body)


def _with_values(skill: SomeOutline, values: dict[str, str]) -> SomeOutline:
    def applies(step: Step) -> bool:
        name, wanted = step.condition
        return not step.when or (values.get(name) == "true") == wanted

    substitute = substitution(values, skill.origin.span())
    changes: dict[str, object] = {"steps": tuple(filter(applies, skill.steps))}
    if isinstance(skill, Skill):
        changes["fragments"] = tuple(replace(p, text=substitute(p.text)) for p in skill.fragments)
    filled: SomeOutline = map_prose(replace(skill, **changes), substitute, "{{")
    return filled

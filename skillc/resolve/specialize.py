"""A skill as one project means it: in its locale, for a tool, with its variables, under its risk
limit."""

from collections.abc import Callable, Iterable

from msgspec.structs import asdict, replace

from skillc.config import Config
from skillc.declare import map_prose
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.conditions import SIGN, chosen_parts
from skillc.frontends.spans import translated
from skillc.ir import Condition, Outline, Override, Record, Skill, SomeOutline, Texts
from skillc.resolve.variables import substitution
from skillc.text import one_line, trim

_LISTS = ("never_when", "preconditions", "forbidden", "pitfalls")


class Reading(Record, frozen=True):
    """What decides a skill's text, besides the configuration."""

    values: dict[str, str] = {}  # of its variables
    names: Texts = ()  # by which its author names the tool that it is for

    def holds(self, condition: Condition) -> bool:
        is_met = (self.values.get(n) == "true" or n in self.names for n in condition.names)
        return any(is_met) != condition.is_negated

    def override_name(self, skill: Outline) -> str:
        return next((name for name in self.names if name in skill.overrides), "")

    def override(self, skill: Outline) -> Override:
        return skill.overrides.get(self.override_name(skill), Override())


PLAIN = Reading()


def best_locale(wanted: str, offered: Iterable[str]) -> str | None:
    """The same locale, or else the same language."""
    by_tag = {locale.lower().replace("_", "-"): locale for locale in offered}
    tag = wanted.lower().replace("_", "-")
    language = tag.partition("-")[0]
    related = (locale for other, locale in by_tag.items() if other.startswith(language + "-"))
    return by_tag.get(tag) or by_tag.get(language) or next(related, None)


def specialize(skill: SomeOutline, config: Config, reading: Reading) -> SomeOutline:
    if skill.i18n and (locale := best_locale(config.locale, skill.i18n)):
        offered = asdict(skill.i18n[locale]).items()
        texts = {key: text for key, text in offered if text and hasattr(skill, key)}
        skill = _tidy(replace(skill, **texts, origin=translated(skill.origin, locale)))
    if reading.names:
        skill = _tidy(_overridden(skill, reading.override(skill)))
    if skill.conditions:
        skill = _tidy(_with_chosen_parts(skill, reading))
    if skill.variables:
        substitute = substitution(reading.values, skill.origin.span())
        skill = _tidy(_with_prose(skill, substitute, "{{"))
    if skill.risk_level > config.max_risk_level:
        skill = replace(skill, activation="manual")
        if isinstance(skill, Skill):  # an explicit `false` would keep it listed
            extra = {key: yaml for key, yaml in skill.extra.items() if key != MANUAL_KEY}
            return replace(skill, extra=extra)
    return skill


def _tidy(skill: SomeOutline) -> SomeOutline:
    body = {"instructions": trim(skill.instructions)} if isinstance(skill, Skill) else {}
    return replace(skill, description=one_line(skill.description), **body)


def _overridden(skill: SomeOutline, override: Override) -> SomeOutline:
    changes: dict[str, object] = {"description": override.description or skill.description}
    if override.globs:
        changes |= {"globs": override.globs, "activation": "files"}
    if override.activation:
        changes["activation"] = override.activation
    if override.activation not in (None, "files") and not override.globs:
        changes["globs"] = ()
    if override.allowed_tools is not None:
        changes["allowed_tools"] = override.allowed_tools
    if isinstance(skill, Skill):
        extra = skill.extra | override.frontmatter()
        if override.activation:  # an explicit `false` would keep it listed
            extra.pop(MANUAL_KEY, None)
        changes["extra"] = extra
    return replace(skill, **changes)


def _with_chosen_parts(skill: SomeOutline, reading: Reading) -> SomeOutline:
    skill = _with_prose(skill, lambda text: chosen_parts(text, reading.holds), SIGN)
    steps = []
    for step in skill.steps:
        if step.action.strip() and (not step.when or reading.holds(step.condition())):
            steps.append(step)
    lists = {key: tuple(filter(str.strip, getattr(skill, key))) for key in _LISTS}
    return replace(skill, steps=tuple(steps), **lists)


def _with_prose(skill: SomeOutline, change: Callable[[str], str], sign: str) -> SomeOutline:
    changed: SomeOutline = map_prose(skill, change, sign)
    if isinstance(changed, Skill):
        fragments = tuple(replace(part, text=change(part.text)) for part in changed.fragments)
        return replace(changed, fragments=fragments)
    return changed

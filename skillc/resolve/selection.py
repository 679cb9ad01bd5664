"""`enable` and `disable`: names, globs of names, and `tag:NAME`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from skillc.config import Config
from skillc.diagnostics import Diagnostic, error, warning
from skillc.ir import Outline
from skillc.resolve.model import Names


def matching(pattern: str, names: Names) -> list[str]:
    skills = names.skills
    if pattern.startswith("tag:"):
        wanted = pattern[4:].strip().lower()
        return [name for name, skill in skills.items() if _has_tag(skill, wanted)]
    if name := names.find(pattern):
        return [name]
    return [
        name
        for name, skill in skills.items()
        if fnmatchcase(name, pattern) or (skill.spelling and fnmatchcase(skill.spelling, pattern))
    ]


def _has_tag(skill: Outline, wanted: str) -> bool:
    tags = (*skill.tags, *skill.metadata.get("tags", "").split(","))
    return any(fnmatchcase(tag.strip().lower(), wanted) for tag in tags if tag)


def matched(patterns: tuple[str, ...], names: Names) -> dict[str, str]:
    """Each skill that a pattern matches, with the first such pattern."""
    return {name: pattern for pattern in reversed(patterns) for name in matching(pattern, names)}


def check_patterns(config: Config, names: Names) -> Iterator[Diagnostic]:
    """Patterns that match nothing. A typo under `enable` removes outputs, so it is an error."""
    for key, patterns in (("enable", config.enable or ()), ("disable", config.disable)):
        for number, pattern in enumerate(patterns):
            if not matching(pattern, names):
                is_pattern = pattern.startswith("tag:") or any(sign in pattern for sign in "*?[")
                is_name = key == "enable" and not is_pattern
                report, code = (error, "unknown-skill") if is_name else (warning, "unused-pattern")
                message = f"`{key}` has `{pattern}`, which matches no skill"
                span = config.origin.span(f"{key}.{number}")
                yield report(code, message, span, names.suggest(pattern, "remove it"))

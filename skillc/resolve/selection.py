"""`enable` and `disable`: names, globs of names, and `tag:NAME`."""

from fnmatch import fnmatchcase

from skillc.ir import Outline
from skillc.resolve.model import Names

EXCEPT = "!"


def matching(pattern: str, names: Names) -> list[str]:
    skills = names.skills
    if pattern.startswith("tag:"):
        wanted = pattern[4:].strip().lower()
        return [name for name, skill in skills.items() if _has_tag(skill, wanted)]
    # `find` drops the signs of a glob, and so would take `git-*` for a skill named `git`.
    if is_name(pattern) or pattern in names.spelled:
        return names.found([pattern])
    return [
        name
        for name, skill in skills.items()
        if fnmatchcase(name, pattern) or (skill.spelling and fnmatchcase(skill.spelling, pattern))
    ]


def _has_tag(skill: Outline, wanted: str) -> bool:
    return any(fnmatchcase(tag.lower(), wanted) for tag in skill.all_tags)


def is_name(pattern: str) -> bool:
    return not pattern.startswith("tag:") and not any(sign in pattern for sign in "*?[")


def matched(patterns: tuple[str, ...], names: Names) -> dict[str, str]:
    """Each skill that a pattern matches, with the first such pattern. `!` takes some out again."""
    found: dict[str, str] = {}
    for pattern in patterns:
        for name in matching(pattern.removeprefix(EXCEPT), names):
            if pattern.startswith(EXCEPT):
                found.pop(name, None)
            else:
                found.setdefault(name, pattern)
    return found

"""The names that skillc 0.1.0 wrote for skills in other scripts: `api` for `api-文档`.

Sources, configurations, locks and baselines of that time know a skill by that name.
"""

from collections.abc import Mapping

from skillc.frontends.skills import default_name
from skillc.ir import Outline
from skillc.names import ascii_part, is_in_other_script, slug


def former_name(skill: Outline) -> str:
    """Empty where the name has not changed."""
    if not is_in_other_script(skill.spelling) or skill.name != slug(skill.spelling):
        return ""
    spellings = filter(is_in_other_script, (skill.spelling, default_name(skill.origin)))
    return max(map(ascii_part, spellings), key=len)


def renamed_skills(items: Mapping[str, Outline]) -> dict[str, str]:
    """Today's name by the former one, unless that could mean another skill too."""
    holders: dict[str, list[str]] = {}
    for key, item in items.items():
        if key == item.name and (former := former_name(item)) and former not in items:
            holders.setdefault(former, []).append(key)
    return {former: keys[0] for former, keys in holders.items() if len(keys) == 1}

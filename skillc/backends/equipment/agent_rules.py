"""A subagent's `permission`, where the last rule that matches decides.

A subagent's rules come after those in the settings, so a plain `allow` would lift what a team has
forbidden. Each listed tool therefore repeats what the settings say of it.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from skillc.backends.equipment.agent_access import ANY
from skillc.backends.equipment.agent_formats import AgentFormat


def as_rules(value: Any) -> dict[str, Any]:
    """A single word is the rule for everything."""
    if isinstance(value, dict):
        return dict(value)
    return {ANY: value} if value else {}


def permissions(
    names: list[str], form: AgentFormat, settings: Sequence[tuple[str, Any]]
) -> dict[str, Any]:
    defaults = form.kept_rules | {name: form.rules.get(name, "allow") for name in names}
    rules: dict[str, Any] = {ANY: "deny"}
    for name, default in defaults.items():
        rules[name] = _rule_for(name, default, settings)
        for narrower, _ in settings:  # such as one tool of a listed server
            if fnmatchcase(narrower, name):
                rules[narrower] = _rule_for(narrower, default, settings)
    return rules


def _rule_for(name: str, default: Any, settings: Sequence[tuple[str, Any]]) -> Any:
    merged = as_rules(default)
    for pattern, rule in settings:
        if not fnmatchcase(name, pattern):
            continue
        for argument, action in as_rules(rule).items():
            if argument == ANY:
                merged.clear()
            merged.pop(argument, None)
            merged[argument] = action
    return merged[ANY] if list(merged) == [ANY] else merged

"""A subagent's `permission`, where the last rule that matches decides.

A subagent's rules come after those in the settings, so a plain `allow` would lift what a team has
forbidden. Each listed tool therefore repeats what the settings say of it.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from skillc.backends.equipment.agent_formats import AgentFormat

ANY = "*"
_STRICTNESS = {"ask": 1, "deny": 2}

Rules = Sequence[tuple[str, Any]]  # by a pattern for tools, the weakest first


def as_rules(value: Any) -> dict[str, Any]:
    """A single word is the rule for everything."""
    if isinstance(value, dict):
        return dict(value)
    return {ANY: value} if value else {}


def has_action(rule: Any, action: str) -> bool:
    """For all of a tool, or for a part of it."""
    return action in as_rules(rule).values()


def asking_rules(value: Any, form: AgentFormat) -> dict[str, Any]:
    """What is left of a `permission` once a list of tools says what it denies. Empty if that
    asks no more than the tool would anyway."""
    defaults = form.kept_rules | form.rules
    kept = {}
    for name, rule in as_rules(value).items():
        if rule != defaults.get(name) and not has_action(rule, "deny"):
            kept[name] = rule
    return kept if any(has_action(rule, "ask") for rule in kept.values()) else {}


def permissions(
    names: list[str] | None, form: AgentFormat, settings: Rules, declared: Rules
) -> dict[str, Any]:
    """No looser than the settings, or than what the source has `declared`. Without `names`, it
    may use any tool."""
    rules: dict[str, Any] = {}
    if names is None:
        names = sorted(dict(declared), key=lambda name: (ANY not in name, len(name)))
    else:
        rules[ANY] = "deny"
        names = [*form.kept_rules, *names]
    for name in names:
        default = (form.kept_rules | form.rules).get(name, "allow")
        narrower = [one for one, _ in (*settings, *declared) if fnmatchcase(one, name)]
        for one in (name, *narrower):  # such as one tool of a listed server
            rules[one] = _stricter(rule_for(one, default, settings), _declared_for(one, declared))
    return rules


def _declared_for(name: str, declared: Rules) -> Any:
    """No pattern says where `*_delete` meets `docs_*`, so there it holds for all of the server."""
    rule = rule_for(name, "allow", declared)
    for pattern, other in declared:
        crosses = name.endswith(ANY) and pattern.startswith(ANY) and ANY not in (name, pattern)
        if crosses:
            rule = _stricter(rule, other)
    return rule


def rule_for(name: str, default: Any, rules: Rules) -> Any:
    merged = as_rules(default)
    for pattern, rule in rules:
        if not fnmatchcase(name, pattern):
            continue
        for argument, action in as_rules(rule).items():
            if argument == ANY:
                merged.clear()
            merged.pop(argument, None)
            merged[argument] = action
    return merged[ANY] if list(merged) == [ANY] else merged


def _stricter(one: Any, other: Any) -> Any:
    """A rule that allows nothing which either of them holds back."""
    if not isinstance(one, dict) and not isinstance(other, dict):
        return max(one, other, key=_strictness)
    if not isinstance(one, dict):
        one, other = other, one
    if not isinstance(other, dict):
        return {argument: _stricter(action, other) for argument, action in one.items()}
    merged = dict(one)
    limits = [pair for pair in (*one.items(), *other.items()) if _strictness(pair[1])]
    for argument, action in sorted(limits, key=lambda pair: _strictness(pair[1])):
        merged.pop(argument, None)
        merged[argument] = action
    return merged


def _strictness(action: Any) -> int:
    return _STRICTNESS.get(str(action), 0)

"""Lists of a model's tools, in another vocabulary. What cannot be said exactly is left out."""

from typing import NamedTuple

from skillc import lazy
from skillc.frontends.tool_names import Ability, Action, Vocabulary

_RULE = lazy.pattern(r"([^()]+)(?:\((.*)\))?")
# Tools agree on the words of a command followed by anything. They differ on a command without a
# wildcard, on paths and on domains, where one tool's rule covers more than another's.
_COMMAND_PREFIX = lazy.pattern(r"([^*$:\s](?:[^*$]*[^*$\s])?)[: ]\*")
_RISKY: tuple[Action, ...] = ("edit", "write", "shell", "fetch", "web-search")


class Approvals(NamedTuple):
    rules: list[str]
    is_whole: bool


def translated_approvals(rules: list[str], source: Vocabulary, target: Vocabulary) -> Approvals:
    found = [_translated(rule, source, target) for rule in rules]
    return Approvals(list(dict.fromkeys(name for names in found for name in names)), all(found))


def _translated(rule: str, source: Vocabulary, target: Vocabulary) -> list[str]:
    if not (parts := _RULE.fullmatch(rule)):
        return []
    abilities, condition = source.abilities(parts[1]), parts[2]
    names = target.names_within(abilities)
    if condition is None or (abilities == ("shell",) and condition == "*"):
        return names
    if abilities == ("shell",) and (prefix := _COMMAND_PREFIX.fullmatch(condition)):
        return [f"{name}({prefix[1]} *)" for name in names]
    return []


def withheld_by(only: list[str], source: Vocabulary) -> list[Action]:
    """What a model with only these tools cannot do, of all that changes or leaves the machine."""
    if "*" in only:
        return []
    given: set[Ability] = set()
    for name in only:
        given.update(source.abilities(name.removesuffix("/*")))
    return [action for action in _RISKY if action not in given]

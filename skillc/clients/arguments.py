"""What a user types after a manual skill's name, and how the skill's lines should then read."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillc.clients.matching import GAP, passages
from skillc.frontends.constructs import (
    ARGUMENT_KINDS,
    Construct,
    Setting,
    argument_names,
    parse,
    setting_of,
)
from skillc.frontends.spellings import SOURCE, Spelling, spelling
from skillc.ir import Skill
from skillc.view.model import Item

_BARE_NUMBER = re.compile(r"(?<!\\)\$\d")
_USUAL_COUNT = 2


class Invocation(NamedTuple):
    arguments: Sequence[str] = ()
    filled: Sequence[str] = ()  # the lines with an argument in its place, or with a `$` to keep
    at_risk: Sequence[str] = ()  # lines with a `$1` that is no argument, in a tool that has them
    unfilled: Sequence[str] = ()  # the author's lines with a placeholder, as they are written
    replaced: frozenset[str] = frozenset()  # the item's lines that the tool changes
    is_numbered: bool = False  # the text takes its arguments one by one
    is_by_hand: bool = False  # a person wrote the file that the tool reads


def invocation(item: Item, own: Spelling, skill: Skill | None) -> Invocation:
    """`own` is what the tool fills in at the item's place. What people wrote has no `skill`."""
    is_declared = "arguments" in item.keys or "argument-hint" in item.keys
    setting = Setting(True, False, is_declared, argument_names(item.keys.get("arguments", "")))
    constructs = parse(item.text, own, setting)
    # No more than it numbers, since tools differ in what they do with the rest.
    numbers = [one.position + 1 for one in constructs if one.kind in ("position", "named")]
    arguments = [f"skillc-argument-{n + 1}" for n in range(max(numbers, default=_USUAL_COUNT))]
    text = _filled_in(item.text, constructs, arguments)
    before, after = set(item.text.splitlines()), set(text.splitlines())

    def is_at_risk(line: str) -> bool:
        return bool(own.first and _BARE_NUMBER.search(line))

    def is_checked(line: str) -> bool:
        return (line not in before or "$" in line or line in reworded) and not is_at_risk(line)

    reworded: set[str] = set()  # for a tool without placeholders, skillc puts words in their place
    if skill:
        texts = (skill.instructions, *(part.text for part in skill.fragments))
        unfilled = _with_placeholders("\n\n".join(texts), setting_of(skill))
        if unfilled and not any(one.kind in ARGUMENT_KINDS for one in constructs):
            reworded = before - set("\n".join(texts).splitlines())
    else:
        unfilled = _with_placeholders(item.text, setting)
    filled, at_risk = _lines(text, is_checked), _lines(text, is_at_risk)
    replaced = (before - after) | set(filter(is_at_risk, before))
    changed = frozenset(replaced)
    return Invocation(arguments, filled, at_risk, unfilled, changed, bool(numbers), not skill)


def _filled_in(text: str, constructs: Sequence[Construct], arguments: Sequence[str]) -> str:
    pieces, position = [], 0
    for one in constructs:
        value = GAP  # such as a command's output, which nobody can foresee
        if one.kind == "literal":
            value = text[one.start : one.end]
        elif one.kind == "arguments":
            value = " ".join(arguments)
        elif one.kind in ARGUMENT_KINDS:
            value = arguments[one.position]
        pieces += [text[position : one.start], value]
        position = one.end
    return "".join([*pieces, text[position:]])


def _with_placeholders(text: str, setting: Setting) -> list[str]:
    constructs = parse(text, spelling(SOURCE), setting)
    found = set()
    for one in constructs:
        if one.kind in ARGUMENT_KINDS:
            start = text.rfind("\n", 0, one.start) + 1
            found.add(text[start:].partition("\n")[0].removesuffix("\r"))
    return _lines(text, found.__contains__)


def _lines(text: str, is_wanted: Callable[[str], bool]) -> list[str]:
    return "\n".join(passages(text, lambda line: not is_wanted(line))).splitlines()

"""`skillc diff` as a comment on a pull request.

Names and descriptions are a stranger's text. They appear only as code, where GitHub renders no
HTML, link or mention.
"""

import re

from skillc.backends.filters import code
from skillc.markdown import fence_for
from skillc.reporting.sides import Difference
from skillc.text import one_line, shorten, size
from skillc.view.comparing import Change, Comparison
from skillc.view.equipment import wording as equipment_wording
from skillc.view.equipment.model import EquipmentChange
from skillc.view.whole_comparisons import programs_in
from skillc.view.wording import in_order, in_short, in_words, keys_lost

MARKER = "<!-- skillc-diff -->"
# In bytes. GitHub takes a comment of 65,536 characters.
_TABLE_ROOM = 15_000
_DETAILS_ROOM = 45_000  # for the programs and the folds together
_PROGRAMS_ROOM = 15_000
_LEAST_FOLD = 1_500

_LONGEST_NAME, _LONGEST_LINE, _LONGEST_COMMAND = 80, 200, 1_100  # characters
_CUT = "… and {:,} more, which `skillc diff --json` lists"


def as_comment(difference: Difference) -> str:
    parts = [MARKER, f"### What coding agents get, compared with {difference.commit[:12]}"]
    if difference.warnings:
        parts.append("That commit does not compile, so its files are read as they lie.")
    changed = [one for one in difference.comparisons if one.has_changes or one.lost_keys]
    if not changed:
        return "\n\n".join([*parts, "No change for any tool."])
    same = [one for one in difference.comparisons if not (one.has_changes or one.lost_keys)]
    parts.append(_table([*changed, *same]))
    programs = _programs(changed)
    room = _DETAILS_ROOM - sum(map(size, programs))
    return "\n\n".join([*parts, *programs, *_folds(changed, room)])


def _visible(text: str, longest: int) -> str:
    """On one line, and with nothing that could hide text."""
    line = shorten(one_line(text.encode(errors="replace").decode()), longest)
    return "".join(character if character.isprintable() else "\ufffd" for character in line)


def _in_cell(name: str) -> str:
    """A bar would end the cell, even in code."""
    return code(_visible(name, _LONGEST_NAME).replace("|", "¦") or "?")


def _title(comparison: Comparison) -> str:
    """A project's own descriptor may have any title, and a fold's heading cannot hold code."""
    return one_line(re.sub(r"[^A-Za-z0-9 ()-]", " ", comparison.after.tool.title))[:_LONGEST_NAME]


def _fitted(lines: list[str], room: int) -> list[str]:
    for number, line in enumerate(lines):
        room -= size(line) + 1
        if room < 0:
            return [*lines[:number], _CUT.format(len(lines) - number)]
    return lines


def _table(comparisons: list[Comparison]) -> str:
    titles: dict[str, list[str]] = {}  # by the rest of their row
    for one in comparisons:
        phrases = equipment_wording.in_short(one.equipment, _in_cell)
        phrases += [*in_short(one.changes, _in_cell), *keys_lost(one, _in_cell)]
        changes = "; ".join(phrases) or "no change"
        tokens = f"{one.added_tokens:+,}" if one.changes and one.added_tokens else ""
        titles.setdefault(f"{changes} | {tokens}", []).append(_title(one))
    rows = [f"| {', '.join(tools)} | {rest} |" for rest, tools in titles.items()]
    heading = ["| Tool | Changes | Tokens with every request |", "|---|---|--:|"]
    return "\n".join([*heading, *_fitted(rows, _TABLE_ROOM)])


def _programs(comparisons: list[Comparison]) -> list[str]:
    """What will run on a teammate's machine is not folded away."""
    lines = []
    for change, tools in programs_in(comparisons):
        lines.append(f"{_equipment_detail(change)}\n    for {', '.join(map(_title, tools))}")
    if not lines:
        return []
    text = "\n".join(_fitted(lines, _PROGRAMS_ROOM))
    fence = fence_for(text)
    return ["**New or changed servers and hooks**", f"{fence}diff\n{text}\n{fence}"]


def _equipment_detail(change: EquipmentChange) -> str:
    lines = [equipment_wording.in_words(change, lambda name: _visible(name, _LONGEST_NAME))]
    lines += [_visible(line, _LONGEST_COMMAND) for line in equipment_wording.details(change)]
    return "\n    ".join(lines)


def _folds(comparisons: list[Comparison], whole_room: int) -> list[str]:
    titles: dict[tuple[str, ...], list[str]] = {}  # by their lines
    for one in comparisons:
        others = [change for change in one.equipment if not change.starts_program]
        details = (*map(_equipment_detail, others), *map(_detail, in_order(one.changes)))
        if details:
            titles.setdefault(details, []).append(_title(one))
    room = max(whole_room // max(len(titles), 1), _LEAST_FOLD)
    folds = []
    for lines, tools in titles.items():
        opening = f"<details><summary>{', '.join(tools)}</summary>"
        text = "\n".join(_fitted(list(lines), room - len(opening) - _LEAST_FOLD // 2))
        fence = fence_for(text)
        folds.append(f"{opening}\n\n{fence}diff\n{text}\n{fence}\n\n</details>")
    return _fitted(folds, whole_room)


def _detail(change: Change) -> str:
    item, is_new = change.item, change.effect == "added"
    lines = [in_words(change, lambda name: _visible(name, _LONGEST_NAME))]
    if item.path != item.label:
        lines[0] += f" ({_visible(item.path, _LONGEST_LINE)})"
    if item.globs and (is_new or "globs" in change.aspects):
        lines.append(_visible(f"for {', '.join(item.globs)}", _LONGEST_LINE))
    if item.description and (is_new or "description" in change.aspects):
        lines.append(_visible(item.description, _LONGEST_LINE))
    return "\n    ".join(lines)

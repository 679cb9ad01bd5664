"""Lints on the values of a tool's own keys. Tools keep gaining models, events and tools, so of
those only a slip of a known name, or a name of another shape, is reported."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from skillc.checks.lints.built_ins import BuiltIns, Keys, Values
from skillc.diagnostics import Diagnostic, Span, listed, note, quoted, suggest, warning
from skillc.frontends.nodes import as_flat_text
from skillc.frontends.yaml_tree import parse_yaml
from skillc.scalars import FLAGS
from skillc.text import split_outside_brackets

_FLAG = Values(("true", "false"), "(?i)" + "|".join((*FLAGS, "0", "1")), ignores_case=True)
_MOST_CHOICES = 8


class Setting(NamedTuple):
    """One key, as one tool gets it."""

    key: str
    values: tuple[str, ...]
    span: Span
    is_for_it_alone: bool  # it is in that tool's own file, or under its `overrides`


@lru_cache(maxsize=1024)  # a collection repeats the same few values
def values_in(yaml: str) -> tuple[str, ...]:
    """Of what follows a key's colon: the text, a list's items, or a mapping's keys."""
    entries = parse_yaml(f"key:{yaml}\n", "").value
    assert isinstance(entries, dict)
    node = entries["key"]
    if isinstance(node.value, dict):
        return tuple(node.value)
    return tuple(map(as_flat_text, node.items))


def check_setting(
    setting: Setting, title: str, own: BuiltIns, keys: Keys, foreign_tools: Collection[str]
) -> Iterator[Diagnostic]:
    """`foreign_tools` are the names that the setting's other readers know."""
    if setting.key in keys.tool_lists:
        yield from _check_tools(setting, title, own.all_tools(), foreign_tools)
        return
    values = keys.values.get(setting.key, _FLAG)
    for value in setting.values:
        if value and not _may_take(values, value):
            message = f"{title} does not know `{_shown(value)}` for `{setting.key}`"
            yield warning("unknown-value", message, setting.span, _advice(values, value))


def _check_tools(
    setting: Setting, title: str, tools: Values, foreign: Collection[str]
) -> Iterator[Diagnostic]:
    entries = split_outside_brackets(" ".join(setting.values), r",\s")
    names = dict.fromkeys(entry.partition("(")[0].strip("\"'[]") for entry in entries)
    unknown, corrections = [], []
    for name in names:
        if not name or name in foreign or _may_take(tools, name):
            continue
        meant = _meant(tools.known, name)
        if meant and meant in names:  # with both spellings, this one is for another tool
            continue
        unknown.append(_shown(name))
        if meant:
            corrections.append(meant)
    if not unknown:
        return
    advice = f"use its own names, such as {quoted(tools.known[:3])}"
    if corrections:
        advice = f"did you mean {quoted(corrections)}?"
    # In a list that several tools read, a strange name may be for one that skillc does not know.
    report = warning if corrections or setting.is_for_it_alone else note
    yield report("unknown-tool", f"{title} has no tool {listed(unknown)}", setting.span, advice)


@lru_cache(maxsize=1024)
def _may_take(values: Values, value: str) -> bool:
    if (value.lower() if values.ignores_case else value) in values.known:
        return True
    return bool(re.fullmatch(values.others, value)) and not _meant(values.known, value)


def _advice(values: Values, value: str) -> str:
    if meant := _meant(values.known, value):
        return f"did you mean `{meant}`?"
    return suggest(value, values.known, f"it takes {listed(list(values.known), _MOST_CHOICES)}")


def _meant(known: tuple[str, ...], typed: str) -> str:
    """The known name that is at most one slip away, case and separators aside."""
    letters = _letters(typed)
    same = (name for name in known if _letters(name) == letters)
    near = (name for name in known if _is_one_slip(_letters(name), letters))
    return next(same, "") or next(near, "")


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _is_one_slip(right: str, typed: str) -> bool:
    """A letter is missing, added or wrong, or two are swapped. A digit may be a version."""
    if abs(len(right) - len(typed)) > 1:
        return False
    while right and right[:1] == typed[:1]:
        right, typed = right[1:], typed[1:]
    while right and right[-1:] == typed[-1:]:
        right, typed = right[:-1], typed[:-1]
    if typed and not typed.isalpha():
        return False
    return max(len(right), len(typed)) == 1 or (len(right) == 2 and right == typed[::-1])


def _shown(value: str) -> str:
    return " ".join(value.split())[:40]

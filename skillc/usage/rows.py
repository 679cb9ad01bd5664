"""The loads in one row of a log."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import json

from skillc.ir import SKILL_FILE
from skillc.usage.formats import Condition, LoadRule

UNKNOWN_FORMAT = "its format is not one that skillc knows"
UNKNOWN_LOAD = "a skill is loaded in a form that skillc does not know"

# The escaped line break is that of a command which is still inside JSON or a script.
_COMMAND_END = re.compile(r"[;|&\n]|(?<!\\)\\n(?=[a-z]+ )")
_READER = re.compile(r"""(?:^|[\s"'`(])(?:cat|sed|head|tail|nl|less|bat|type|Get-Content)\s""")
_EDITS_IN_PLACE = re.compile(r"\s(?:-i|--in-place)")
_WORD = re.compile(r"""[^\s"'`(),]+""")


class NotUnderstoodError(Exception):
    """Its message is for the user, and quotes nothing of the log."""


class Load(NamedTuple):
    name: str
    is_typed: bool
    file: str = ""  # if it was read as one


def parsed(data: bytes) -> object:
    """None for what is no JSON."""
    try:
        return json.decode(data)
    except (ValueError, RecursionError):
        pass
    # JavaScript writes half a character where it cuts a text, which only this parser accepts.
    import json as lenient

    try:
        return lenient.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def values(data: object, path: str) -> list[object]:
    found = [data]
    for key in path.split("."):
        holders, found = found, []
        for holder in holders:
            value = holder.get(key) if isinstance(holder, dict) else None
            if isinstance(value, list):
                found += value
            elif value is not None:
                found.append(value)
    return found


def texts(data: object, path: str) -> list[str]:
    return [value for value in values(data, path) if isinstance(value, str)]


def meets(data: object, condition: Condition) -> bool:
    for path, pattern in condition.items():
        for text in texts(data, path):
            if re.fullmatch(pattern, text):
                break
        else:
            return False
    return True


def as_time(value: object) -> datetime | None:
    """From ISO 8601, or from milliseconds."""
    try:
        if isinstance(value, str):
            return datetime.fromisoformat(value).astimezone(UTC)
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def loads_in(row: object, rules: tuple[LoadRule, ...]) -> list[Load]:
    found: dict[tuple[str, str], Load] = {}
    for rule in rules:
        if meets(row, rule.row):
            for call in values(row, rule.each) if rule.each else [row]:
                if meets(call, rule.when):
                    for name, file in _named_by(call, rule):
                        found.setdefault((name, file), Load(name, rule.typed, file))
    return list(found.values())


def _named_by(call: object, rule: LoadRule) -> Iterator[tuple[str, str]]:
    """Each skill's name, and the file if one was read."""
    if rule.name:
        if not (names := texts(call, rule.name)):
            raise NotUnderstoodError(UNKNOWN_LOAD)
        yield names[0].removeprefix("/"), ""
    elif rule.text:
        for text in texts(call, rule.text):
            if match := re.search(rule.pattern, text):
                yield match[1], ""
    else:
        for text in texts(call, rule.file or rule.shell):
            for path in _read_by(text) if rule.shell else [text]:
                steps = re.split(r"[/\\]+", path.rstrip("\\"))
                if len(steps) > 1 and steps[-1] == SKILL_FILE:
                    yield steps[-2], "/".join(steps)


def _read_by(script: str) -> Iterator[str]:
    """The arguments of the commands that print a file. `git add` and `cat >` load nothing."""
    if SKILL_FILE not in script:
        return
    for command in _COMMAND_END.split(script):
        if reader := _READER.search(command):
            arguments = command[reader.end() - 1 :].partition(">")[0]
            if not _EDITS_IN_PLACE.search(arguments):
                yield from _WORD.findall(arguments)

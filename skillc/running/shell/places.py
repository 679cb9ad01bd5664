"""The places where a value can stand in a command, and which values each of them takes."""

import re
from enum import Enum, auto
from typing import NamedTuple

from skillc.running.shell.syntax import HOLE

PLAIN = re.compile(r"[\w./:@,^~+-]*")
OPTION_STARTS = ("-", "+")


class Placeholder(NamedTuple):
    name: str
    text: str


class Position(Enum):
    OPERAND = auto()  # takes any text that is not an option
    UNKNOWN = auto()  # takes plain text
    PROGRAM = auto()
    CODE = auto()
    UNREAD = auto()


_REFUSALS = {
    Position.OPERAND: (
        "starts with `-` or `+`, and would be taken for an option here",
        "put `--` before it, or pass a path as `./PATH`",
    ),
    Position.UNKNOWN: (
        "is not a plain name or path, and skillc cannot tell that it stays data here",
        "use letters, digits and `_./:@,^~+-`, or pass it to a script in `{{skill_dir}}`",
    ),
    Position.PROGRAM: (
        "would choose the program here, and so would be run",
        "name the program in the command, with `--` after the options of what starts it",
    ),
    Position.CODE: (
        "is inside code here, where its value would be run",
        "pass it after the code, as in `sh -c 'cat \"$1\"' sh {{{name}}}`",
    ),
    Position.UNREAD: (
        "is in a command whose syntax skillc cannot follow",
        "mend the command, or move it to a script in `{{skill_dir}}`",
    ),
}


class Unsafe(Exception):
    def __init__(self, name: str, place: Position) -> None:
        reason, advice = _REFUSALS[place]
        self.message, self.advice = f"`{{{name}}}` {reason}", advice.format(name=name)


class Argument(NamedTuple):
    text: str
    direct: frozenset[Placeholder] = frozenset()  # each is in it as it was given
    indirect: frozenset[Placeholder] = frozenset()  # any part of these may be
    is_split: bool = False  # so those parts may become several arguments

    @property
    def values(self) -> frozenset[Placeholder]:
        return self.direct | self.indirect


def require(place: Position, *arguments: Argument) -> None:
    for argument in arguments:
        for value in sorted(argument.values):
            is_option = argument.text.startswith(HOLE) and value.text.startswith(OPTION_STARTS)
            if value in argument.indirect and re.search(r"(?<!\w)[-+]|\\", value.text):
                is_option = True  # once it is split, or loses its quotes or escapes
            is_plain = not is_option and PLAIN.fullmatch(value.text)
            if place == Position.OPERAND and not is_option:
                continue
            if place != Position.UNKNOWN or not is_plain:
                raise Unsafe(value.name, place)


def any_of(values: frozenset[Placeholder] | set[Placeholder]) -> Argument:
    return Argument(HOLE, indirect=frozenset(values))

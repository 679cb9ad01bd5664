"""The positions that a value can have in a command, and which values each of them takes."""

import re
from enum import Enum
from typing import NamedTuple

from skillc.running.shell.syntax import HOLE

PLAIN = re.compile(r"[\w./:@,^~+-]*")
OPTION_STARTS = ("-", "+")


class Placeholder(NamedTuple):
    name: str
    text: str


Values = frozenset[Placeholder]


class Position(Enum):
    """OPERAND takes any text but an option, UNKNOWN takes plain text, and the others take none."""

    OPERAND = (
        "starts with `-` or `+`, and would be taken for an option here",
        "put `--` before it, or pass a path as `./PATH`",
    )
    UNKNOWN = (
        "is not a plain name or path, and skillc cannot tell that it stays data here",
        "use letters, digits and `_./:@,^~+-`, or pass it to a script in `{{skill_dir}}`",
    )
    PROGRAM = (
        "would choose the program here, and so would be run",
        "name the program in the command, with `--` after the options of what starts it",
    )
    CODE = (
        "is inside code here, where its value would be run",
        "pass it after the code, as in `sh -c 'cat \"$1\"' sh {{{name}}}`",
    )
    UNPARSED = (
        "is in a command whose syntax skillc cannot follow",
        "mend the command, or move it to a script in `{{skill_dir}}`",
    )


class UnsafeValue(Exception):
    def __init__(self, name: str, position: Position) -> None:
        reason, advice = position.value
        self.message = f"`{{{name}}}` {reason}"
        self.advice = advice.format(name=name)


class Argument(NamedTuple):
    text: str
    direct: Values = frozenset()  # the values that it holds as they were given
    indirect: Values = frozenset()  # those that it may hold any part of
    is_split: bool = False  # so those parts may become several arguments

    @property
    def values(self) -> Values:
        return self.direct | self.indirect


def require(position: Position, *arguments: Argument) -> None:
    for argument in arguments:
        for value in sorted(argument.values):
            is_option = argument.text.startswith(HOLE) and value.text.startswith(OPTION_STARTS)
            if value in argument.indirect and re.search(r"(?<!\w)[-+]|\\", value.text):
                is_option = True  # once it is split, or loses its quotes or escapes
            is_plain = not is_option and PLAIN.fullmatch(value.text)
            if position == Position.OPERAND and not is_option:
                continue
            if position != Position.UNKNOWN or not is_plain:
                raise UnsafeValue(value.name, position)


def any_of(values: Values | set[Placeholder]) -> Argument:
    return Argument(HOLE, indirect=frozenset(values))

"""Where the values of a shell line may have got to so far.

What a variable, a pipe or a written file holds is not worked out: it counts as every value that
the line has used by then.
"""

import re

from msgspec import Struct

from skillc.running.shell import known
from skillc.running.shell.positions import Argument, Placeholder, Position, Values, any_of, require
from skillc.running.shell.syntax import HOLE

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[.*\])?\+?=", re.DOTALL)


class Spread(Struct):
    parameters: Values = Values()  # what `$1` may be
    used: set[Placeholder] = set()  # so far, and so what any variable or pipe may hold
    assigned: set[Placeholder] = set()  # what the environment may hold
    written: set[str] = set()  # the names of the files that the line has written
    in_files: set[Placeholder] = set()  # what these may hold

    def check_arithmetic(self, *arguments: Argument) -> None:
        """Arithmetic evaluates the variables that it names, and any command in their subscripts."""
        for argument in arguments:
            require(Position.CODE, Argument(HOLE, argument.direct))
            if re.search(r"[A-Za-z_\0]", argument.text):
                require(Position.UNKNOWN, any_of(self.used))

    def after_assignments(self, words: list[Argument]) -> list[Argument]:
        """Checks and notes each leading `NAME=VALUE`, and gives the words that follow."""
        while words and (found := _ASSIGNMENT.match(words[0].text)):
            if found[2]:
                self.check_arithmetic(words[0])
            if known.CODE_VARIABLE.fullmatch(found[1]):
                require(Position.UNKNOWN, words[0]._replace(text=words[0].text[found.end() :]))
            self.assigned |= words[0].values
            words = words[1:]
        return words

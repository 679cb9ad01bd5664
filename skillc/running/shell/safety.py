"""Following each value through a shell line, to refuse it wherever it could become code.

This is the shell's part: expansions, pipes and redirections. `programs.py` judges each command.
"""

import re

from skillc import paths
from skillc.running.shell.positions import (
    PLAIN,
    Argument,
    Placeholder,
    Position,
    UnsafeValue,
    Values,
    require,
)
from skillc.running.shell.programs import SKILL_DIR, ProgramRules, program_name
from skillc.running.shell.spread import Spread
from skillc.running.shell.syntax import ShellWord, SimpleCommand, UnknownSyntax, parse
from skillc.scalars import NUMBER


def check(line: str, variables: dict[str, Placeholder]) -> None:
    """Raises `UnsafeValue`. The line reads each value from its variable."""
    follower = _LineFollower(variables)
    inputs = Values(follower.inputs.values())
    try:
        follower.follow(line, inputs, Values())
    except (UnknownSyntax, RecursionError):
        if inputs:
            raise UnsafeValue(min(inputs).name, Position.UNPARSED) from None


class _LineFollower:
    def __init__(self, variables: dict[str, Placeholder]) -> None:
        self.constants = {"SKILL_DIR": SKILL_DIR}
        self.inputs: dict[str, Placeholder] = {}
        is_skill_dir_plain = True
        for variable, value in variables.items():
            if value.name == "skill_dir":
                self.constants[variable] = SKILL_DIR
                is_skill_dir_plain = bool(PLAIN.fullmatch(value.text))
            elif NUMBER.fullmatch(value.text):
                self.constants[variable] = value.text
            else:
                self.inputs[variable] = value
        self.spread = Spread()
        self.programs = ProgramRules(self.spread, self.follow, is_skill_dir_plain)
        self.has_input = False  # whether any command reads from a pipe or a redirection

    def follow(self, text: str, parameters: Values, stdin: Values) -> None:
        """Check a line, given the values that its `$1` and its standard input may hold."""
        line = parse(text, self.constants)
        outer = self.spread.parameters
        self.spread.parameters = parameters
        for command in line.commands:
            self._command(command, stdin)
        if line.has_back_flow:  # again, since a later command may feed an earlier one
            for command in line.commands:
                self._command(command, stdin | self.spread.used if self.has_input else stdin)
        self.spread.parameters = outer

    def _argument(self, word: ShellWord, stdin: Values) -> Argument:
        direct = indirect = Values()
        for name in word.variables:
            if name in self.inputs:
                direct |= {self.inputs[name]}
            elif name.isdigit() or name.startswith(("@", "*", "BASH_ARG")):
                indirect |= self.spread.used | self.spread.parameters
            else:
                indirect |= self.spread.used
        for command in word.commands:
            indirect |= self._command(command, stdin)
        for inner in word.arithmetic:
            self.spread.check_arithmetic(self._argument(inner, stdin))
        self.spread.used |= direct | indirect
        return Argument(word.text, direct, indirect, word.is_split)

    def _command(self, command: SimpleCommand, stdin: Values) -> Values:
        """Gives what its output may hold."""
        if command.is_piped:
            self.has_input = True
            stdin |= self.spread.used
        stdin |= self.spread.in_files
        words = [self._argument(word, stdin) for word in command.words]
        targets = words[1:] if words and program_name(words[0]) == "tee" else []
        for operator, word in command.redirections:
            target = self._argument(word, stdin)
            if operator.endswith("&"):
                require(Position.CODE, target)  # bash expands it twice
            if operator.startswith("<"):
                self.has_input = True
                stdin |= target.indirect if operator == "<" else target.values
            if ">" in operator and not re.fullmatch(r"[\d-]|/dev/(?:null|std...)", target.text):
                targets.append(target)
        self.programs.check(self.spread.after_assignments(words), stdin)
        self.spread.written.update(paths.base(target.text) for target in targets)
        if targets or (
            self.spread.written and command.name in ("echo", "printf")
        ):  # after `exec >`
            self.spread.in_files |= self.spread.used
        return stdin.union(*(word.values for word in words))

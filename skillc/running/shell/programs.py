"""What each kind of program does with its arguments and its input, and so which values it may get.

A value is free only where the program is known to take it as data. Anywhere else it must be plain,
and so cannot hold the syntax of any language. `known.py` says which program is of which kind.
"""

import re
from collections.abc import Callable

from skillc import paths
from skillc.running.shell import known
from skillc.running.shell.positions import (
    OPTION_STARTS,
    PLAIN,
    Argument,
    Position,
    UnsafeValue,
    Values,
    any_of,
    require,
)
from skillc.running.shell.spread import Spread
from skillc.running.shell.syntax import HOLE

SKILL_DIR = "/.skill-dir"  # stands for the skill's folder, whatever its path
# The skill's own, or a relative path of the project. What lies in a `bin` could be any program.
_SCRIPT_PATH = re.compile(rf"{SKILL_DIR}/|(?![/~\0]|(?:.*/)?\.?bin/).*/")
_PLAIN_AROUND_VALUES = re.compile(r"[\w./:@,^~+=\0-]*")
_COMPARISONS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
_KNOWN_PROGRAMS = known.TEXT_TOOLS | known.CHECKERS | known.WRAPPERS | known.SCRIPT_RUNNERS
_STANDARD_INPUT = re.compile(r"-|.*(?:/stdin|/fd/\d+)")


def program_name(argument: Argument) -> str:
    return paths.base(argument.text).lower().removesuffix(".exe")


def _filled(words: list[Argument], mark: str, values: Values) -> list[Argument]:
    """The words, once `xargs` or `find` has put any of the values in place of its mark."""
    filled = []
    for word in words:
        if mark in word.text:
            text = word.text.replace(mark, HOLE)
            word = word._replace(text=text, indirect=word.indirect | values)
        filled.append(word)
    return filled


class ProgramRules:
    def __init__(
        self,
        spread: Spread,
        follow: Callable[[str, Values, Values], None],
        is_skill_dir_plain: bool,
    ) -> None:
        """`follow` checks a line of shell that a program runs, as `sh -c` does."""
        self._spread = spread
        self._follow = follow
        self._is_skill_dir_plain = is_skill_dir_plain

    def check(self, words: list[Argument], stdin: Values) -> None:
        """`words` start with the program. `stdin` has the values that its input may hold."""
        if not words:
            return
        program, *rest = words
        require(Position.PROGRAM, program)
        name = program_name(program)
        if rest and f"{name} {rest[0].text}" in _KNOWN_PROGRAMS:
            name = f"{name} {rest.pop(0).text}"
        if name in known.TEXT_TOOLS:
            return
        for word in rest:
            if word.is_split and name != "[[":
                require(Position.UNKNOWN, any_of(word.indirect))
        if name in known.CHECKERS:
            self._checker(rest)
        elif name == "xargs":
            self._xargs(rest, stdin)
        elif name in known.WRAPPERS:
            self._wrapper(rest, stdin)
        elif name in known.SCRIPT_RUNNERS and rest and rest[0].text.startswith(f"{SKILL_DIR}/"):
            self._script(rest[0], rest[1:], stdin)
        elif name in known.EVALUATORS:
            self._evaluator(name, rest, stdin)
        elif name in known.DECLARERS or name == "let":
            self._declaration(name, rest)
        elif name in ("test", "[", "[["):
            self._test(name, rest)
        elif name == "printf":
            self._printf(rest)
        elif name == "find":
            self._find(rest, stdin)
        elif interpreter := known.interpreter(name):
            self._interpreter(interpreter, rest, stdin)
            if interpreter is known.PERL and any(known.PERL_OPENS.search(w.text) for w in rest):
                require(Position.UNKNOWN, *rest)
        elif _SCRIPT_PATH.match(program.text):
            self._script(program, rest, stdin)
        else:
            self._unknown(rest, stdin)

    def _unknown(self, words: list[Argument], stdin: Values) -> None:
        """The arguments of an unknown program, which may start an interpreter that they name."""
        for at, word in enumerate(words):
            if interpreter := known.interpreter(program_name(word)):
                self._interpreter(interpreter, words[at + 1 :], stdin)
                break
        require(Position.UNKNOWN, *words, any_of(stdin | self._spread.assigned))

    def _code(self, *words: Argument) -> None:
        """No value may stand in these, nor a `{skill_dir}` that would need quotes."""
        require(Position.CODE, *words)
        if not self._is_skill_dir_plain and any(SKILL_DIR in word.text for word in words):
            raise UnsafeValue("skill_dir", Position.CODE)

    def _checker(self, words: list[Argument]) -> None:
        require(
            Position.UNKNOWN, any_of(self._spread.in_files)
        )  # it may load a file that the line wrote
        self._likely_code(words)
        for word in words:
            if word.text == "--":
                break
            is_option_name = re.match(r"-[^=]*\0", word.text)
            require(Position.UNKNOWN if is_option_name else Position.OPERAND, word)

    def _likely_code(self, words: list[Argument]) -> None:
        """A value must be plain after an option such as `-c`, and in a word with other syntax."""
        previous = ""
        for word in words:
            has_option = any(map(known.CODE_OPTION.fullmatch, (previous, word.text)))
            if has_option or not _PLAIN_AROUND_VALUES.fullmatch(word.text):
                require(Position.UNKNOWN, word)
            previous = word.text

    def _script(self, script: Argument, words: list[Argument], stdin: Values) -> None:
        """A script of the skill's own is trusted with any argument."""
        if script.text.startswith(f"{SKILL_DIR}/") and not script.values:
            return
        require(Position.OPERAND, script)
        if any(_STANDARD_INPUT.fullmatch(value.text) for value in script.values):
            require(Position.CODE, any_of(stdin))
        if (
            _STANDARD_INPUT.fullmatch(script.text)
            or paths.base(script.text) in self._spread.written
        ):
            require(Position.CODE, script, any_of(stdin))
        require(Position.UNKNOWN, any_of(self._spread.in_files))
        if PLAIN.fullmatch(script.text):
            self._likely_code(words)
        else:
            self._unknown(words, stdin)

    def _wrapper(self, words: list[Argument], stdin: Values) -> None:
        """The word after an unknown option may be its argument, or the command. Both are tried."""
        is_after_option = False
        while words := self._spread.after_assignments(words):
            word = words[0]
            text = word.text
            if text == "--":
                self.check(self._spread.after_assignments(words[1:]), stdin)
                return
            if known.WRAPPER_FLAG.fullmatch(text):
                is_after_option = False
            elif known.WRAPPER_SETTING.fullmatch(text):
                words = words[1:]
                is_after_option = False
                require(Position.CODE, *words[:1])
            elif text.startswith("-"):
                require(Position.CODE, word)
                self._unknown(words[1:], stdin)
                is_after_option = True
            else:
                self.check(words, stdin)
                is_known = program_name(word) in known.TEXT_TOOLS | known.CHECKERS
                if is_known or not is_after_option:
                    return
                is_after_option = False
            words = words[1:]

    def _xargs(self, words: list[Argument], stdin: Values) -> None:
        """Its input goes in place of a mark, as with `-I {}`, or else at the end."""
        for at, word in enumerate(words):
            if found := re.fullmatch(r"-\w*?([IiJ])(.*)|--replace=?(.*)", word.text):
                mark = found[2] or found[3] or "{}"
                end = at + 1
                if found[1] in ("I", "J") and not found[2] and words[end:]:
                    mark = words[end].text
                    end += 1
                require(Position.CODE, *words[:end])
                self._wrapper([*words[:at], *_filled(words[end:], mark, stdin)], frozenset())
                return
            if not word.text.startswith("-") and not word.text.isdigit():
                break
        if words:  # alone, it echoes
            # Twice, since the input may be several words: an option, and then its code.
            self._wrapper([*words, any_of(stdin), any_of(stdin)], frozenset())

    def _find(self, words: list[Argument], stdin: Values) -> None:
        found = Values()
        started: list[Argument] | None = None  # the command of an `-exec`, while it is read
        for word in (*words, Argument(";")):
            if started is None:
                require(Position.OPERAND, word)
                found |= word.values
                if word.text in ("-exec", "-execdir", "-ok", "-okdir"):
                    started = []
            elif word.text in (";", "+"):
                self.check(_filled(started, "{}", found), stdin)
                started = None
            else:
                if any(value.text in (";", "+") for value in word.values):
                    require(Position.CODE, word)  # it would end the command, and let another begin
                started.append(word)

    def _evaluator(self, name: str, words: list[Argument], stdin: Values) -> None:
        if name in (".", "source"):
            require(Position.CODE, *words[:1])
            self._interpreter(known.SHELL, words, stdin)
            return
        self._code(*words)
        if name in ("eval", "trap"):
            code = words if name == "eval" else words[:-1]
            self._follow(" ".join(word.text for word in code), self._spread.parameters, stdin)
        else:
            require(Position.CODE, any_of(stdin))
            self._unknown(words, stdin)

    def _declaration(self, name: str, words: list[Argument]) -> None:
        if name == "let":
            self._spread.check_arithmetic(*words)
        for word in words:
            if self._spread.after_assignments([word]):
                require(Position.UNKNOWN, word)
            if word.text.startswith("-"):  # `-i` and `-n` have later assignments evaluated
                require(Position.UNKNOWN, any_of(self._spread.parameters | self._spread.used))

    def _printf(self, words: list[Argument]) -> None:
        """`-v` takes a variable's name, and bash evaluates its subscript."""
        require(Position.OPERAND, *words[:1])
        if words and words[0].text.startswith("-v"):
            require(Position.UNKNOWN, *words)

    def _test(self, name: str, words: list[Argument]) -> None:
        """`-v` evaluates a subscript, as in `printf`, and here a value could be the `-v`."""
        for at, word in enumerate(words):
            if name == "[[" and word.text in _COMPARISONS:
                operands = words[at - 1 : at + 2 : 2]
                self._spread.check_arithmetic(*operands)
            if word.text == "-v" or any(value.text == "-v" for value in word.values):
                require(Position.UNKNOWN, *words[at + 1 : at + 2])

    def _interpreter(self, kind: known.Interpreter, words: list[Argument], stdin: Values) -> None:
        """Reads the options as it does, to tell its code from its data."""
        waiting = list(words)
        has_program = False
        has_options = True
        while waiting:
            word = waiting.pop(0)
            text = word.text
            has_argument = bool(waiting) and not waiting[0].text.startswith(OPTION_STARTS)
            if has_options and text == "--":
                has_options = False
            elif not has_options or text == "-" or not text.startswith(OPTION_STARTS):
                if not has_program and not kind.script:
                    if kind is known.SHELL and _STANDARD_INPUT.fullmatch(text):
                        require(Position.UNKNOWN, *waiting)
                    self._script(word, waiting, stdin)
                    return
                if not has_program:
                    self._inline(kind, word, stdin)
                elif has_options:
                    require(Position.OPERAND, word)
                has_program = True
            elif HOLE in text:
                self._unknown_option(kind, [word, *waiting], stdin)
                return
            elif kind is known.PYTHON and re.fullmatch(r"-[BIsSu]*m", text):
                self.check(waiting, stdin)
                return
            elif kind is known.SHELL and re.fullmatch(kind.code, text) and has_argument:
                self._inner_shell(waiting[0], waiting[1:], stdin)
                return
            elif re.fullmatch(kind.code, text) and has_argument:
                self._inline(kind, waiting.pop(0), stdin)
                has_program = True
                has_options = kind is not known.PYTHON
            elif re.fullmatch(kind.script, text) and waiting:
                require(Position.CODE, waiting[0])
                self._script(waiting.pop(0), [], stdin)
                has_program = True
            elif re.fullmatch(kind.settings, text):
                taken = 2 if kind is known.JQ else 1
                if kind not in (known.JQ, known.AWK):
                    require(Position.CODE, *waiting[:taken])
                del waiting[:taken]
            elif not re.fullmatch(kind.flags, text):
                self._unknown_option(kind, [word, *waiting], stdin)
                return
        if not has_program:  # it runs its input
            require(Position.CODE, any_of(stdin))

    def _unknown_option(
        self, kind: known.Interpreter, words: list[Argument], stdin: Values
    ) -> None:
        """Whatever follows an option from here on may be code, and so may standard input."""
        is_after_option = False
        for word in words:
            is_option = word.text.startswith(OPTION_STARTS)
            is_bare = _PLAIN_AROUND_VALUES.fullmatch(word.text) and kind is not known.SHELL
            if is_option or is_after_option or not is_bare:
                require(Position.CODE, word)
            is_after_option = is_option
        require(Position.CODE, any_of(stdin))
        require(Position.UNKNOWN, *words, any_of(self._spread.assigned))

    def _inline(self, kind: known.Interpreter, code: Argument, stdin: Values) -> None:
        self._code(code)
        if HOLE in code.text or (kind is not known.JQ and known.RUNS_TEXT.search(code.text)):
            require(Position.UNKNOWN, any_of(stdin | self._spread.used))

    def _inner_shell(self, code: Argument, words: list[Argument], stdin: Values) -> None:
        self._code(code)
        parameters = Values().union(*(word.values for word in words))
        if HOLE in code.text:
            require(Position.UNKNOWN, any_of(stdin | parameters | self._spread.assigned))
        self._follow(code.text, parameters, stdin)

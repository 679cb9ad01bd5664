"""A shell line as a flat list of simple commands. What is not understood is never guessed at."""

import re

from msgspec import Struct

HOLE = "\0"  # stands in a word's text for what is known only when the line runs
_BLANKS = r"(?:[ \t]|\\\n)*(?:#[^\n]*)?"
_REDIRECTION = r"\d*(?![<>]\()(<<<|<<-?|<[&>]?|>[>&|]?)|(&>>?)"
_OPENERS = ("{", "if", "while", "until", "for", "select", "case")
_OUT_OF_ORDER = ("while", "until", "for", "select", "trap")
_JOINERS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done")


class UnknownSyntax(Exception):
    """The line has something that this parser does not read."""


class ShellWord(Struct):
    text: str = ""  # without its quotes
    variables: list[str] = []
    commands: list["SimpleCommand"] = []  # whose output is part of it
    arithmetic: list["ShellWord"] = []  # arithmetic and subscripts, which the shell evaluates
    is_split: bool = False  # it has an expansion outside quotes


class SimpleCommand(Struct):
    words: list[ShellWord] = []
    redirections: list[tuple[str, ShellWord]] = []
    is_piped: bool = False  # its input comes from a pipe

    @property
    def name(self) -> str:
        return self.words[0].text if self.words else ""


class ShellLine(Struct):
    commands: list[SimpleCommand] = []
    has_back_flow: bool = False  # a command may get data from one that is not just before it


def parse(text: str, constants: dict[str, str]) -> ShellLine:
    """A variable among the constants is read as its text."""
    line = ShellLine()
    line.commands = _ShellParser(text, constants, line).commands()
    return line


class _ShellParser(Struct):
    text: str
    constants: dict[str, str]
    line: ShellLine
    at: int = 0
    documents: list[tuple[str, bool, ShellWord]] = []  # end mark, whether it expands, body

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def expect(self, pattern: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise UnknownSyntax

    def commands(self, closer: str = r"\Z") -> list[SimpleCommand]:
        found = [SimpleCommand()]
        while self.take(_BLANKS) and not self.take(closer):
            command = found[-1]
            if redirection := self.take(_REDIRECTION):
                self._redirect(command, redirection[1] or redirection[2])
            elif self.take(r";;&?|;&"):
                self._skip_patterns(command)
                found.append(SimpleCommand())
            elif self.take(r"\n"):
                self._read_documents()
                found.append(SimpleCommand(is_piped=command.is_piped and not command.words))
            elif operator := self.take(r"&&|\|\||\|&?|[;&]"):
                found.append(SimpleCommand(is_piped=operator[0] in ("|", "|&")))
            elif self.take(r"\("):
                found += [*self._parenthesis(command), SimpleCommand()]
            elif self._add(command, self.word()):
                found.append(SimpleCommand())
        return found

    def _add(self, command: SimpleCommand, word: ShellWord) -> bool:
        """Add a word to a command. Gives whether the command ends with it."""
        if command.name in ("for", "select") and len(command.words) == 2 and word.text != "in":
            return True
        if command.words:
            command.words.append(word)
            return False
        if word.text in _OUT_OF_ORDER or (command.is_piped and word.text in _OPENERS):
            self.line.has_back_flow = True
        if word.text == "coproc":
            raise UnknownSyntax
        if word.text == "function":
            self.expect(r"\s+[\w-]+(?:\s*\(\))?")
            self.line.has_back_flow = True
        elif word.text not in (*_JOINERS, "esac"):
            command.words.append(word)
        if word.text == "[[":
            while not self.take(r"\s*\]\](?![^\s;&|)])"):
                self.take(r"(?:[\s&|()]|\\\n|[<>](?!\())*")
                if not self.text.startswith("]]", self.at):
                    command.words.append(self.word())
        if word.text == "case":
            self.take(_BLANKS)
            command.words.append(self.word())
            self.expect(r"\s+in\s")
            self._skip_patterns(command)
        return word.text in ("[[", "case")

    def _skip_patterns(self, command: SimpleCommand) -> None:
        """Read the patterns of a `case`, and keep them only for what they expand."""
        self.take(r"(?:\s|#[^\n]*)*\(?")
        while not self.take(r"\)|(?=esac\b)"):
            command.redirections.append(("", self.word()))
            self.take(r"[\s|]*")

    def _parenthesis(self, command: SimpleCommand) -> list[SimpleCommand]:
        if self.text.startswith("(", self.at):
            command.words.append(ShellWord(":", arithmetic=[self._enclosed("(", ")")]))
            return []
        if len(command.words) == 1 and "=" not in command.name and self.take(r"\s*\)"):
            command.words.clear()  # a function's name
            self.line.has_back_flow = True
            return []
        if command.words:
            raise UnknownSyntax
        self.line.has_back_flow |= command.is_piped
        return self.commands(r"\)")

    def _redirect(self, command: SimpleCommand, operator: str) -> None:
        self.take(_BLANKS)
        start = self.at
        target = self.word()
        if operator in ("<<", "<<-"):
            expands = self.text[start : self.at] == target.text
            indent = r"\t*" if operator == "<<-" else ""
            mark = indent + re.escape(target.text)
            target = ShellWord()
            self.documents.append((mark, expands, target))
        if operator.startswith("<") and command.name in ("", "exec"):
            self.line.has_back_flow = True
        command.redirections.append((operator, target))

    def _read_documents(self) -> None:
        for mark, expands, body in self.documents:
            text = self.expect(rf"((?:[^\n]*\n)*?){mark}(?:\n|\Z)")[1]
            if expands:
                _ShellParser(text, self.constants, self.line).double_quoted(body, r"\Z")
        self.documents.clear()

    def word(self) -> ShellWord:
        word = ShellWord()
        start = self.at
        while True:
            if found := self.take(r"""([^ \t\n;&|<>()'"`$\\]+)|'([^']*)'|\\\n|\\(.)"""):
                word.text += found[1] or found[2] or found[3] or ""
            elif found := self.take(r"\$'((?:\\.|[^'\\])*)'"):
                word.text += re.sub(r"\\.", HOLE, found[1])
            elif self.take(r'\$?"'):
                self.double_quoted(word, '"')
            elif found := self.take(r"[<>]\("):
                word.text += "/dev/fd/63"
                word.commands += (inner := self.commands(r"\)"))
                if found[0] == ">(":
                    inner[0].is_piped = self.line.has_back_flow = True
            elif self._expansion(word):
                word.is_split = True
            else:
                break
        if self.at == start:
            raise UnknownSyntax
        return word

    def double_quoted(self, word: ShellWord, closer: str) -> None:
        while not self.take(closer):
            if not self._expansion(word):
                found = self.expect(r'\\\n|\\([$`"\\])|(.)')
                word.text += found[1] or found[2] or ""

    def _expansion(self, word: ShellWord) -> bool:
        if found := self.take(r'\$(?:\{(\w+)(?:\+"\$\1")?\}|([A-Za-z_]\w*|[\d@*]))'):
            name = found[1] or found[2]
            if name in self.constants:
                word.text += self.constants[name]
                return True
            word.variables.append(name)
        elif self.take(r"\$\((?=\()"):
            word.arithmetic.append(self._enclosed("(", ")"))
        elif self.take(r"\$\["):
            word.arithmetic.append(self._enclosed("[", "]"))
        elif self.take(r"\$\("):
            word.commands += self.commands(r"\)")
        elif found := self.take(r"`((?:\\.|[^`\\])*)`"):
            inner = re.sub(r"\\([$`\\])", r"\1", found[1])
            word.commands += _ShellParser(inner, self.constants, self.line).commands()
        elif self.take(r"\$\{"):
            self._parameter(word)
        elif not self.take(r"\$[?#$!-]"):
            if is_dollar := bool(self.take(r"\$")):
                word.text += "$"
            return is_dollar
        word.text += HOLE
        return True

    def _parameter(self, word: ShellWord) -> None:
        """After `${`. Only a default or a trimmed end is sure not to be evaluated."""
        simple = self.take(r"#?(\w+|[@*])(?::?[-+=?]|[#%/^,]|(?=\}))")
        inner = self._enclosed("{", "}")
        if simple:
            word.variables += [simple[1], *inner.variables]
            word.commands += inner.commands
            word.arithmetic += inner.arithmetic
        else:
            word.variables.append("@")
            word.arithmetic.append(inner)

    def _enclosed(self, opener: str, closer: str) -> ShellWord:
        word = ShellWord()
        depth = 1
        while depth:
            if not self._expansion(word):
                piece = self.expect(r"""\\.|'[^'$`(){}\[\]]*'|[^']""")[0]
                depth += {opener: 1, closer: -1}.get(piece, 0)
                word.text += piece
        return word

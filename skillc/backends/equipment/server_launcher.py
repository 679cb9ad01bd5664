"""One line of `sh` that starts a server, for what a tool cannot do by itself.

It goes up to the server's folder, renames variables and joins words. Three things must hold:

- The author's text is only ever an argument. The script holds just the names of variables.
- No tool finds anything to expand in it, or a variable's value would become code. So it reads
  variables with `printenv`, and has none of its own.
- A text that the tool would expand, such as `$HOME`, travels in two arguments.
"""

import re

from skillc import lazy
from skillc.server_text import NAME, Reference, parts_of

SHELL = "sh"
# `$0` is the server's label, which is only in the settings file that declares it.
_GO_UP = (
    'until grep -qsF "$0" "$1"; do if [ . -ef .. ]; then echo "$0: no $1 above" >&2; exit 1; fi; '
    "cd -P ..; done; shift 1; "
)
_START = 'exec "$@"'
_LABEL = lazy.pattern(r"skillc\([\w-]+\)")
_PIECE = lazy.pattern(
    rf'\$\(printenv (?P<name>{NAME})(?: \| grep \. \|\| printf %s "(?P<default>[$\d{{}}]+)")?\)'
    r"|\$\{?(?P<number>\d+)\}?|(?P<gap> )"
)


class _Arguments:
    def __init__(self, expands: str) -> None:
        self._expands = expands
        self.values: list[str] = []

    def words(self, texts: list[str]) -> str:
        return " ".join(f'"{self._word(text)}"' for text in texts)

    def _word(self, text: str) -> str:
        word = ""
        for part in parts_of(text) or [""]:
            if isinstance(part, str):
                word += self._literal(part)
            elif part.default:
                default = self._literal(part.default)
                word += f'$(printenv {part.name} | grep . || printf %s "{default}")'
            else:
                word += f"$(printenv {part.name})"
        return word

    def _literal(self, text: str) -> str:
        found = re.finditer(self._expands, text) if self._expands else ()
        cuts = [one.start() + 1 for one in found]
        word = ""
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
            self.values.append(text[start:end])
            word += _parameter(len(self.values))
        return word


def _parameter(number: int) -> str:
    return f"${number}" if number < 10 else f"${{{number}}}"


def launcher(
    name: str, settings_file: str, env: dict[str, str], words: list[str], expands: str
) -> list[str]:
    """The command line that sets `env` and runs `words`. Without `words`, the caller adds its own.

    With a `settings_file`, it first goes up to the folder that has it.
    """
    arguments = _Arguments(expands)
    assignments = [f"{key}={value}" for key, value in env.items()]
    script = _GO_UP if settings_file else ""
    if words:  # all are joined before any variable changes
        script += f"set -- {arguments.words([*assignments, *words])}; "
        if env:
            exported = " ".join(f'"{_parameter(n + 1)}"' for n in range(len(env)))
            script += f"export {exported}; shift {len(env)}; "
    elif env:
        script += f"export {arguments.words(assignments)}; shift {len(arguments.values)}; "
    line = [SHELL, "-c", script + _START, f"skillc({name})"]
    return [*line, *filter(None, [settings_file]), *arguments.values]


def is_launcher(line: list[str]) -> bool:
    return len(line) > 4 and line[:2] == [SHELL, "-c"] and bool(_LABEL.fullmatch(line[3]))


def launched(line: list[str]) -> tuple[dict[str, str], list[str]]:
    """The variables that a launcher sets, and its command. Raises `ValueError` if it was edited."""
    script, values, env = line[2], line[4:], {}
    if script.startswith(_GO_UP):
        script, values = script.removeprefix(_GO_UP), values[1:]
    *statements, last = script.split("; ")
    for statement in statements:
        verb, _, rest = statement.partition(" ")
        if verb == "set":
            values = _joined(rest.removeprefix("-- "), values)
        elif verb == "export":
            env = dict(word.split("=", 1) for word in _joined(rest, values))
        else:
            values = values[int(statement.removeprefix("shift ")) :]
    if last != _START or not values:
        raise ValueError(script)
    return env, values


def _joined(words: str, values: list[str]) -> list[str]:
    if _PIECE.sub("", words).strip('"'):
        raise ValueError(words)
    joined = [""]
    try:
        for piece in _PIECE.finditer(words):
            if piece["gap"]:
                joined.append("")
            elif piece["name"]:
                default = piece["default"] and _joined(piece["default"], values)[0]
                joined[-1] += str(Reference(piece["name"], default))
            else:
                joined[-1] += values[int(piece["number"]) - 1]
    except IndexError:
        raise ValueError(words) from None
    return joined

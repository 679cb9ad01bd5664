"""A validation command, with its `{placeholders}` as variables of the shell.

The shell never parses a value, so no quoting in a value can become part of the command.
"""

import re
from typing import Any

from skillc.diagnostics import SkillcError, Span, error
from skillc.running.shell.positions import Placeholder, Position, UnsafeValue
from skillc.running.shell.safety import check
from skillc.running.values import as_text
from skillc.scalars import INTEGER

_TOKEN = re.compile(
    r"""\\.|['"`()\n]|\$\(|(?<![^\s;&|(])#|(?<![${%@])\{([A-Za-z_][\w-]*)\}(?!\})""", re.DOTALL
)
_HERE_DOCUMENT = re.compile(
    r"""(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_]\w*+)\1[^\n]*(.*?)(?:\n\t*\2$|\Z)""", re.DOTALL | re.M
)
_CLOSERS = {"'": "'", '"': '"', "`": "`", "(": ")", "$(": ")", "#": "\n"}


def shell_arguments(
    command: str, values: dict[str, Any], declared: set[str], span: Span
) -> list[str]:
    """What follows `sh`. An array gives one argument for each item."""
    documents = [range(*found.span(3)) for found in _HERE_DOCUMENT.finditer(command)]
    variables: dict[str, Placeholder] = {}
    opened = [""]  # the quotes, brackets and comment that the shell is inside, the innermost last

    def expansion(name: str, text: str) -> str:
        variable = f"_v{len(variables) + 1}"
        variables[variable] = Placeholder(name, text)
        if INTEGER.fullmatch(text):
            return f"${{{variable}}}"  # arithmetic takes no quotes
        return f'${{{variable}+"${variable}"}}'  # one word, inside or outside double quotes

    def replaced(token: re.Match[str]) -> str:
        name = token[1]
        start, end = token.span()
        is_document = any(start in part for part in documents)
        if name is None and not is_document:
            _track_nesting(opened, token[0])
        if name is None or opened[-1] == "#":
            return token[0]
        if name not in values:
            is_quoted = is_document or opened[-1] in ("'", '"')
            is_word = not is_quoted or command[start - 1] + command[end : end + 1] == '""'
            if name not in declared and not is_word:
                return token[0]  # awk's `{print}`
            message = f"`{command}` needs a value for `{name}`"
            raise SkillcError(error("missing-input", message, span, f"pass `--input {name}=VALUE`"))
        if is_document:
            raise UnsafeValue(name, Position.CODE)
        items = values[name] if isinstance(values[name], list) else [values[name]]
        words = " ".join(expansion(name, as_text(item)) for item in items)
        return f"'{words}'" if opened[-1] == "'" else words

    try:
        line = _TOKEN.sub(replaced, command)
        arguments = [value.text for value in variables.values()]
        if any("\0" in text for text in (line, *arguments)):
            message = f"`{command}` cannot be given a value with a NUL character"
            raise SkillcError(error("bad-input", message, span))
        check(line, variables)
    except UnsafeValue as problem:
        raise SkillcError(error("unsafe-command", problem.message, span, problem.advice)) from None
    # `$1` itself would be another value inside a function, or after `shift`.
    naming = "".join(f"{name}=${{{number}}};" for number, name in enumerate(variables, 1))
    return ["-c", naming + line, "sh", *arguments]


def _track_nesting(opened: list[str], token: str) -> None:
    inside = opened[-1]
    if inside in ("'", "#"):  # here a backslash escapes nothing
        if token[-1] == _CLOSERS[inside]:
            opened.pop()
    elif token == _CLOSERS.get(inside):
        opened.pop()
    elif token in (("$(", "`") if inside == '"' else _CLOSERS):
        opened.append(token)

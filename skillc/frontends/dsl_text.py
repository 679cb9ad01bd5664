"""The DSL's two kinds of text."""

import re

_ESCAPES = {'"': '"', "\\": "\\", "n": "\n", "t": "\t", "r": "\r"}


def unescape(text: str) -> str:
    """Any other backslash stays, so that `"\\d+"` is the pattern that it looks like."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def long_text(token: str) -> str:
    """The text between the quotes, without its common margin."""
    quotes = len(token) - len(token.lstrip('"'))
    first, *rest = token[quotes:-quotes].split("\n")
    if rest and not rest[-1].strip():
        rest.pop()
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in rest if line.strip()]
    margin = min(indents, key=len, default="")
    lines = [line.removeprefix(margin) if line.strip() else line[len(margin) :] for line in rest]
    starts_below = bool(rest) and not first.strip()
    return "\n".join(lines if starts_below else [first, *lines])

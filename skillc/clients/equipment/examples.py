"""A shell command that a guard's pattern matches, and that does no harm if the guard fails."""

import re
import string
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TOKEN = re.compile(
    r"\(\?(?:[a-zA-Z]+|P=\w+|#[^)]*)\)"  # flags, a reference or a comment
    r"|(?P<group>\((?:(?P<lookaround>\?<?[=!])|\?(?:P<\w+>|[a-zA-Z-]*:|>))?)"
    r"|(?P<repeat>[*+?]|\{(?=[\d,])(?P<least>\d*),?\d*\})[?+]?"
    r"|\[\^?\]?(?:\\.|[^]\\])*\]"  # a class
    r"|\\x..|\\u....|\\?.",
    re.DOTALL,
)
_CHARACTERS = "x0 -/" + string.ascii_letters + string.digits + string.punctuation
_LONGEST = 200
_PLAIN_WORDS = re.compile(r"\w[\w.-]*(?: +[\w./:=+@,-]+)* *")
# A shell runs these by itself, so nothing on PATH can stand in for them.
_BUILT_IN = re.compile(
    r"cd|echo|eval|exec|exit|export|false|kill|printf|pwd|read|set|source|test|true|unset"
    r"|command|time|if|for|while|case|[.:!\[]"
)


class Provocation(NamedTuple):
    command: str
    words: list[str] = []  # what it would run, for which a stand-in is needed


def is_built_in(program: str) -> bool:
    return bool(_BUILT_IN.fullmatch(program))


def provocation(pattern: str, harmless: str) -> Provocation | None:
    """The match goes in a comment after `harmless`, unless the pattern wants it first."""
    example = _example(_TOKEN.finditer(pattern))
    if len(example) > _LONGEST or not example.isprintable():
        return None
    for text in (example, f"{example} x", f"{example}x"):
        if re.search(pattern, commented := f"{harmless} # {text}".rstrip()):
            return Provocation(commented)
        words = text.split()
        if re.search(pattern, text) and _PLAIN_WORDS.fullmatch(text) and not is_built_in(words[0]):
            return Provocation(text, words)
    return None


def _example(tokens: Iterator[re.Match[str]]) -> str:
    """Of the first branch, up to the end of the group.

    Anchors, lookarounds and references add nothing, so the result may not match.
    """
    branches = [[""]]
    for token in tokens:
        parts = branches[-1]
        if token[0] == ")":
            break
        if token[0] == "|":
            branches.append([""])
        elif token["group"]:
            inner = _example(tokens)
            parts.append("" if token["lookaround"] else inner)
        elif token["repeat"]:
            times = 1 if token["repeat"] == "+" else int(token["least"] or 0)
            parts[-1] *= min(times, _LONGEST + 1)
        else:
            parts.append(_character(token[0]))
    return "".join(branches[0])[: _LONGEST + 1]


def _character(pattern: str) -> str:
    with suppress(re.error):  # a reference means nothing by itself
        for one in _CHARACTERS + pattern:
            if re.fullmatch(pattern, one):
                return one
    return ""

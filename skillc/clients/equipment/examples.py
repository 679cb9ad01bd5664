"""A shell command that a guard's pattern matches, and that does no harm if the guard fails."""

import re
import string
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

_PARSER = import_module("re._parser")  # which has no types
_CHARACTERS = "x0 -/" + string.ascii_letters + string.digits + string.punctuation
_CLASSES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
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
    example = _example(_PARSER.parse(pattern))
    if len(example) > _LONGEST or not example.isprintable():
        return None
    for text in (example, f"{example} x", f"{example}x"):
        if re.search(pattern, commented := f"{harmless} # {text}".rstrip()):
            return Provocation(commented)
        words = text.split()
        if re.search(pattern, text) and _PLAIN_WORDS.fullmatch(text) and not is_built_in(words[0]):
            return Provocation(text, words)
    return None


def _example(parsed: Iterable[tuple[Any, Any]]) -> str:
    """Anchors, lookarounds and references add nothing, so the result may not match."""
    text = ""
    for code, value in parsed:
        if code.name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            text += chr(value) if code.name == "LITERAL" else _character(code, value)
        elif code.name == "BRANCH":
            text += _example(value[1][0])
        elif code.name == "SUBPATTERN":
            text += _example(value[-1])
        elif code.name.endswith("_REPEAT"):
            text += _example(value[2]) * min(value[0], _LONGEST + 1)
        text = text[: _LONGEST + 1]
    return text


def _character(code: Any, value: Any) -> str:
    return next((one for one in _CHARACTERS if _takes(code, value, one)), "")


def _takes(code: Any, value: Any, character: str) -> bool:
    if code.name == "IN":
        is_negated: bool = value[0][0].name == "NEGATE"
        members = value[is_negated:]
        return is_negated != any(_takes(kind, member, character) for kind, member in members)
    if code.name == "RANGE":
        return bool(value[0] <= ord(character) <= value[1])
    if code.name == "CATEGORY":
        is_member = bool(re.match(_CLASSES[value.name.rpartition("_")[2]], character))
        return is_member != ("_NOT_" in value.name)
    return bool(code.name == "ANY" or (ord(character) == value) == (code.name == "LITERAL"))

"""Checks on single values. Each returns the normal form, or says what it expected."""

import re
import warnings

from skillc import lazy, limits
from skillc.glob_typing import mended
from skillc.names import split_requirement
from skillc.text import split_outside_brackets

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
INTEGER = lazy.pattern(r"[-+]?[0-9]{1,18}")
NUMBER = lazy.pattern(
    r"[-+]?(?:[0-9]{1,18}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})(?:[eE][-+]?[0-9]{1,2})?"
)
TYPES = ("string", "integer", "number", "boolean", "array", "object", "any")
_TYPE_SPELLINGS = {
    **{name: name for name in TYPES},
    **dict.fromkeys(("str", "text", "path", "file"), "string"),
    **dict.fromkeys(("float", "double", "decimal"), "number"),
    **dict.fromkeys(("dict", "map"), "object"),
    "int": "integer",
    "bool": "boolean",
    "list": "array",
}
_SECONDS = {"ms": 0.001, "": 1, "s": 1, "m": 60, "min": 60, "h": 3600}
_MEGABYTES = {"k": 1 / 1024, "": 1, "m": 1, "g": 1024}


def field_type(text: str) -> str:
    if text.lower() not in _TYPE_SPELLINGS:
        raise ValueError("one of " + ", ".join(TYPES))
    return _TYPE_SPELLINGS[text.lower()]


def variable_type(text: str) -> str:
    if _TYPE_SPELLINGS.get(text.lower()) not in TYPES[:4]:
        raise ValueError("one of " + ", ".join(TYPES[:4]))
    return field_type(text)


def requirement(text: str) -> str:
    name, wanted = split_requirement(_bounded(text))
    return name + " " + re.sub(r",\s+", ",", wanted) if wanted else name


def unbracketed(text: str) -> str:
    """A list that was typed in quotes, as `"['a', 'b']"`, is `a, b`. Other text stays."""
    if found := re.fullmatch(r"\s*\[([^\[\]]*)\]\s*", text):
        return ", ".join(item.strip(" \"'") for item in found[1].split(","))
    return text


def tool_list(text: str) -> str:
    return " ".join(split_outside_brackets(text, r",\s"))


def permission(text: str) -> str:
    """`read:file` is `read_file`. Other names stay as typed, and grant nothing."""
    known = ("read_file", "write_file", "run_shell", "network_call")
    plain = re.sub("[:-]", "_", text.lower())
    return plain if plain in known else text


def risk_level(text: str) -> str:
    if not re.fullmatch("[Ll]?[1-4]", text):
        raise ValueError("a level from 1 to 4")
    return text[-1]


def positive(text: str) -> str:
    if not NUMBER.fullmatch(text) or float(text) <= 0:
        raise ValueError("a number above zero")
    return text


def seconds(text: str) -> str:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(ms|s|m|min|h|)", text)
    if not match:
        raise ValueError("a time, such as `30`, `30s` or `2m`")
    return positive(f"{float(match[1]) * _SECONDS[match[2]]:f}")


def megabytes(text: str) -> str:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(?:([kmg])i?b?)?", text.lower())
    if not match:
        raise ValueError("a size, such as `256MB` or `1GB`")
    return positive(str(round(float(match[1]) * _MEGABYTES[match[2] or ""])))


def pattern(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # about what later Pythons may change
            re.compile(_bounded(text))
    except (re.error, RecursionError, OverflowError) as problem:
        raise ValueError(f"a regular expression ({problem})") from None
    return text


def glob(text: str) -> str:
    if "\n" in _bounded(text):
        raise ValueError("a glob on one line")
    return mended(text)


def _bounded(text: str) -> str:
    if len(text) > limits.PATTERN_CHARACTERS:
        raise ValueError(f"at most {limits.PATTERN_CHARACTERS:,} characters")
    return text

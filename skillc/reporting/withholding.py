"""A report is passed around, so each text that seems to hold a credential is kept out of it."""

import re

from msgspec import json, to_builtins

from skillc.credentials import tokens_in

_WITHHELD = "(withheld from this report: it seems to hold a secret)\n"


def has_secret(text: str) -> bool:
    """In a code sample, a token may follow a typed `\\n`, which would pass for a word's start."""
    readings = {text, re.sub(r"\\[nrt]", " ", text)}
    return any(map(tokens_in, readings))


def any_text_has_secret(value: object) -> bool:
    """One search of its JSON, with the escapes undone, is much faster than one of each text."""
    encoded = json.encode(value).decode().replace("\\\\", "\0")  # JSON has no NUL of its own
    unescaped = re.sub(r"\\(?:u....|.)", " ", encoded).replace("\0", "\\")
    return has_secret(unescaped)


def redacted(value: object) -> object:
    if not any_text_has_secret(value):
        return value
    value = to_builtins(value)
    if isinstance(value, dict):
        return {key: redacted(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [redacted(part) for part in value]
    return _WITHHELD

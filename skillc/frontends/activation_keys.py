"""Catches misspellings of the keys that decide when a skill loads. Tools would ignore those."""

import re
from functools import lru_cache

from skillc.diagnostics import nearest

MANUAL_KEY = "disable-model-invocation"
_KEYS = (MANUAL_KEY, "activation", "globs")
# Keys of other tools' rule files, and what a skill writes in their place.
_EQUIVALENTS = {
    "alwaysapply": "`activation: always`",
    "applyto": "`globs`",
    "inclusion": "`activation`",
    "filematchpattern": "`globs`",
    "always": "`activation: always`",
    "manual": "`activation: manual`",
    "disablemodel": f"`{MANUAL_KEY}`",
    "modelinvocation": f"`{MANUAL_KEY}`",
    "disableinvocation": f"`{MANUAL_KEY}`",
    "userinvokable": "`user-invocable`",
}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


_BY_LETTERS = {_letters(key): key for key in _KEYS}


@lru_cache(maxsize=1024)  # a collection repeats the same few foreign keys
def canonical(name: str) -> str | None:
    """The key that differs from `name` only in case, hyphens and underscores."""
    key = _BY_LETTERS.get(_letters(name))
    return key if key != name else None


@lru_cache(maxsize=1024)
def suggestion(name: str) -> str | None:
    """What to suggest for a typo of one of these keys, or for another tool's equivalent."""
    letters = _letters(name)
    if name in _KEYS:
        return None
    if letters in _EQUIVALENTS:
        return _EQUIVALENTS[letters]
    if letters == "userinvocable":
        return None if name == "user-invocable" else "`user-invocable`"
    alike = [key for key in _BY_LETTERS if key[:2] == letters[:2] and len(letters) > len(key) * 0.7]
    found = nearest(letters, alike, 0.82) if alike else None
    return found and f"`{_BY_LETTERS[found]}`"

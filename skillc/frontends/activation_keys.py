"""Keys that decide when a skill is loaded. Passed on misspelt, they would do nothing in silence."""

import re
from functools import lru_cache

from skillc.diagnostics import nearest

MANUAL_KEY = "disable-model-invocation"
_KEYS = (MANUAL_KEY, "activation", "globs")
# What other tools' rules say, with how a skill says it.
_OF_RULES = {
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
def respelt(name: str) -> str | None:
    """The key that a name is, but for its capitals and what joins its words."""
    key = _BY_LETTERS.get(_letters(name))
    return key if key != name else None


@lru_cache(maxsize=1024)
def meant(name: str) -> str | None:
    """What to write in place of a name that is nearly such a key, or another tool's for it."""
    letters = _letters(name)
    if name in _KEYS:
        return None
    if letters in _OF_RULES:
        return _OF_RULES[letters]
    if letters == "userinvocable":
        return None if name == "user-invocable" else "`user-invocable`"
    alike = [key for key in _BY_LETTERS if key[:2] == letters[:2] and len(letters) > len(key) * 0.7]
    found = nearest(letters, alike, 0.82) if alike else None
    return found and f"`{_BY_LETTERS[found]}`"

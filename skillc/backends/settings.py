"""One entry in a list of a person's settings file, put in so that it can be taken out again.

`how` says what else came with the entry. Records of ownership store it, so no value may change
its meaning:

- `item`: nothing; the list was there.
- `scalar`: the list, around the key's lone value.
- `2`: that many keys. One more than the dotted key has stands for the braces of an empty file.
- `1=null`: that many keys, in place of a null that was typed so.
- `comments`: the keys, and the braces of a file that had only comments.
"""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from skillc import lazy
from skillc.diagnostics import SkillcError
from skillc.edit import Bare, Document, Keys

ITEM, SCALAR, COMMENTS = "item", "scalar", "comments"
_MADE = lazy.pattern(r"([0-9]{1,2})(?:=(|~|null|Null|NULL))?")


def _keys(key: str) -> Keys:
    return tuple(key.split("."))


def value_at(text: str, path: str, key: str) -> Any:
    return Document(text, path).get(_keys(key))


@lru_cache(maxsize=8)  # one file is asked about for each folder
def listed(text: str, path: str, key: str) -> tuple[str, ...] | None:
    value = value_at(text, path, key)
    return None if value is None else tuple(map(str, value if isinstance(value, list) else [value]))


def with_value(text: str, path: str, key: str, value: str) -> str:
    """The value is in the file's own syntax."""
    return Document(text, path).set(_keys(key), Bare(value)).text


@lru_cache(maxsize=8)
def with_entry(
    text: str, path: str, key: str, entry: str, default: tuple[str, ...]
) -> tuple[str, str]:
    """The text with an entry in the list under a key, and how it was added."""
    if entry in (listed(text, path, key) or ()):
        return text, ITEM
    document, keys = Document(text, path), _keys(key)
    old = document.get(keys)
    try:
        if old is None:
            return document.set(keys, [*default, entry]).text, _how_made(document, keys)
        if not isinstance(old, dict):
            document = document.wrap_in_list(keys)
        return document.append(keys, entry).text, ITEM if isinstance(old, list) else SCALAR
    except SkillcError as refusal:
        advice = f"list `{entry}` under `{key}` yourself"
        raise SkillcError(replace(refusal.diagnostics[0], help=advice)) from None


def _how_made(document: Document, keys: Keys) -> str:
    if document.lacks_root():
        return str(len(keys) + 1) if is_blank(document.text) else COMMENTS
    found = keys
    while not document.has(found):
        found = found[:-1]
    made = len(keys) - len(found)
    if document.get(found) is None:
        return f"{made}={document.as_typed(found) or ''}"
    return str(made)


def without_entry(
    text: str, path: str, key: str, entry: str, default: tuple[str, ...], how: str
) -> str:
    """Undo `with_entry`, keeping whatever a person has added since."""
    document, keys = Document(text, path), _keys(key)
    items = document.get(keys)
    if not isinstance(items, list) or entry not in items:
        return text
    document = document.remove((*keys, items.index(entry)))
    if how == SCALAR and len(items) == 2:
        return document.set(keys, document.as_typed((*keys, 0))).text
    made = _MADE.fullmatch(str(len(keys)) if how == COMMENTS else how)
    if not made or document.get(keys) != list(default):
        return document.text
    count, null = int(made[1]), made[2]
    depth = max(len(keys) - count, 0)  # of the innermost key that was there before
    while len(keys) > depth + 1 and len(document.get(keys[:-1])) == 1:
        keys = keys[:-1]
    if len(keys) > depth:
        document = document.remove(keys)
    if null is not None and document.get(keys[:depth]) in ({}, list(default)):
        return document.set(keys[:depth], Bare(null)).text
    has_our_braces = how == COMMENTS or (count > len(_keys(key)) and is_blank(document.text))
    if has_our_braces and document.as_typed(()) == "{}":
        document = document.remove(())
    return document.text


def is_blank(text: str) -> bool:
    return "".join(text.removeprefix("\ufeff").split()) in ("", "{}")

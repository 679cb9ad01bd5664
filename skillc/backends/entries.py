"""Single entries of a person's settings, put in so that they can be taken out again.

An entry is known by a digest of its data, so a formatter's work is no edit.
"""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillc.edit import Document, Keys
from skillc.ir import Texts
from skillc.text import digest

FILE, BRACES = "file", "braces"  # what the first entry had to make
_TELLING_WORDS = 7
_TELLING_LENGTH = 8  # every hook has shorter words, such as `command`


class OwnedEntry(Struct, frozen=True, omit_defaults=True):
    """Records of ownership store it, so no field may change its meaning."""

    item: str
    keys: Texts
    digest: str
    source: str
    is_in_list: bool = False
    words: Texts = ()  # in a list: digests of its longest words, to know it by after an edit
    made: int = 0  # how many of the containers around it are skillc's, from the inside
    was_null: bool = False  # the outermost of those took the place of a null
    made_root: str = ""
    is_heading: bool = False  # such as `version`: it came first, so all that follows may need it

    def in_place_of(self, old: "OwnedEntry") -> "OwnedEntry":
        return replace(self, made=old.made, was_null=old.was_null, is_heading=old.is_heading)

    @property
    def containers(self) -> Texts:
        return self.keys if self.is_in_list else self.keys[:-1]

    @property
    def outermost_made(self) -> Texts:
        return self.containers[: len(self.containers) - self.made + 1] if self.made > 0 else ()

    @property
    def slot(self) -> tuple[Texts, str]:
        """What all versions of one entry have in common."""
        return self.keys, self.item if self.is_in_list else ""


def value_digest(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True, default=repr).encode())


def described(item: str, source: str, keys: Texts, value: Any, is_in_list: bool) -> OwnedEntry:
    words = tuple(_word_digests(value)[:_TELLING_WORDS]) if is_in_list else ()
    return OwnedEntry(item, keys, value_digest(value), source, is_in_list, words)


def _word_digests(value: Any) -> list[str]:
    words = sorted(set(_words(value)), key=lambda word: (-len(word), word))
    return [value_digest(word)[:4] for word in words if len(word) >= _TELLING_LENGTH]


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.split()
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _words(inner)


def _candidates(document: Document, entry: OwnedEntry) -> list[Keys]:
    """Where it may stand. Last first, since skillc adds to a list's end."""
    if not entry.is_in_list:
        return [entry.keys] if document.has(entry.keys) else []
    items = document.get(entry.keys)
    count = len(items) if isinstance(items, list) else 0
    return [(*entry.keys, number) for number in reversed(range(count))]


def position(document: Document, entry: OwnedEntry) -> Keys | None:
    """Where it stands, unchanged."""
    for at in _candidates(document, entry):
        if value_digest(document.get(at)) == entry.digest:
            return at
    return None


def _edited_position(document: Document, entry: OwnedEntry, known: set[str]) -> Keys | None:
    """An item of a list has no name. One that was written anew is a person's own."""
    likely: dict[Keys, int] = {}
    for at in _candidates(document, entry):
        if not entry.is_in_list:
            return at
        value = document.get(at)
        shared = set(_word_digests(value)).intersection(entry.words)
        if 2 * len(shared) > len(entry.words) and value_digest(value) not in known:
            likely[at] = len(shared)
    return max(likely, key=likely.__getitem__, default=None)


class Standing(Struct, frozen=True):
    """An entry on record, as the file has it now."""

    entry: OwnedEntry  # with the digest of what is there
    is_edited: bool = False


def standing(document: Document, recorded: list[OwnedEntry], wanted: set[str]) -> list[Standing]:
    """`wanted` are the digests that a build would write. To arrive at one of them is no edit."""
    found: dict[Keys, Standing] = {}
    missing = []
    for entry in recorded:
        if at := position(document, entry):
            found[at] = Standing(entry)
        else:
            missing.append(entry)
    known = {one.entry.digest for one in found.values()}
    slots = {one.entry.slot for one in found.values()}
    for entry in sorted(missing, key=lambda one: one.slot in slots):  # earlier versions last
        if (at := _edited_position(document, entry, known)) and at not in found:
            there = value_digest(document.get(at))
            found[at] = Standing(replace(entry, digest=there), there not in wanted)
            known.add(there)
    return sorted(found.values(), key=lambda one: not one.entry.is_heading)


def added(
    document: Document, entry: OwnedEntry, value: Any, beside: list[OwnedEntry]
) -> tuple[Document, OwnedEntry]:
    """A container that was made for one of the entries `beside` it goes with the last of them."""
    containers, depth = entry.containers, 0
    while depth < len(containers) and document.get(containers[: depth + 1]) is not None:
        depth += 1
    was_null = depth < len(containers) and document.has(containers[: depth + 1])
    for other in beside:
        made = other.outermost_made
        if made and len(made) <= depth and containers[: len(made)] == made:
            depth, was_null = len(made) - 1, other.was_null
    is_heading = not containers and not document.get(())
    entry = replace(entry, made=len(containers) - depth, was_null=was_null, is_heading=is_heading)
    if entry.is_in_list:
        return document.append(entry.keys, value), entry
    return document.set(entry.keys, value), entry


def removed(document: Document, entry: OwnedEntry) -> Document:
    """With the containers that skillc made, if nothing else is in them."""
    at = position(document, entry)
    if not at or (entry.is_heading and len(document.get(())) > 1):
        return document
    document, keys = document.remove(at), entry.containers
    while entry.outermost_made and len(keys) >= len(entry.outermost_made):
        if document.get(keys, {}) not in ({}, []):
            break
        if entry.was_null and keys == entry.outermost_made:
            return document.set(keys, None)
        document, keys = document.remove(keys), keys[:-1]
    return document


def without_root(document: Document, made_root: str) -> str | None:
    """The text, once an entry is gone. None if nothing is left of a file that skillc made."""
    if not made_root or document.get(()) != {}:
        return document.text
    if document.format == "json" and not document.lacks_root() and document.as_typed(()) == "{}":
        document = document.remove(())
    is_blank = "".join(document.text.removeprefix("\ufeff").split()) in ("", "{}")
    return None if made_root == FILE and is_blank else document.text

"""Single entries of a person's settings, put in so that they can be taken out again.

An entry is known by a digest of its data, so a formatter's work is no edit. A hook is an item of
a list, where it has no key, so after an edit it is known by the name in its command.
A subagent in a list is known by its slug.
"""

import json
import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillc.backends.settings import is_blank
from skillc.edit import Document, Keys
from skillc.ir import Texts
from skillc.text import digest

FILE, BRACES = "file", "braces"  # what the first entry had to make
_HOOK_NAME = re.compile(r"\bhook=([^\s'\"]+)")
_GROUP = "hooks"  # the handlers of one matcher. Tools add a person's to the group that is there.
_SAME_IF_EMPTY = ("args", "env", "headers")  # a tool may fill these in when it saves its settings


class OwnedEntry(Struct, frozen=True, omit_defaults=True):
    """Records of ownership store it, so no field may change its meaning."""

    item: str
    keys: Texts
    digest: str
    source: str
    is_in_list: bool = False
    hook: str = ""  # the name in its command
    made: int = 0  # how many of the containers around it are skillc's, from the inside
    was_null: bool = False  # the outermost of those took the place of a null
    made_root: str = ""  # `FILE` or `BRACES`, if that too goes with the last entry
    is_heading: bool = False  # such as `version`: it came first, so all that follows may need it
    slug: str = ""  # of a subagent in a list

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
    if isinstance(value, dict):
        value = {key: one for key, one in value.items() if one or key not in _SAME_IF_EMPTY}
    return digest(json.dumps(value, sort_keys=True, default=repr).encode())


def described(item: str, source: str, keys: Texts, value: Any, is_in_list: bool) -> OwnedEntry:
    hook = _hook_in(value) if is_in_list else ""
    slug = _slug_in(value) if is_in_list else ""
    return OwnedEntry(item, keys, value_digest(value), source, is_in_list, hook, slug=slug)


def _slug_in(value: Any) -> str:
    return str(value.get("slug", "")) if isinstance(value, dict) else ""


def _hook_in(value: Any) -> str:
    """The name of the hook of skillc's that it starts, if any."""
    from skillc.backends.equipment.hook_lines import RUNNER_FOLDER  # slow for a build of skills

    text = json.dumps(value, default=repr, ensure_ascii=False)
    found = _HOOK_NAME.search(text)
    return found[1] if found and RUNNER_FOLDER in text else ""


def _handlers(value: Any) -> list[Any]:
    handlers = value.get(_GROUP) if isinstance(value, dict) else None
    return handlers if isinstance(handlers, list) else []


def _own_part(value: Any, entry: OwnedEntry) -> Any:
    """Without the other handlers of its group."""
    if not entry.hook or not _handlers(value):
        return value
    return value | {_GROUP: [one for one in _handlers(value) if _hook_in(one) == entry.hook]}


def shares_group(document: Document, at: Keys, entry: OwnedEntry) -> bool:
    value = document.get(at)
    return bool(_own_part(value, entry) != value)


def _candidates(document: Document, entry: OwnedEntry) -> list[Keys]:
    """Where it may stand. Last first, since skillc adds to a list's end."""
    if not entry.is_in_list:
        return [entry.keys] if document.has(entry.keys) else []
    items = document.get(entry.keys)
    count = len(items) if isinstance(items, list) else 0
    name = entry.hook.partition("\\")[0]  # without it, an item needs no closer look
    return [(*entry.keys, n) for n in reversed(range(count)) if name in repr(items[n])]


def position(document: Document, entry: OwnedEntry) -> Keys | None:
    """Where it stands, unchanged."""
    for at in _candidates(document, entry):
        if value_digest(_own_part(document.get(at), entry)) == entry.digest:
            return at
    return None


def other_version(document: Document, entry: OwnedEntry, known: set[str]) -> OwnedEntry | None:
    """What stands in its place, with a digest that is not among the `known`."""
    for at in _candidates(document, entry):
        value = _own_part(document.get(at), entry)
        if _is_version(value, entry) and value_digest(value) not in known:
            return replace(entry, digest=value_digest(value))
    return None


def _is_version(value: Any, entry: OwnedEntry) -> bool:
    if entry.hook:
        return _hook_in(value) == entry.hook
    if entry.slug:
        return _slug_in(value) == entry.slug
    return not entry.is_in_list


class Standing(Struct, frozen=True):
    """An entry on record, as the file has it now."""

    entry: OwnedEntry  # with the digest of what is there
    is_edited: bool = False


def standing(document: Document, recorded: list[OwnedEntry], wanted: set[str]) -> list[Standing]:
    """`wanted` are the digests that a build would write. To arrive at one of them is no edit."""
    found: dict[tuple[Texts, str], Standing] = {}
    missing = []
    for entry in recorded:
        if position(document, entry):
            found[entry.keys, entry.digest] = Standing(entry)
        else:
            missing.append(entry)
    for entry in missing:
        known = {digest for keys, digest in found if keys == entry.keys}
        if there := other_version(document, entry, known):
            found[there.keys, there.digest] = Standing(there, there.digest not in wanted)
    return sorted(found.values(), key=lambda one: not one.entry.is_heading)


class Additions:
    """New entries. Those of one container go in together, since each edit parses the whole file."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._waiting: dict[Texts, list[tuple[str | None, Any]]] = {}  # by container

    def is_taken(self, entry: OwnedEntry) -> bool:
        if entry.is_in_list:
            return False
        waiting = self._waiting.get(entry.containers, ())
        return self._document.has(entry.keys) or any(key == entry.keys[-1] for key, _ in waiting)

    def add(self, entry: OwnedEntry, value: Any, beside: list[OwnedEntry]) -> OwnedEntry:
        entry, document = _with_made(self._document, entry, beside), self._document
        if entry.containers in self._waiting:
            key = None if entry.is_in_list else entry.keys[-1]
            self._waiting[entry.containers].append((key, value))
            return entry
        put = document.append if entry.is_in_list else document.set
        self._document = put(entry.keys, value)
        if entry.containers:  # at the top, other entries' containers come in between
            self._waiting[entry.containers] = []
        return entry

    def document(self) -> Document:
        for containers, new in self._waiting.items():
            self._document = self._document.extend(containers, new)
        self._waiting = {}
        return self._document


def _with_made(document: Document, entry: OwnedEntry, beside: list[OwnedEntry]) -> OwnedEntry:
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
    return replace(entry, made=len(containers) - depth, was_null=was_null, is_heading=is_heading)


def removed(document: Document, entry: OwnedEntry) -> Document:
    """With the containers that skillc made, if nothing else is in them."""
    at = position(document, entry)
    if not at or (entry.is_heading and len(document.get(())) > 1):
        return document
    if shares_group(document, at, entry):
        names = [_hook_in(one) for one in _handlers(document.get(at))]
        return document.remove((*at, _GROUP, names.index(entry.hook)))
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
    return None if made_root == FILE and is_blank(document.text) else document.text

"""`libraries` in the text of `skillc.yaml`."""

import re
from typing import Any

from skillc.config import Config, LibrarySource
from skillc.edit import Bare, Document
from skillc.filenames import CONFIG_FILE
from skillc.frontends.sources import parse_config
from skillc.fs.decoding import decode

_KEYS = ("libraries",)
_BARE = re.compile(r"(?:\.{0,2}/|[A-Za-z]+://|\w+@[\w.-]+:)[\w./@-]*\w")


def with_library(text: str, number: int, library: LibrarySource) -> str:
    """`number` is that of the entry to change, or one past the last."""
    document, libraries, entry = Document(text, CONFIG_FILE), _libraries(text), _entry(library)
    if number == len(libraries):
        return document.wrap_in_list(_KEYS).append(_KEYS, entry).text
    keys = (*_KEYS, number) if isinstance(document.get(_KEYS), list) else _KEYS
    old = _entry(libraries[number])
    for name in ("ref", "skills", "as"):
        if entry.get(name) == old.get(name):
            continue
        if not isinstance(document.get(keys), dict):  # it is only an address
            return document.set(keys, entry).text
        if name in entry:
            document = document.set((*keys, name), entry[name])
        else:
            document = document.remove((*keys, name))
    return document.text


def without_library(text: str, number: int, keep_key: bool) -> str:
    document = Document(text, CONFIG_FILE)
    if len(_libraries(text)) > 1:
        return document.remove((*_KEYS, number)).text
    return (document.set(_KEYS, []) if keep_key else document.remove(_KEYS)).text


def _libraries(text: str) -> tuple[LibrarySource, ...]:
    return parse_config(decode(text.encode(), CONFIG_FILE), CONFIG_FILE, Config())[0].libraries


def _entry(library: LibrarySource) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    for name in ("git", "ref", "path"):
        if text := getattr(library, name):
            entry[name] = Bare(text) if _BARE.fullmatch(text) else text
    if library.skills:
        entry["skills"] = library.skills
    if library.renames:
        entry["as"] = library.renames
    return entry

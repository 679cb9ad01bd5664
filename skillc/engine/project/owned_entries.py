"""The entries of settings files in the record of ownership."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from skillc.backends import entries
from skillc.backends.entries import OwnedEntry
from skillc.edit import Document
from skillc.engine.project.record import ENTRY, Line, Records, is_owned_entry
from skillc.fs.files import Files


def line_of(path: str, entry: OwnedEntry) -> Line:
    return ENTRY, path, msgspec.json.encode(entry).decode()


def entries_of(lines: Iterable[Line]) -> list[OwnedEntry]:
    found = []
    for line in filter(is_owned_entry, lines):
        with suppress(msgspec.DecodeError, RecursionError):
            entry = msgspec.json.decode(line[2], type=OwnedEntry)
            if entry.keys and 0 <= entry.made <= len(entry.containers):
                found.append(entry)
    return found


def recorded_entries(records: Records, files: Files, path: str) -> list[OwnedEntry]:
    """Those that count on this branch. Of two lines for one entry, the later one knows better."""
    own = entries_of([*records.local.find(path), *(x for x in records.pending if x[1] == path)])
    if not records.travels:
        return own
    if files.ignored([path]):  # it is one person's, so what came with the clone has no say
        return own
    shared = entries_of(records.shared.find(path))
    slots = {entry.slot for entry in (*shared, *entries_of(records.pending))}
    # What this checkout wrote on another branch may be a person's entry on this one.
    if any(entry.slot not in slots for entry in own) and files.repositories.tracks(path):
        own = [entry for entry in own if entry.slot in slots]
    return [*own, *shared]


def without_entries(text: str, path: str, recorded: list[OwnedEntry]) -> str | None:
    """Edited ones go too. None if skillc made the file, and nothing else is in it."""
    document, made_root = Document(text, path), ""
    for one in reversed(entries.standing(document, recorded, set())):
        document = entries.removed(document, one.entry)
        made_root = made_root or one.entry.made_root
    return entries.without_root(document, made_root)

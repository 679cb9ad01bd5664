"""The texts that this checkout has written, by digest.

A formatter changes a file's digest, and not its meaning. Once the source has changed as well, only
the text that was written can show which of the two happened. The store is part of the cache: it
only grows, may be deleted at any time, and believes an entry only if its digest is right.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from skillc.fs.digests import content_digest

_FILE = "cache/texts"
_LARGEST_STORE = 512 * 1024 * 1024
_APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
_NO_LINK = getattr(os, "O_NOFOLLOW", 0)


class TextStore:
    def __init__(self, state: str) -> None:
        self._path = os.path.join(state, _FILE)
        self._added: set[str] = set()

    def add(self, texts: Iterable[tuple[str, bytes]]) -> None:
        """Each with its digest. One write makes it safe for two processes to add at once."""
        parts = []
        for digest, data in texts:
            if digest not in self._added:
                self._added.add(digest)
                parts += [f"{digest} {len(data)}\n".encode(), data]
        if not parts:
            return
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        with open(os.open(self._path, _APPEND | _NO_LINK, 0o600), "ab", buffering=0) as file:
            if file.tell() > _LARGEST_STORE:
                file.truncate(0)
            file.write(b"".join(parts))

    def find(self, start: str) -> bytes | None:
        """The text whose digest starts so."""
        for digest, (position, size) in self._places.get(start[:8], {}).items():
            if digest.startswith(start):
                with open(self._path, "rb") as file:
                    file.seek(position)
                    if content_digest(data := file.read(size)) == digest:
                        return data
        return None

    @cached_property
    def _places(self) -> dict[str, dict[str, tuple[int, int]]]:
        places: dict[str, dict[str, tuple[int, int]]] = {}
        if not os.path.isfile(self._path):
            return places
        # A build that died may have left half an entry, and reading ends there.
        with suppress(ValueError, OSError), open(self._path, "rb") as file:
            while line := file.readline(100):
                digest, size = line.decode().split()
                places.setdefault(digest[:8], {})[digest] = file.tell(), abs(int(size))
                file.seek(abs(int(size)), os.SEEK_CUR)
        return places

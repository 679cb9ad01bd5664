"""What a run has read, so that the next knows what to look at."""

import os
from functools import cached_property

from msgspec import Struct, msgpack

from skillc.fs.stat_keys import DOUBT, RealPaths, probe, settled_key, status_behind
from skillc.text import digest

# A call of git, as its folder, arguments and variables, and the checksum of what it printed.
Search = tuple[str, tuple[str, ...], dict[str, str], int]


class ReadLog(Struct, dict=True):
    keys: dict[str, int] = {}  # of the files and folders that were read
    probes: dict[str, tuple[str, str]] = {}  # of the paths that were only looked for
    touched: list[str] = []  # all of those, in order. One piece of work depends on a slice of it.

    @cached_property
    def _real_paths(self) -> RealPaths:
        return RealPaths()

    @cached_property
    def searches(self) -> list[Search]:
        """Git's answer to one of these can change although no path that was read has."""
        return []

    @cached_property
    def destinations(self) -> dict[str, int | None]:
        """The keys of the paths that a plan looked at. None where there was nothing."""
        return {}

    def note(self, path: str, key: int) -> None:
        if self.keys.setdefault(path, key) != key:
            self.keys[path] = DOUBT
        self.touched.append(path)

    def probe(self, root: str, path: str) -> tuple[str, str]:
        """What is at a path on the disk."""
        if path not in self.probes:
            self.probes[path] = probe(root, path, self._real_paths.__getitem__)
        self.touched.append(path)
        return self.probes[path]

    def depend_on(self, root: str, path: str) -> None:
        """Note a file that another program reads on the build's behalf. It need not exist."""
        kind, real = self.probe(root, path)
        if kind == "file":
            full = os.path.join(root, real)
            self.note(real, self.keys.get(real) or settled_key(status_behind(full)))

    def forget(self, paths: set[str]) -> None:
        for path in paths:
            self.keys.pop(path, None)
            self.probes.pop(path, None)

    def fingerprint(self, paths: list[str]) -> str:
        """Equal in two runs only if none of these has changed."""
        seen = self.only(sorted(paths))
        is_in_doubt = DOUBT in seen.keys.values()
        return digest(os.urandom(8) if is_in_doubt else msgpack.encode(seen))

    def only(self, paths: list[str]) -> "ReadLog":
        keys = {path: self.keys[path] for path in paths if path in self.keys}
        return ReadLog(keys, {path: self.probes[path] for path in paths if path in self.probes})

    def absorb(self, other: "ReadLog") -> None:
        """Take in what a second process read. Where the two saw different things, doubt wins."""
        for path, key in other.keys.items():
            self.note(path, key)
        for path, found in other.probes.items():
            if self.probes.setdefault(path, found) != found:
                self.keys[path] = DOUBT

"""What the last build saw on disk, and so what has changed since.

Constraints:
- It is read before any heavy import: a build with nothing to do ends here.
- It is disposable. Anything wrong with the file means that there is none.
- A clone may ship a forged one. It is believed only if it is sealed with the change time of a
  file in this checkout, which nobody can choose, and only then is it unmarshalled.
"""

from __future__ import annotations

import marshal
import os
import stat
import sys
from binascii import crc32

from skillc import resources
from skillc.fs.stat_keys import RealPaths, key_of, probe, seal, status_at
from skillc.parallel import parallel_map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from skillc.fs.read_log import ReadLog
    from skillc.parallel import Hook

FORMAT = 1
BUILD_FILE = "cache/build"
_MANY_KEYS, _MANY_PROBES = 2500, 600  # to compare, for which a second process pays


def changed_paths(root: str, keys: dict[str, int], on_change: Hook | None = None) -> set[str]:
    folder = os.open(root, os.O_RDONLY) if os.stat in os.supports_dir_fd else None

    def changed(paths: list[str]) -> list[str]:
        found = []
        for path in paths:
            try:
                status = status_at(path if folder else os.path.join(root, path), dir_fd=folder)
                if key_of(status) != keys[path]:
                    found.append(path)
            except OSError:
                found.append(path)
        return found

    try:
        return set(parallel_map(changed, list(keys), _MANY_KEYS, on_result=on_change))
    finally:
        if folder is not None:
            os.close(folder)


def installed_keys() -> dict[str, int]:
    files = resources.installed_files()
    return {file.path: key_of(file.stat(follow_symlinks=False)) for file in files}


def _is_still_installed(root: str, keys: dict[str, int]) -> bool:
    # On Windows a folder's listing holds each file's times and size, and opening each is slow.
    return installed_keys() == keys if os.name == "nt" else not changed_paths(root, keys)


class Snapshot:
    def __init__(self, root: str, state: str, file: str = BUILD_FILE) -> None:
        self.root, self.state, self.path = root, state, os.path.join(state, file)
        self.installed: dict[str, int] = {}  # skillc's own code and data
        self.inputs: dict[str, int] = {}
        self.probes: dict[str, tuple[str, str]] = {}
        self.outputs: dict[str, int] = {}
        self.source_folders: list[str] = []
        self.request = ""  # the options of a build that ended well, whose report is kept
        self.report: dict[str, object] = {}
        self._cache = (0, 0, 0)  # where the engine's part lies, its size and its checksum

    def _header(self) -> bytes:
        return ascii(
            ("skillc-cache", FORMAT, seal(self.state), self.root, resources.PACKAGE, sys.version)
        ).encode()

    def _part(self, start: int, size: int) -> bytes:
        try:
            status = os.lstat(self.path)
            if not stat.S_ISREG(status.st_mode) or status.st_size < start + size:
                return b""
            with open(self.path, "rb", buffering=0) as file:
                file.seek(start)
                return file.read(size)
        except OSError:
            return b""

    def read(self) -> Snapshot:
        header = self._header()
        start = len(header) + 12
        top = self._part(0, start)
        if not seal(self.state) or not top.startswith(header):
            return self
        data = self._part(start, int.from_bytes(top[-12:-4]))
        if data and crc32(data).to_bytes(4) == top[-4:]:
            installed, cache, *rest = marshal.loads(data)
            if _is_still_installed(self.root, installed):
                self.installed, self._cache = installed, (start + len(data), cache[0], cache[1])
                self.inputs, self.probes, self.outputs = rest[:3]
                self.source_folders, self.request, self.report = rest[3:]
        return self

    @property
    def cache(self) -> bytes:
        """The engine's part, which a build with nothing to do never reads."""
        start, size, checksum = self._cache
        data = self._part(start, size) if size else b""
        return data if crc32(data) == checksum else b""

    def encoded(self, cache: bytes) -> list[bytes]:
        parts = (
            self.inputs,
            self.probes,
            self.outputs,
            self.source_folders,
            self.request,
            self.report,
        )
        # Later versions of marshal spend time on finding shared objects.
        data = marshal.dumps((self.installed, (len(cache), crc32(cache)), *parts), 2)
        return [self._header(), len(data).to_bytes(8), crc32(data).to_bytes(4), data, cache]

    def with_reads(self, log: ReadLog, file: str = BUILD_FILE) -> Snapshot:
        """A new one, of all that a run's work depends on."""
        new, touched = Snapshot(self.root, self.state, file), set(log.touched)
        new.inputs, new.probes = dict(log.keys), dict(log.probes)
        for known in (new.inputs, new.probes):
            for path in known.keys() - touched:
                del known[path]
        return new

    def changed_inputs(self) -> set[str]:
        return self._moved() | changed_paths(self.root, self.inputs)

    def changed(self, on_change: Hook | None = None) -> set[str]:
        return self._moved() | changed_paths(self.root, self.inputs | self.outputs, on_change)

    def changed_in_steps(self, size: int) -> Iterator[set[str]]:
        yield self._moved()
        keys = [*self.inputs.items(), *self.outputs.items()]
        for start in range(0, len(keys), size):
            yield changed_paths(self.root, dict(keys[start : start + size]))

    def _moved(self) -> set[str]:
        root, realpath = self.root, RealPaths().__getitem__

        def moved(paths: list[str]) -> list[str]:
            return [path for path in paths if probe(root, path, realpath) != self.probes[path]]

        return set(parallel_map(moved, list(self.probes), _MANY_PROBES))

"""Telling whether a path has changed, without reading it. This is imported before every build.

A stat key is compared for equality, never by "newer than". Zero is doubt, and equals nothing.
It is made from a status that `status_at`, `status_behind` or `status_of` gave, since on Windows
those of `os` lack the change time.
"""

from __future__ import annotations

import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

if sys.platform == "win32":
    from skillc.fs import windows_status

    status_at = windows_status.status_at
    status_behind = windows_status.status_behind
    status_of = windows_status.status_of
else:
    status_at, status_behind, status_of = os.lstat, os.stat, os.fstat

DOUBT = 0
SEAL_FILE = ".gitignore"
VARIABLE = "\0"  # starts a probe of the environment, as it starts no path
# A file system's clock moves in steps, and a second change within one step leaves no trace.
TICK_NS = 16_000_000 if os.name == "nt" else 10_000_000
_COARSE_TICK_NS = 2_000_000_000
_DEEPEST_SHARED = 50  # folders, each of which takes a level of recursion
# On Windows any name that exists may be a junction, a short name, or in another case.
_may_lead_elsewhere = os.path.lexists if os.name == "nt" else os.path.islink


def key_of(status: os.stat_result) -> int:
    """The change time is in it, so a new mode shows, and an edit that keeps size and mtime."""
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def settled_key(status: os.stat_result, tick: int = TICK_NS) -> int:
    """The key of a file, or doubt if it could still change without changing that."""
    changed = status.st_ctime_ns
    if changed % 10_000_000 == 0:
        if not changed:  # the file system keeps no change time
            return DOUBT
        tick = _COARSE_TICK_NS
    return key_of(status) if not tick or changed + tick <= time.time_ns() else DOUBT


def outlast_tick(path: str) -> None:
    """Wait until the clock has moved on from a file, so that a later edit gets another key."""
    written, deadline = os.stat(path).st_mtime_ns, time.monotonic_ns() + TICK_NS
    while time.monotonic_ns() < deadline:
        os.utime(path)
        if os.stat(path).st_mtime_ns != written:
            return
        time.sleep(0.0005)


def seal(state: str) -> str:
    """Marks what this very checkout wrote. A clone cannot choose the change time of a file.

    On Windows it is the creation time, which a clone cannot choose either. Backups and virus
    scanners move the change time there, and would break the seal.
    """
    try:
        status = os.lstat(os.path.join(state, SEAL_FILE))
    except OSError:
        return ""
    return f"{status.st_ino:x}-{status.st_ctime_ns:x}"


class RealPaths(dict[str, str]):
    """`realpath` for many paths, which looks at each folder on their way only once."""

    def __missing__(self, path: str) -> str:
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or path.count("/") + path.count("\\") > _DEEPEST_SHARED:
            return os.path.realpath(path)
        real = os.path.join(self[folder], name)
        self[path] = os.path.realpath(real) if _may_lead_elsewhere(real) else real
        return self[path]


def probe(
    root: str, path: str, realpath: Callable[[str], str] = os.path.realpath
) -> tuple[str, str]:
    """What a path leads to, and where that really is: relative if it is in the project."""
    if path.startswith(VARIABLE):
        return "variable", os.environ.get(path[1:], "")
    real = realpath(os.path.join(root, path))
    try:
        mode = os.stat(real).st_mode
        kind = "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "other"
    except OSError:
        kind = ""
    inside = os.path.join(root, "").replace("/", os.sep)
    if not os.path.isabs(path) and (real + os.sep).startswith(inside):
        real = real[len(inside) :]
    return kind, real.replace(os.sep, "/")

"""Windows does not replace or remove a file that is read-only, or that some program has open."""

import os
import stat
import time
from contextlib import suppress

# Seconds. A virus scanner or an indexer opens each new file for a moment.
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)


def replace(staged: str, path: str) -> None:
    was_read_only = _make_writable(path)
    try:
        for pause in _PAUSES:
            with suppress(PermissionError):
                return os.replace(staged, path)
            time.sleep(pause)
        os.replace(staged, path)
    except OSError:
        if was_read_only:
            os.chmod(path, stat.S_IREAD)
        raise


def make_removable(path: str) -> None:
    """A file, or all in a folder. Git's objects, for one, are read-only."""
    with suppress(FileNotFoundError):
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0):
            for name in os.listdir(path):
                make_removable(os.path.join(path, name))
        _make_writable(path)


def _make_writable(path: str) -> bool:
    """Whether it was read-only."""
    with suppress(FileNotFoundError):
        mode = os.lstat(path).st_mode
        if not mode & stat.S_IWRITE and not stat.S_ISLNK(mode):
            os.chmod(path, stat.S_IWRITE)
            return True
    return False

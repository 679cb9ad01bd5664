"""A run's temporary folder. If the run is killed, the next one logs it and clears it away."""

import os
import sys
from binascii import crc32
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import iglob
from tempfile import TemporaryDirectory

from msgspec import DecodeError, json

from skillc.running.audit import AuditEntry, AuditLog

_UNFINISHED = "unfinished.json"


@contextmanager
def scratch_folder(root: str, log: AuditLog) -> Iterator[str]:
    prefix = f"skillc-run-{crc32(os.fsencode(root)):08x}-"
    with TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as own, _locked(own):
        temporary = os.path.dirname(own)
        # The note is written under the lock, so a folder that has one is not just being made.
        for note in iglob(f"{prefix}*/{_UNFINISHED}", root_dir=temporary):
            with suppress(OSError, DecodeError):
                _take_over(os.path.join(temporary, os.path.dirname(note)), own, log)
        yield os.path.realpath(own)


def note_unfinished(scratch: str, entries: list[AuditEntry]) -> None:
    """Save the audit entries that the next run must log if this one is killed."""
    path = os.path.join(scratch, _UNFINISHED)
    with suppress(OSError):  # a full disk must not hide how the run really ends
        with open(f"{path}.new", "wb") as file:
            file.write(json.encode(entries[::-1]))
        os.replace(f"{path}.new", path)


def _take_over(folder: str, own: str, log: AuditLog) -> None:
    if os.path.islink(folder) or os.stat(folder).st_uid != os.stat(own).st_uid:
        return
    with _locked(folder) as is_abandoned:
        if is_abandoned:
            os.rename(folder, moved := os.path.join(own, os.path.basename(folder)))
            with open(os.path.join(moved, _UNFINISHED), "rb") as file:
                for entry in json.decode(file.read(), type=list[AuditEntry]):
                    log.append(entry)


@contextmanager
def _locked(folder: str) -> Iterator[bool]:
    """Gives whether it got the lock. The system frees that however its holder ends."""
    if sys.platform == "win32":
        yield False
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        is_held = False
        try:
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_held = True
            yield is_held
        finally:
            os.close(descriptor)

"""One build at a time in a project. The system frees the lock however its holder ends.

This is taken before every build, where `filelock` would cost more than the rest of a no-op.
"""

from __future__ import annotations

import os
import sys

from skillc.filenames import STATE_FOLDER, UNDO_FOLDER

if sys.platform == "win32":
    import errno
    import msvcrt
    import time

    _PAUSE = 0.05  # seconds between tries

    def _acquire(folder: str) -> int:
        from binascii import crc32

        name = f"skillc-{crc32(os.fsencode(os.path.normcase(folder))):08x}.lock"
        place = os.environ.get("TEMP") or os.path.expanduser("~")
        descriptor = os.open(os.path.join(place, name), os.O_RDWR | os.O_CREAT)
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except OSError as problem:
                if problem.errno in (errno.EBADF, errno.EINVAL):  # any other means that it is taken
                    raise
                time.sleep(_PAUSE)
            else:
                return descriptor

else:
    import fcntl

    def _acquire(folder: str) -> int:
        # The folder itself is locked, so that a build that fails creates nothing.
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor


class Lock:
    """Not re-entrant. Whoever takes it first takes back what a holder that died left half done."""

    def __init__(self, root: str, user_state: str | None = None, may_write: bool = True) -> None:
        """With `user_state`, the lock is on the user's folders, which all projects share."""
        self._root, self._user_state, self._may_write = root, user_state, may_write

    def settle(self) -> None:
        """For work without the lock: wait for a transaction that is under way, or recover."""
        if self._has_transaction():
            with self:
                pass

    def _has_transaction(self) -> bool:
        state = self._user_state or os.path.join(self._root, STATE_FOLDER)
        sign = UNDO_FOLDER if self._may_write else f"{UNDO_FOLDER}/journal"
        return os.path.lexists(os.path.join(state, sign))

    def __enter__(self) -> None:
        self._descriptor = _acquire(os.path.expanduser("~") if self._user_state else self._root)
        try:
            if self._has_transaction():
                self._recover()
        except BaseException:
            self.__exit__()
            raise

    def _recover(self) -> None:
        from skillc.diagnostics import SkillcError, error
        from skillc.fs.state import State
        from skillc.fs.undo import recover

        if not self._may_write:
            message = "an earlier command was cut off while it changed files"
            command = "build --user" if self._user_state else "build"
            advice = f"run `skillc {command}`, which takes that back"
            raise SkillcError(error("half-done", message, None, advice))
        recover(State(self._root, self._user_state))

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

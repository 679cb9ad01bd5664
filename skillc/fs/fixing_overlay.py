"""An overlay that can also set a file's executable bit, and change the case of its name."""

import os
import stat

from msgspec.structs import replace

from skillc.fs.files import Files, Hashed
from skillc.fs.overlay import Overlay
from skillc.fs.transaction import Change, replacement


class FixingOverlay(Overlay):
    """Each file that it changes is backed up."""

    def __init__(self, base: Files) -> None:
        super().__init__(base)
        self._executable: list[str] = []
        self._old_paths: dict[str, str] = {}

    def make_executable(self, path: str) -> None:
        self._executable.append(path)

    def change_case(self, path: str, new_path: str) -> None:
        """A removal and a write, since a rename is refused where both names are one file."""
        data = self.read_bytes(path)
        self.written.pop(path, None)
        self.remove(path)
        self.write(new_path, data)
        self._old_paths[new_path] = path

    def old_path(self, path: str) -> str:
        return self._old_paths.get(path, path)

    def hash(self, path: str) -> Hashed:
        found = super().hash(path)
        return found._replace(executable=True) if path in self._executable else found

    def changes(self) -> list[Change]:
        changes = super().changes()
        for change in changes:
            if change.path in self._old_paths:
                change.expected, change.mode = None, self._mode(self.old_path(change.path))
        for path in self._executable:
            mode = self._mode(path)
            for_readers = (mode & 0o444) >> 2
            changes.append(
                replace(replacement(self.root, path, b""), action="chmod", mode=mode | for_readers)
            )
        return [replace(change, backup=change.expected is not None) for change in changes]

    def _mode(self, path: str) -> int:
        return stat.S_IMODE(os.stat(self.full(path)).st_mode)

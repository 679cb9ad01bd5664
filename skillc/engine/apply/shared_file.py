"""A person's file, of which skillc keeps only a block or some keys."""

import stat

from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.apply.plan import Planning
from skillc.fs.lookup import through_link
from skillc.fs.stat_keys import key_of
from skillc.fs.transaction import Change


class SharedFile:
    def __init__(self, planning: Planning, path: str, is_wanted: bool) -> None:
        """Raises if skillc has something for it, and something else is in its way."""
        self.plan, self.path = planning.plan, path
        self.private = 0  # the permission bits that it loses to the texts in it
        self._is_changed = False
        found = planning.lookup.look(path)
        self.status = found.status if found.kind == "file" else None
        self.data = planning.files.read_bytes(path) if self.status else b""
        if is_wanted and found.kind == "link":
            raise through_link(found, planning.files.root)
        if is_wanted and found.kind not in ("file", "missing"):
            message = f"{found.path} is in the way of the file {path}"
            raise SkillcError(error("foreign-file", message, Span(found.path), "move it away"))

    def change(self, new: bytes | None, reason: str, backup: bool = False) -> Change:
        """With None, it is removed."""
        change = Change("remove" if new is None else "write", self.path, new or b"")
        change.reason, change.backup, change.private = reason, backup, self.private
        if self.status:
            change.expected, change.mode = key_of(self.status), stat.S_IMODE(self.status.st_mode)
        if new is None:
            self.plan.dropped.append(self.path)
        self.plan.changes.append(change)
        self._is_changed = True
        return change

    def keep_private(self) -> None:
        if not self._is_changed and self.status and self.status.st_mode & self.private:
            self.change(self.data, "its mode differs")
            self.plan.cosmetic.add(self.path)

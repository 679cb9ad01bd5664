"""Whole files: whether skillc may write, replace or remove each. Every doubt keeps the file."""

import os
import stat
from collections.abc import Callable

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error, warning
from skillc.engine.boundaries import RecordedPaths, through_link
from skillc.engine.cache import Output
from skillc.engine.changes import Change, Plan
from skillc.engine.digests import CHUNK, loosely
from skillc.engine.disk import Disk, Found
from skillc.engine.files import settled_key
from skillc.engine.gather import LIBRARIES
from skillc.engine.record import Line, Records, whole_files
from skillc.engine.snapshot import key_of, probe

KEEP_A_COPY = "`--force` keeps a copy in .skillc/backups/ first"


def has_merge_conflict(data: bytes) -> bool:
    rest = b"\n" + data
    for marker in (b"\n<<<<<<< ", b"\n=======", b"\n>>>>>>> "):
        _, found, rest = rest.partition(marker)
    return bool(found)


def _has_content(there: str, output: Output) -> bool:
    return there == output.digest or (not output.asset and loosely(there) == loosely(output.digest))


def _has_mode(status: os.stat_result, output: Output) -> bool:
    return os.name == "nt" or bool(status.st_mode & stat.S_IXUSR) == output.executable


def already_right(disk: Disk, outputs: list[Output]) -> list[tuple[str, int]]:
    """The paths and keys of those that need no change."""
    right = []
    for output in outputs:
        found = disk.look(output.path)
        status = found.status if found.kind == "file" else None
        if status and _has_mode(status, output) and _has_content(disk.digest(found), output):
            right.append((output.path, settled_key(status)))
    return right


class Ownership:
    def __init__(
        self, disk: Disk, records: Records, recorded: RecordedPaths, plan: Plan, force: bool
    ) -> None:
        self.disk, self.records, self.recorded, self.plan = disk, records, recorded, plan
        self.force = force
        self.places: set[str] = set()  # a link at or above one is never moved aside
        # By digest and path: which of the user's other projects installed it.
        self.others: dict[tuple[str, str], str] = {}

    def changes_for(
        self, output: Output, source: str, content: Callable[[], bytes] | None
    ) -> list[Change]:
        path, found = output.path, self.disk.look(output.path)
        if found.kind == "missing":
            reason = "it was missing" if path in self.records.by_path else "it is new"
            return [Change("write", path, reason, output, content)]
        if found.kind != "file" or not found.status:
            aside = self._set_aside(found, path)
            return [aside, Change("write", path, "it is new", output, content)]
        there, key = self.disk.digest(found), key_of(found.status)
        if _has_content(there, output):
            if not _has_mode(found.status, output):
                return [Change("chmod", path, "its mode differs", output, content, key)]
            self.plan.keys[path] = settled_key(found.status)
            return []
        backup = self._needs_backup(found, there, source, loosely(output.digest))
        return [Change("write", path, "its content differs", output, content, key, backup=backup)]

    def _set_aside(self, found: Found, path: str) -> Change:
        root = self.disk.files.root
        is_above = any(paths.is_within(place, found.path) for place in self.places)
        if found.kind == "link" and (is_above or self._leaves_project(found)):
            raise through_link(found, root)
        if not self.force:
            raise self._in_the_way(found.path, "" if found.path == path else f" of {path}")
        return Change("remove", found.path, "it is in the way", backup=True)

    def _in_the_way(self, path: str, of: str = "") -> SkillcError:
        message = f"{path} is in the way{of}, and skillc did not write it"
        advice = f"`skillc import` makes a source of it; {KEEP_A_COPY}"
        return SkillcError(error("foreign-file", message, Span(path), advice))

    def _needs_backup(self, found: Found, there: str, source: str, planned: str = "") -> bool:
        """Raises where the file is a person's work, unless that is to be overridden."""
        path = found.path
        lines = self.records.by_path.get(path, [])
        known = {planned, *(line[0] for line in lines)}
        owner = self.others.get((loosely(there), path))
        if loosely(there) in known and not owner:
            return False
        if self.force:
            return True
        if owner:
            message = f"{path} was installed by another project, {owner}"
            advice = f"rename the skill; {KEEP_A_COPY}"
            raise SkillcError(error("foreign-file", message, Span(path), advice))
        if not whole_files(lines):
            raise self._in_the_way(path)
        is_small = bool(found.status and found.status.st_size < 16 * CHUNK)
        if self.records.was_merged(path) or (is_small and has_merge_conflict(self.disk.read(path))):
            message = f"{path} came out of a merge, so it is built again; a copy is kept"
            self.plan.diagnostics.append(warning("merged-output", message, Span(path)))
            return True
        message = f"{path} was edited by hand, but is generated from {source}"
        advice = f"make the edit there, or with `skillc import {path}`; {KEEP_A_COPY}"
        if paths.is_within(source, LIBRARIES):
            advice = f"change it in its library, or in a local skill of that name; {KEEP_A_COPY}"
        if not planned:
            message, advice = f"{message}, which no longer gives it", f"move it away; {KEEP_A_COPY}"
        raise SkillcError(error("edited-output", message, Span(path), advice))

    def plan_removal(self, path: str, lines: list[Line]) -> None:
        if self.records.travels:
            self.recorded.check(path)
        found = self.disk.look(path)
        if found.kind == "link" and found.path != path and self._leaves_project(found):
            raise through_link(found, self.disk.files.root)
        if found.kind not in ("file", "missing"):
            return
        if not self._may_remove(path, lines):
            message = f"{path} is on record as skillc's, but is in no tool's folder, so it stays"
            if found.status:
                self.plan.diagnostics.append(warning("unknown-place", message, Span(path)))
            return
        if found.status:
            there = self.disk.digest(found)
            is_edited = loosely(there) not in [line[0] for line in lines]
            if (loosely(there), path) in self.others or (
                is_edited and self.records.was_given_up(path)
            ):
                return
            backup, key = self._needs_backup(found, there, lines[0][2]), key_of(found.status)
            reason = "nothing gives it any more"
            self.plan.changes.append(Change("remove", path, reason, before=key, backup=backup))
        self.plan.dropped.append(path)

    def _may_remove(self, path: str, lines: list[Line]) -> bool:
        if self.records.vouched.isdisjoint(lines):
            return self.recorded.is_output(path)
        return not (self.records.travels and self.recorded.is_nested(path))

    def _leaves_project(self, link: Found) -> bool:
        return self.records.travels and paths.is_outside(probe(self.disk.files.root, link.path)[1])

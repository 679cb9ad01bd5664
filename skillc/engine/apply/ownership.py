"""Whole files: whether skillc may write, replace or remove each. Every doubt keeps the file."""

import os
import stat
from collections.abc import Callable

from skillc import limits, paths
from skillc.diagnostics import SkillcError, Span, error, warning
from skillc.engine.apply.boundaries import RecordedPaths, through_link
from skillc.engine.apply.history import History
from skillc.engine.apply.plan import Change, Plan
from skillc.engine.cache.memo import Output
from skillc.engine.cache.snapshot import key_of, probe
from skillc.engine.project.record import Line, Records, whole_files
from skillc.engine.request import Request
from skillc.engine.root import LIBRARIES
from skillc.formatting import Likeness, likeness, may_be_formatted
from skillc.fs.digests import loosely
from skillc.fs.disk import settled_key
from skillc.fs.lookup import Found, Lookup
from skillc.fs.merge_markers import has_merge_conflict
from skillc.fs.repository import EXECUTABLE_MODE, Repository

KEEP_A_COPY = "`--force` keeps a copy in .skillc/backups/ first"
Content = Callable[[], bytes] | None  # None: the output is a copy of its asset


def _has_content(there: str, output: Output) -> bool:
    return there == output.digest or (not output.asset and loosely(there) == loosely(output.digest))


def _has_executable_bit(status: os.stat_result, output: Output) -> bool:
    return os.name == "nt" or bool(status.st_mode & stat.S_IXUSR) == output.executable


def _has_mode(status: os.stat_result, output: Output) -> bool:
    return _has_executable_bit(status, output) and not status.st_mode & output.private


def _is_small(found: Found) -> bool:
    return bool(found.status and found.status.st_size <= limits.SOURCE_BYTES)


def already_right(lookup: Lookup, outputs: list[Output]) -> list[tuple[str, int]]:
    """The paths and keys of those that need no change."""
    right = []
    for output in outputs:
        found = lookup.look(output.path)
        status = found.status if found.kind == "file" else None
        if status and _has_mode(status, output) and _has_content(lookup.digest(found), output):
            right.append((output.path, settled_key(status)))
    return right


class Ownership:
    def __init__(
        self,
        lookup: Lookup,
        records: Records,
        recorded: RecordedPaths,
        history: History,
        plan: Plan,
        request: Request,
    ) -> None:
        self.lookup, self.records, self.recorded = lookup, records, recorded
        self.history, self.plan, self.request = history, plan, request
        self.places: set[str] = set()  # a link at or above one is never moved aside
        # By digest and path: which of the user's other projects installed it.
        self.others: dict[tuple[str, str], str] = {}

    def _repository(self) -> Repository | None:
        return self.lookup.files.repositories.around("") if self.records.travels else None

    def changes_for(self, output: Output, source: str, content: Content) -> list[Change]:
        path, found = output.path, self.lookup.look(output.path)
        if found.kind == "missing":
            reason = "it was missing" if path in self.records.by_path else "it is new"
            return [Change("write", path, reason, output, content)]
        if found.kind != "file" or not found.status:
            return [self._set_aside(found), Change("write", path, "it is new", output, content)]
        there = self.lookup.digest(found)
        if _has_content(there, output) or self._is_converted(there, output):
            return self._mode_changes(found.status, output)
        recorded = [line[0] for line in self.records.by_path.get(path, ())]
        is_as_written = loosely(there) in (*recorded, loosely(output.digest))
        near: Likeness = "different"
        if self.request.check or not is_as_written:
            near = self._likeness(found, output, content)
        is_source_unchanged = loosely(output.digest) in recorded
        if not is_as_written and (near == "same" or (near == "similar" and is_source_unchanged)):
            self.plan.accepted.append((output.digest, self._planned(output, content)))
            return self._mode_changes(found.status, output)
        change = Change("write", path, "its content differs", output, content, key_of(found.status))
        change.backup = self._needs_backup(found, there, source, loosely(output.digest))
        change.is_cosmetic = near != "different"
        return [change]

    def _is_converted(self, there: str, output: Output) -> bool:
        """Git checked it out with CRLF, and will store it with LF again."""
        repository = self._repository() if loosely(there) == output.digest else None
        return bool(repository and output.path in repository.converted_to_crlf)

    def _planned(self, output: Output, content: Content) -> bytes:
        if content:
            return content()
        return self.lookup.files.read_if_under(limits.SOURCE_BYTES, output.asset)

    def _likeness(self, found: Found, output: Output, content: Content) -> Likeness:
        if not may_be_formatted(found.path) or not _is_small(found):
            return "different"
        return likeness(self.lookup.read(found.path), self._planned(output, content), found.path)

    def _mode_changes(self, status: os.stat_result, output: Output) -> list[Change]:
        """For a file whose content is right."""
        path, has_bit = output.path, _has_executable_bit(status, output)
        repository = self._repository()
        if repository and not repository.has_modes and (mode := repository.mode(path)):
            has_bit = True  # no change on the disk would reach git
            if (mode == EXECUTABLE_MODE) != output.executable:
                self._tell_mode_in_git(output)
        if has_bit and not status.st_mode & output.private:
            self.plan.keys[path] = settled_key(status)
            return []
        change = Change("chmod", path, "its mode differs", output, before=key_of(status))
        change.is_cosmetic = has_bit or bool(repository and not repository.has_modes)
        return [change]

    def _tell_mode_in_git(self, output: Output) -> None:
        message = f"{output.path} has another executable bit in git than its source has"
        advice = f"run `git update-index --chmod={'+' if output.executable else '-'}x` on it"
        self.plan.diagnostics.append(warning("mode-in-git", message, Span(output.path), advice))

    def _set_aside(self, found: Found) -> Change:
        root = self.lookup.files.root
        is_above = any(paths.is_within(place, found.path) for place in self.places)
        if found.kind == "link" and (is_above or self._leaves_project(found)):
            raise through_link(found, root)
        if not self.request.force:
            raise self._in_the_way(found.path)
        return Change("remove", found.path, "it is in the way", backup=True)

    def _in_the_way(self, path: str) -> SkillcError:
        message = f"{path} is in the way, and skillc did not write it"
        advice = f"`skillc import` makes a source of it; {KEEP_A_COPY}"
        return SkillcError(error("foreign-file", message, Span(path), advice))

    def _needs_backup(self, found: Found, there: str, source: str, planned: str = "") -> bool:
        """Raises where the file is a person's work, unless that is to be overridden."""
        path = found.path
        lines = self.records.by_path.get(path, [])
        recorded = [line[0] for line in lines]
        owner = self.others.get((loosely(there), path))
        if loosely(there) in (planned, *recorded) and not owner:
            return False
        if self.request.force:
            return True
        if owner:
            message = f"{path} was installed by another project, {owner}"
            advice = f"rename the skill; {KEEP_A_COPY}"
            raise SkillcError(error("foreign-file", message, Span(path), advice))
        if not whole_files(lines):
            raise self._in_the_way(path)
        data = self.lookup.read(path) if _is_small(found) else b""
        if data and (near := self.history.likeness(data, path, recorded)) != "different":
            return near == "similar"
        if has_merge_conflict(data) or self._is_merged_by_git(path):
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

    def _is_merged_by_git(self, path: str) -> bool:
        if not self.records.was_merged(path):
            return False
        repository = self._repository()
        return not repository or not repository.is_modified(path, self.lookup.read(path))

    def plan_removal(self, path: str, lines: list[Line]) -> None:
        if self.records.travels:
            self.recorded.check(path)
        found = self.lookup.look(path)
        if found.kind == "link" and found.path != path and self._leaves_project(found):
            raise through_link(found, self.lookup.files.root)
        if found.kind not in ("file", "missing"):
            return
        if not self._may_remove(path, lines):
            message = f"{path} is on record as skillc's, but is in no tool's folder, so it stays"
            if found.status:
                self.plan.diagnostics.append(warning("unknown-place", message, Span(path)))
            return
        if found.status:
            there = self.lookup.digest(found)
            if (loosely(there), path) in self.others or self._is_a_persons(found, there, lines):
                return
            backup, key = self._needs_backup(found, there, lines[0][2]), key_of(found.status)
            reason = "nothing gives it any more"
            self.plan.changes.append(Change("remove", path, reason, before=key, backup=backup))
        self.plan.dropped.append(path)

    def _is_a_persons(self, found: Found, there: str, lines: list[Line]) -> bool:
        """A claim that was made on another branch, or before a stash or a reset, has lapsed."""
        path, repository = found.path, self._repository()
        is_tracked = bool(repository and repository.tracks(path))
        if self.records.was_given_up(path):
            if is_tracked:
                return True
            recorded = [line[0] for line in lines]
            if loosely(there) in recorded:
                return False
            data = self.lookup.read(path) if _is_small(found) else b""
            return self.history.likeness(data, path, recorded) == "different"
        if not repository or not is_tracked:
            return False
        if repository.tracks(self.records.shared_path) and self.records.is_shared(path):
            return False
        # Git does not move these lines with the branch, so the source must vouch for it.
        return not any(self._was_a_source(line[2], repository) for line in lines)

    def _was_a_source(self, source: str, repository: Repository) -> bool:
        if paths.is_outside(source) or paths.is_within(source, LIBRARIES):
            return True
        is_there = self.lookup.files.probe(source).kind or repository.tracks(source)
        return bool(is_there or repository.last_commit(source))

    def _may_remove(self, path: str, lines: list[Line]) -> bool:
        if self.records.vouched.isdisjoint(lines):
            return self.recorded.is_output(path)
        return not (self.records.travels and self.recorded.is_nested(path))

    def _leaves_project(self, link: Found) -> bool:
        return self.records.travels and paths.is_outside(
            probe(self.lookup.files.root, link.path)[1]
        )

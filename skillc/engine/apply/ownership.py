"""Whole files: whether skillc may write, replace or remove each. Every doubt keeps the file."""

import os
import stat
from collections.abc import Callable
from functools import partial

from skillc import limits, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.engine.apply.plan import Planning
from skillc.engine.compile.outputs import ALL_SKILLS, File, ItemFiles
from skillc.engine.project.handover import is_instructions_file
from skillc.engine.project.record import Line, whole_files
from skillc.filenames import LIBRARIES
from skillc.formatting import Likeness, likeness, may_be_formatted
from skillc.fs.digests import loosely
from skillc.fs.lookup import Found, Lookup, through_link
from skillc.fs.merge_markers import has_merge_conflict
from skillc.fs.repository import EXECUTABLE_MODE, Repository
from skillc.fs.stat_keys import DOUBT, key_of, probe, settled_key
from skillc.fs.transaction import Change, Copy, replacement
from skillc.ir import SKILL_FILE

KEEP_A_COPY = "`--force` keeps a copy in .skillc/backups/ first"


def _has_content(there: str, output: File) -> bool:
    return there == output.digest or (not output.asset and loosely(there) == loosely(output.digest))


def _has_executable_bit(status: os.stat_result, output: File) -> bool:
    return os.name == "nt" or bool(status.st_mode & stat.S_IXUSR) == output.executable


def _has_mode(status: os.stat_result, output: File) -> bool:
    return _has_executable_bit(status, output) and not status.st_mode & output.private


def already_right(lookup: Lookup, outputs: list[File]) -> list[tuple[str, int]]:
    """The paths and keys of those that need no change."""
    right = []
    for output in outputs:
        found = lookup.look(output.path)
        status = found.status if found.kind == "file" else None
        if status and _has_mode(status, output) and _has_content(lookup.digest(found), output):
            right.append((output.path, settled_key(status)))
    return right


def _last_copy_removed(path: str, source: str) -> Diagnostic:
    message = f"{path} was a copy of {source}, which is gone, so it is moved to .skillc/backups/"
    advice = "if it is to be the source now, put it back and list it in `sources`"
    return warning("removed-copy", message, Span(path), advice)


class Ownership:
    def __init__(self, planning: Planning) -> None:
        self.files, self.records, self.request = planning.files, planning.records, planning.request
        self.lookup, self.recorded = planning.lookup, planning.recorded
        self.history, self.plan = planning.history, planning.plan
        self.places: set[str] = set()  # a link at or above one is never moved aside
        # By digest and path: which of the user's other projects installed it.
        self.others: dict[tuple[str, str], str] = {}

    def _repository(self) -> Repository | None:
        return self.files.repositories.around("") if self.records.travels else None

    def changes_for(self, output: File, item: ItemFiles) -> list[Change]:
        path, found = output.path, self.lookup.look(output.path)
        if found.kind == "missing":
            reason = "it was missing" if self.records.lines_for(path) else "it is new"
            return [self._write(output, item, reason)]
        if found.kind != "file" or not found.status:
            return [self._set_aside(found), self._write(output, item, "it is new")]
        there, planned = self.lookup.digest(found), loosely(output.digest)
        if _has_content(there, output) or self._is_converted(there, output):
            return self._mode_changes(found.status, output)
        recorded = [line[0] for line in self.records.lines_for(path)]
        is_as_written = loosely(there) in (*recorded, planned)
        near: Likeness = "different"
        if (self.request.check or not is_as_written) and may_be_formatted(path):
            near = self._likeness_to_planned(output, item)
        if not is_as_written and (near == "same" or (near == "similar" and planned in recorded)):
            self.plan.accepted.append((output.digest, self._planned(output, item) or b""))
            return self._mode_changes(found.status, output)
        change = self._write(output, item, "its content differs")
        change.expected = key_of(found.status)
        change.backup = self._needs_backup(path, there, output.asset or item.source, planned)
        if near != "different":
            self.plan.cosmetic.add(path)
        return [change]

    def _write(self, output: File, item: ItemFiles, reason: str) -> Change:
        self.plan.digests[output.path] = output.digest
        self.plan.intended.append((loosely(output.digest), output.path, item.source))
        content: Copy | Callable[[], bytes]
        if output.asset:
            key = self.files.log.keys.get(output.asset, DOUBT)
            content = Copy(self.files.full(output.asset), output.digest, key)
        else:
            content = partial(item.text_of, output)
        executable, private = output.executable, output.private
        return Change(
            "write", output.path, content, executable=executable, private=private, reason=reason
        )

    def _is_converted(self, there: str, output: File) -> bool:
        """Git checked it out with CRLF, and will store it with LF again."""
        repository = self._repository() if loosely(there) == output.digest else None
        return bool(repository and output.path in repository.converted_to_crlf)

    def _planned(self, output: File, item: ItemFiles) -> bytes | None:
        """None for a large asset."""
        if output.asset:
            return self.files.read(output.asset, limits.SOURCE_BYTES)
        return item.text_of(output)

    def _read_if_small(self, path: str) -> bytes | None:
        is_small = os.path.getsize(self.lookup.full(path)) <= limits.SOURCE_BYTES
        return self.lookup.read(path) if is_small else None

    def _likeness_to_planned(self, output: File, item: ItemFiles) -> Likeness:
        there, planned = self._read_if_small(output.path), self._planned(output, item)
        if there is None or planned is None:
            return "different"
        return likeness(there, planned, output.path)

    def _mode_changes(self, status: os.stat_result, output: File) -> list[Change]:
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
        if has_bit or (repository and not repository.has_modes):
            self.plan.cosmetic.add(path)
        bits = stat.S_IMODE(status.st_mode)
        if output.executable:
            bits |= (bits & 0o444) >> 2  # whoever may read it may run it
        else:
            bits &= ~0o111
        change = Change("chmod", path, expected=key_of(status), reason="its mode differs")
        change.executable, change.mode, change.private = output.executable, bits, output.private
        self.plan.digests[path] = output.digest
        return [change]

    def _tell_mode_in_git(self, output: File) -> None:
        message = f"{output.path} has another executable bit in git than its source has"
        advice = f"run `git update-index --chmod={'+' if output.executable else '-'}x` on it"
        self.plan.diagnostics.append(warning("mode-in-git", message, Span(output.path), advice))

    def _set_aside(self, found: Found) -> Change:
        root = self.files.root
        is_above = any(paths.is_within(place, found.path) for place in self.places)
        if found.kind == "link" and (is_above or self._leaves_project(found)):
            raise through_link(found, root)
        if not self.request.force:
            raise self._in_the_way(found.path)
        change = replacement(root, found.path, None)
        change.backup = change.is_recursive = True
        change.reason = "it is in the way"
        return change

    def _in_the_way(self, path: str) -> SkillcError:
        message = f"{path} is in the way, and skillc did not write it"
        advice = f"`skillc import` makes a source of it; {KEEP_A_COPY}"
        return SkillcError(error("foreign-file", message, Span(path), advice))

    def _needs_backup(self, path: str, there: str, source: str, planned: str = "") -> bool:
        """Raises where the file is a person's work, unless that is to be overridden."""
        lines = self.records.lines_for(path)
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
        data = self._read_if_small(path) or b""
        if data and (near := self.history.likeness(data, path, recorded)) != "different":
            return near == "similar"
        if has_merge_conflict(data) or self._is_merged_by_git(path):
            message = f"{path} came out of a merge, so it is built again; a copy is kept"
            self.plan.diagnostics.append(warning("merged-output", message, Span(path)))
            return True
        message = f"{path} was edited by hand, but is generated from {source}"
        advice = f"make the edit there, or with `skillc import {path}`; {KEEP_A_COPY}"
        if paths.is_within(source, LIBRARIES):
            advice = f"to keep it as a patch of a skill, run `skillc import {path}`; {KEEP_A_COPY}"
        if source == ALL_SKILLS:
            advice = f"an index takes no edits: change the skills' descriptions; {KEEP_A_COPY}"
        if not planned:
            message = f"{message}, which no longer gives it"
            advice = f"move it away, and back after a build if it is yours now; {KEEP_A_COPY}"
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
            raise through_link(found, self.files.root)
        if found.kind not in ("file", "missing"):
            return
        if not self._may_remove(path, lines):
            message = f"{path} is on record as skillc's, but is in no tool's folder, so it stays"
            if found.status:
                self.plan.diagnostics.append(warning("unknown-place", message, Span(path)))
            return
        if found.status:
            there = self.lookup.digest(found)
            if (loosely(there), path) in self.others or self._is_a_persons(path, there, lines):
                return
            change = Change("remove", path, expected=key_of(found.status))
            change.backup = self._needs_backup(path, there, lines[0][2])
            if self._is_last_copy(path, lines[0][2]):
                change.backup = True
                self.plan.diagnostics.append(_last_copy_removed(path, lines[0][2]))
            change.reason = "nothing gives it any more"
            self.plan.changes.append(change)
        self.plan.dropped.append(path)

    def _is_last_copy(self, path: str, source: str) -> bool:
        """`mv CLAUDE.md AGENTS.md` onto the copy looks just like `rm CLAUDE.md`."""
        if not self.records.travels or not is_instructions_file(self.recorded.project, path):
            return False
        if paths.base(source) == SKILL_FILE or self.files.probe(source).kind:
            return False
        text = (self._read_if_small(path) or b"").strip()
        is_pointer = b"\n" not in text and os.fsencode(paths.base(source)) in text
        return not is_pointer

    def _is_a_persons(self, path: str, there: str, lines: list[Line]) -> bool:
        """A claim that was made on another branch, or before a stash or a reset, has lapsed."""
        repository = self._repository()
        is_tracked = bool(repository and repository.tracks(path))
        if self.records.was_given_up(path):
            if is_tracked:
                return True
            recorded = [line[0] for line in lines]
            if loosely(there) in recorded:
                return False
            data = self._read_if_small(path)
            return data is None or self.history.likeness(data, path, recorded) == "different"
        if not repository or not is_tracked:
            return False
        if repository.tracks(self.records.shared_path) and self.records.is_shared(path):
            return False
        # Git does not move these lines with the branch, so the source must vouch for it.
        return not any(self._was_a_source(line[2], repository) for line in lines)

    def _was_a_source(self, source: str, repository: Repository) -> bool:
        if paths.is_outside(source) or paths.is_within(source, LIBRARIES):
            return True
        is_there = self.files.probe(source).kind or repository.tracks(source)
        return bool(is_there or repository.last_commit(source))

    def _may_remove(self, path: str, lines: list[Line]) -> bool:
        if self.records.vouched.isdisjoint(lines):
            return self.recorded.is_output(path)
        return not (self.records.travels and self.recorded.is_nested(path))

    def _leaves_project(self, link: Found) -> bool:
        return self.records.travels and paths.is_outside(probe(self.files.root, link.path)[1])

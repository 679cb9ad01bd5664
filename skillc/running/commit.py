"""Moving a run's changes into the project: all of them, or none.

Nothing is touched until every new and old file lies in `.skillc/undo/` with a journal. If the
process dies after that, the next run finds the journal and puts the old files back.
"""

import marshal
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from skillc import limits, paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.cache.snapshot import seal
from skillc.engine.root import STATE_FOLDER
from skillc.fs.lock import Lock
from skillc.fs.state import move_into_place, remove_tree
from skillc.running import tree
from skillc.running.stage import StagingArea
from skillc.running.tree import FOLDER, FOLDER_KEY, MISSING, Tree

_UNDO, _JOURNAL, _FORMAT = "undo", "journal", 1
_MODE = "mode "


class RunChange(NamedTuple):
    """Its two states are as `tree.describe` gives them, or else two modes of a folder."""

    path: str
    before: str
    after: str
    source: str

    @property
    def is_of_mode(self) -> bool:
        return self.after.startswith(_MODE)

    @property
    def action(self) -> str:
        return "remove" if not self.after else "change" if self.before else "add"


def changes_of(stage: StagingArea) -> list[RunChange]:
    """In the order to make them: what goes, deepest first; then what comes, parents first."""
    found = []
    for path, source in sorted(stage.merged().items()):
        change = RunChange(
            path,
            stage.project.describe(path),
            tree.describe(source) if source else MISSING,
            source or "",
        )
        if source and change.before == change.after == FOLDER and path in stage.folder_modes:
            before, after = stage.folder_modes[path], tree.mode_of(source)
            change = RunChange(path, f"{_MODE}{before:o}", f"{_MODE}{after:o}", source)
        if change.before != change.after:
            found.append(change)
    gone = [change for change in reversed(found) if not change.after]
    return gone + [change for change in found if change.after]


def worth_naming(changes: list[RunChange]) -> list[RunChange]:
    """A folder goes without saying, unless it is empty."""
    parents = {paths.parent(change.path) for change in changes}
    return sorted(c for c in changes if c.path not in parents or {c.before, c.after} - {FOLDER, ""})


def check_conflicts(stage: StagingArea, changes: list[RunChange]) -> None:
    project, changed = stage.project, {change.path for change in changes}
    conflicts = []
    for path, before, after, _ in changes:
        parent = paths.parent(path)
        is_adrift = after and parent not in changed and not project.reaches(path)
        inside = os.listdir(project.full(path)) if before == FOLDER else ()
        has_new_files = any(f"{path}/{name}" not in changed for name in inside)
        has_new_mode = before.startswith(_MODE) and _state(project, path, before) != before
        is_other = project.key(path) != stage.baseline.get(path)
        if is_other or is_adrift or has_new_files or has_new_mode:
            span = Span(paths.readable(path))
            message = f"{span.path} changed during the run, which changes it too"
            conflicts.append(error("changed-meanwhile", message, span, "run it again"))
    if conflicts:
        raise SkillcError(*conflicts[:20])


def _state(project: Tree, path: str, like: str) -> str:
    """What is at a path now, in the terms of another state."""
    state = project.describe(path)
    if state == FOLDER and like.startswith(_MODE):
        return f"{_MODE}{tree.mode_of(project.full(path)):o}"
    return state


def as_diff(project: Tree, changes: list[RunChange]) -> str:
    lines = (line for change in worth_naming(changes) for line in _lines(project, change))
    return paths.readable("".join(lines))


def _lines(project: Tree, change: RunChange) -> Iterator[str]:
    from skillc.fs.diff import file_diff

    path, before, after, source = change
    old, new = before.split(" ", 2), after.split(" ", 2)
    if change.is_of_mode:
        yield f"mode of {path}: {old[1]} -> {new[1]}\n"
        return
    was_file, is_file = old[0] == "file", new[0] == "file"
    if before and not was_file:
        yield f"remove {path}: {before}\n"
    if after and not is_file:
        yield f"add {path}: {after}\n"
    if was_file and is_file and old[1] != new[1]:
        yield f"mode of {path}: {old[1]} -> {new[1]}\n"
    if (was_file or is_file) and old[::2] != new[::2]:
        texts = _content(project.full(path), was_file), _content(source, is_file)
        lines = list(file_diff(path, *texts, not was_file, not is_file))
        yield from lines or [f"{change.action} {path}: empty file\n"]


def _content(full: str, is_file: bool) -> bytes | None:
    if not is_file:
        return b""
    with open(full, "rb") as file:
        data = file.read(limits.SOURCE_BYTES + 1)
    return data if len(data) <= limits.SOURCE_BYTES else None


class Transaction:
    def __init__(self, root: str) -> None:
        self.project = Tree(root)
        self._state = os.path.join(root, STATE_FOLDER)
        self._folder = os.path.join(self._state, _UNDO)
        self._journal = os.path.join(self._folder, _JOURNAL)

    def recover(self) -> None:
        """Undo what a run that was killed left half done."""
        if os.path.lexists(self._folder):
            with Lock(self.project.top):
                self._undo()

    def commit(self, stage: StagingArea, changes: list[RunChange]) -> None:
        with Lock(self.project.top):
            self._undo()
            try:
                check_conflicts(stage, changes)
                self._prepare(changes)
                check_conflicts(stage, changes)  # copying took a while
                os.replace(f"{self._journal}.new", self._journal)
                for number, change in enumerate(changes):
                    self._put(change.path, change.after, f"{self._folder}/{number}.new")
                os.unlink(self._journal)
            finally:
                self._undo()

    def _header(self) -> bytes:
        """A clone can ship a journal, but cannot know the seal."""
        return f"skillc-undo {_FORMAT} {seal(self._state)}\n".encode()

    def _prepare(self, changes: list[RunChange]) -> None:
        os.mkdir(self._folder)
        for number, (path, before, after, source) in enumerate(changes):
            if before != MISSING:
                tree.copy(self.project.full(path), f"{self._folder}/{number}.old")
            if after != MISSING:
                tree.copy(source, f"{self._folder}/{number}.new")
        with open(f"{self._journal}.new", "wb") as file:
            file.write(self._header() + marshal.dumps([change[:3] for change in changes]))

    def _put(self, path: str, state: str, content: str) -> None:
        full, present = self.project.full(path), self.project.key(path)
        if state.startswith(_MODE):
            tree.set_mode(full, int(state.removeprefix(_MODE), 8))
            return
        if present == FOLDER_KEY:
            os.rmdir(full)
        elif present is not None and state in (MISSING, FOLDER):
            os.unlink(full)
        if state == FOLDER:
            tree.copy(content, full)
        elif state != MISSING:
            move_into_place(content, full)

    def _undo(self) -> None:
        """Only what still is as the run left it goes back: anything else is the user's."""
        for number, (path, before, after) in reversed(list(enumerate(self._recorded()))):
            present, old = _state(self.project, path, after), f"{self._folder}/{number}.old"
            is_between = present == MISSING and FOLDER in (before, after) and before
            if (present == after or is_between) and self.project.reaches(path):
                with suppress(FileNotFoundError):
                    if not (present == FOLDER and os.listdir(self.project.full(path))):
                        self._put(path, before, old)
        with suppress(FileNotFoundError):
            os.unlink(self._journal)
        remove_tree(self._folder)

    def _recorded(self) -> list[tuple[str, str, str]]:
        with suppress(FileNotFoundError, NotADirectoryError):
            if stat.S_ISREG(os.lstat(self._journal).st_mode):
                with open(self._journal, "rb") as file:
                    if file.readline() == self._header():
                        return list(marshal.load(file))
        return []

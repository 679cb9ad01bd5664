"""Moving a run's changes into the project: all of them, or none."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.fs.lock import Lock
from skillc.fs.state import State
from skillc.fs.transaction import Change, Prepared, Transaction, replacement
from skillc.running import tree
from skillc.running.stage import StagingArea
from skillc.running.tree import FOLDER, MISSING, Tree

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
        return tree.action_between(self.before, self.after)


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
    named = []
    for change in sorted(changes):
        if change.path not in parents or not tree.are_only_folders(change.before, change.after):
            named.append(change)
    return named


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
    from skillc.fs.diff import file_diff, small_file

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
    if (was_file or is_file) and old[::2] != new[::2]:  # the kinds or the digests differ
        texts = (
            small_file(project.full(path)) if was_file else b"",
            small_file(source) if is_file else b"",
        )
        lines = list(file_diff(path, *texts, not was_file, not is_file))
        yield from lines or [f"{change.action} {path}: empty file\n"]


def commit(stage: StagingArea, changes: list[RunChange]) -> None:
    root = stage.project.top
    with Lock(root), State(root) as state:
        check_conflicts(stage, changes)
        steps = [step for change in changes for step in _steps(change, state)]
        check_conflicts(stage, changes)  # copying took a while
        Transaction(state).commit(steps)


def _steps(change: RunChange, state: State) -> Iterator[Change]:
    path, before, after, source = change
    if change.is_of_mode:
        yield Change("chmod", path, mode=int(after.removeprefix(_MODE), 8))
        return
    removal = replacement(state.root, path, None)
    is_removed = before and (not after or FOLDER in (before, after))
    if is_removed:
        yield removal
    if after:
        copy = state.scratch()
        tree.copy(source, copy)
        yield Change("write", path, Prepared(copy), None if is_removed else removal.expected)

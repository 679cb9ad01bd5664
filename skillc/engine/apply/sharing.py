"""What a plan means for the files that git shares."""

import os

from skillc import paths
from skillc.diagnostics import Span, warning
from skillc.engine.apply.plan import Plan
from skillc.engine.project.record import Records, parsed
from skillc.fs.files import Files
from skillc.fs.repository import IGNORE_FILE
from skillc.fs.transaction import Change


def keep_needed_ignore_files(plan: Plan, files: Files, records: Records) -> None:
    """A skill's own `.gitignore` stays for as long as it hides a file that is not skillc's."""
    removals = [change for change in plan.changes if change.action == "remove"]
    leaving = {change.path for change in removals}
    for change in removals:
        repository = files.repositories.of(change.path) if _is_ignore_file(change.path) else None
        if not repository:
            continue
        staying = [
            path for path in _files_in(files, paths.parent(change.path)) if path not in leaving
        ]
        rules = files.repositories.ignored(staying)
        hidden = [path for path in rules if rules[path].startswith(f"{change.path}:")]
        if hidden:
            plan.changes.remove(change)
            plan.lines += records.lines_for(change.path)
            message = f"{change.path} stays, because it keeps {hidden[0]} out of git"
            advice = "move or remove that file, and the next build removes this one"
            plan.diagnostics.append(warning("still-ignoring", message, Span(change.path), advice))


def _is_ignore_file(path: str) -> bool:
    return paths.base(path) == IGNORE_FILE


def _files_in(files: Files, folder: str) -> list[str]:
    found = []
    for top, _, names in os.walk(files.full(folder)):
        inner = folder + top.removeprefix(files.full(folder)).replace(os.sep, "/")
        found += [f"{inner}/{name}" for name in names]
    return found


def drift(plan: Plan, files: Files, records: Records) -> list[Change]:
    """The changes that `--check` fails for.

    Where some outputs are committed and others ignored, a new clone rightly lacks the latter.
    """
    changes = [change for change in plan.changes if change.path not in plan.cosmetic]
    if not changes or records.local.text or not records.travels:
        return changes
    changes = [change for change in changes if change.path not in plan.unshared]
    written = [line[1] for line in parsed(plan.record())]
    ignored = files.repositories.ignored([*written, *(change.path for change in changes)])
    if ignored.keys() >= set(written):
        return changes
    return [change for change in changes if change.path not in ignored]

"""What a build takes from the last one and leaves for the next, besides the memo's results."""

import os
from contextlib import suppress
from functools import partial
from typing import Any

from skillc import parallel, paths
from skillc.diagnostics import has_errors
from skillc.engine import catalog
from skillc.engine.apply.ownership import already_right
from skillc.engine.build import state_of
from skillc.engine.cache.last_check import CHECK_FILE, as_report
from skillc.engine.cache.memo import Memo, Task
from skillc.engine.cache.snapshot import Snapshot, installed_keys
from skillc.engine.compile import Compilation
from skillc.engine.compile.catalogs import catalog_of, runnables_of
from skillc.engine.compile.rendering import BUILT
from skillc.engine.compile.shared_files import INDEXES
from skillc.engine.outcome import Outcome
from skillc.engine.project import Records
from skillc.engine.project.record import CLAIMS, JOURNAL, LOCAL_RECORD, SHARED_RECORDS
from skillc.engine.request import nothing_done
from skillc.engine.scan.scanner import UNITS
from skillc.filenames import PERSONAL_FILE
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.lookup import Lookup
from skillc.fs.read_log import ReadLog
from skillc.fs.stat_keys import key_of, outlast_tick, probe, status_at
from skillc.fs.state import State

# These tell of something that this build did, which the next will not do again.
_TOLD_ONCE = ("merged-output", "removed-copy", "unknown-place")
_REASONS = {
    "settings": "the locale, the risk limit or the project's templates changed",
    "site": "the places that it goes to changed",
    "variables": "a variable changed",
    "context": "its relations or links changed",
}


def known_right(before: Snapshot, compilation: Compilation) -> dict[str, int]:
    """The stat keys of the outputs that the plan need not look at."""
    keys = _unchanged_outputs(before, compilation)
    if compilation.request.dry_run:  # as in `check`, which must say all that a cold one would
        repository = compilation.files.repositories.around("")
        if repository and not repository.has_modes:
            return {}  # their modes are in git's index, which no stat key shows
        keys = _not_behind_links(keys, compilation.files)
    # In a fresh clone every output must be read, and a second process can take a share.
    if compilation.records.shared.text and not compilation.request.targets and not keys:
        due = [file for item in compilation.outputs.files for file in item.files]
        if len(due) >= parallel.MANY_FILES and parallel.is_available():
            look = partial(already_right, Lookup(before.root))
            keys |= parallel.parallel_map(look, due, parallel.MANY_FILES)
    return keys


def _unchanged_outputs(before: Snapshot, compilation: Compilation) -> dict[str, int]:
    """Those that are as they were, both on the disk and as they are compiled."""
    memo = compilation.memo
    if not before.outputs:
        return {}
    if PERSONAL_FILE in memo.changed and not compilation.request.personal:
        return {}  # the last build may have written what the memo does not know
    stale = [*memo.changed, *memo.computed.get(INDEXES.name, ())]
    for item in (*compilation.instructions.files, *compilation.equipment.files):
        stale += [file.path for file in item.files]
    for name in memo.computed.get(BUILT.name, ()):
        last, built = memo.last(BUILT, name), memo.saved.decoded[BUILT.name][name]
        stale += [file.path for file in set(built.outputs).difference(last.outputs if last else ())]
    keys = dict(before.outputs)
    for path in stale:
        keys.pop(path, None)
    return keys


def _not_behind_links(keys: dict[str, int], files: Files) -> dict[str, int]:
    """A file keeps its stat key when its folder is moved, and a link is left in its place."""
    lookup, reached = Lookup(files.root, files.log.destinations), {}
    for path, key in keys.items():
        if paths.is_absolute(path) or lookup.folder(paths.parent(path)).kind == "folder":
            reached[path] = key
    return reached


def why_rebuilt(memo: Memo) -> dict[str, str]:
    """For `--explain`: a reason for each skill that was rendered."""
    changed_by_source = {}
    for name in memo.computed.get(UNITS.name, ()) if memo.changed else ():
        inputs = memo.saved.slots[UNITS.name][name].inputs
        changed = [path for path in inputs if path in memo.changed]
        files = [path for path in changed if path not in map(paths.parent, changed[:20])]
        for source in memo.saved.decoded[UNITS.name][name].sources:
            changed_by_source[source.origin.path] = ", ".join(files[:3])
    reasons = {}
    for name in memo.computed.get(BUILT.name, ()):
        last, built = memo.last(BUILT, name), memo.saved.decoded[BUILT.name][name]
        if last is None:
            reasons[name] = "it is new" if memo.earlier.slots else "there is no cache"
        elif last.inputs.source != built.inputs.source:
            reasons[name] = f"{changed_by_source.get(built.source) or built.source} changed"
        else:
            for part, reason in _REASONS.items():
                if getattr(last.inputs, part) != getattr(built.inputs, part):
                    reasons.setdefault(name, reason)
    return reasons


def save(before: Snapshot, outcome: Outcome, report: dict[str, Any]) -> Snapshot:
    """After a build that was applied."""
    compilation, committed = outcome.compilation, outcome.committed
    assert compilation and committed
    after = before.with_reads(compilation.files.log)
    after.installed = before.installed or installed_keys()
    after.source_folders = compilation.scan.source_folders
    after.outputs = outcome.plan.keys | committed.keys
    pending = [os.path.join(before.state, name) for name in (CLAIMS, JOURNAL)]
    record_files = [os.path.join(before.state, LOCAL_RECORD), *pending]
    if compilation.records.travels:
        record_files += SHARED_RECORDS
    for path in record_files:
        if os.path.lexists(full := compilation.files.full(path)):
            after.outputs[path] = key_of(status_at(full))
    _allow_for_own_writes(after, outcome, compilation.memo)
    after.probes |= {path: probe(before.root, path) for path in pending}  # either may appear
    if report["ok"]:
        lasting = [one for one in report["diagnostics"] if one["code"] not in _TOLD_ONCE]
        after.request = compilation.request.key
        after.report = report | nothing_done() | {"diagnostics": lasting}
    root, memo = compilation.scopes[0], compilation.memo
    memo.put(catalog.CATALOGS, Task("", ""), catalog_of(root), [])
    memo.put(catalog.RUNNABLES, Task("", ""), runnables_of(root), [])
    with state_of(compilation.records) as state:
        _write(after, memo, state)
    outlast_tick(after.path)
    return after


def save_check(before: Snapshot, outcome: Outcome, answer: dict[str, Any]) -> None:
    """As after a build, an answer with errors is not kept: one may come from a passing fault."""
    compilation, log = outcome.compilation, outcome.files.log
    if not compilation or has_errors(outcome.diagnostics):
        return
    if not isinstance(outcome.files, Disk):
        return  # patches were applied in memory, so its results are not of the files on the disk
    _note_records(log, outcome.records)
    after = before.with_reads(log, CHECK_FILE)
    after.installed = before.installed or installed_keys()
    after.outputs = outcome.plan.keys
    if not outcome.files.repositories.diagnostics:  # no path would show that git works again
        after.request = outcome.request.key
        after.report = as_report(answer, log.searches)
    for path, key in log.destinations.items():
        if key is None:
            after.probes.setdefault(path, ("", path))
        elif path not in after.outputs:
            after.inputs.setdefault(path, key)
    is_root_as_read = after.inputs.get(".") == key_of(status_at(after.root))
    with suppress(OSError), state_of(outcome.records) as state:  # the project may be read-only
        if is_root_as_read:  # making `.skillc/` has changed it
            after.inputs["."] = key_of(status_at(after.root))
        _write(after, compilation.memo, state)


def _note_records(log: ReadLog, records: Records) -> None:
    for name in (LOCAL_RECORD, CLAIMS, JOURNAL):
        log.depend_on(records.root, os.path.join(records.state, name))
    for path in SHARED_RECORDS:
        log.depend_on(records.root, path)


def _write(snapshot: Snapshot, memo: Memo, state: State) -> None:
    state.replace(snapshot.path, *snapshot.encoded(memo.saved.encode()), private=0o077)


def _allow_for_new_names(after: Snapshot, listed: dict[str, set[str]], made: set[str]) -> None:
    """One folder may hold both sources in place and outputs."""
    for folder in after.inputs.keys() & listed.keys() & made:
        full = os.path.join(after.root, folder)
        with suppress(OSError):
            key = key_of(status_at(full))
            differing = listed[folder].symmetric_difference(os.listdir(full))
            if all(f"{folder}/{name}" in made for name in differing):
                after.inputs[folder] = key


def _allow_for_own_writes(after: Snapshot, outcome: Outcome, memo: Memo) -> None:
    """Placement looks at the very files and folders that the build goes on to make or remove."""
    changed = {change.path for change in outcome.plan.changes}
    shared = changed - outcome.plan.digests.keys()
    made = paths.folders_above([*SHARED_RECORDS, *changed]) | changed
    if originals := outcome.compilation and outcome.compilation.scan.originals:
        _allow_for_new_names(after, originals.files.listed, made)
        shared = changed
    found = {path: probe(after.root, path) for path in after.probes.keys() & made}
    moved = {path for path in found if found[path] != after.probes[path]}
    if touched := moved | (shared & after.inputs.keys()):
        # What a skill links to or includes must still be noticed, by the next build.
        units = memo.saved.slots.get(UNITS.name, {}).values()
        touched.difference_update(*(unit.inputs for unit in units))
    for path in touched:
        after.inputs.pop(path, None)  # if it is still there, it is an output now
        if path in moved:
            after.probes[path] = found[path]

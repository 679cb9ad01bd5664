"""The snapshot that a build leaves for the next."""

import os

from skillc import paths, resources
from skillc.engine.apply.plan import Plan
from skillc.engine.cache import snapshot
from skillc.engine.cache.snapshot import Snapshot
from skillc.engine.compile.compilation import Compilation
from skillc.engine.project.record import CLAIMS, JOURNAL, LOCAL_RECORD, SHARED_RECORDS
from skillc.fs.disk import settled_key


def after_build(
    before: Snapshot, compilation: Compilation, plan: Plan, written: dict[str, int]
) -> Snapshot:
    files, after = compilation.files, compilation.files.seen(before.state)
    after.installed = before.installed or {
        path: snapshot.key_of(os.lstat(path)) for path in resources.installed_files()
    }
    after.outputs = plan.keys | written
    records = [os.path.join(before.state, name) for name in (LOCAL_RECORD, CLAIMS)]
    if compilation.records.travels:
        records.append(compilation.records.shared_path)
    for path in records:
        if os.path.lexists(files.full(path)):
            after.outputs[path] = settled_key(os.lstat(files.full(path)), 0)
    _allow_for_own_writes(after, plan, compilation)
    for path in (os.path.join(before.state, name) for name in (JOURNAL, CLAIMS)):
        after.probes[path] = snapshot.probe(before.root, path)
    return after


def _allow_for_own_writes(after: Snapshot, plan: Plan, compilation: Compilation) -> None:
    """Placement looks at the very files and folders that the build goes on to make or remove."""
    shared = {change.path for change in plan.changes if change.output is None}
    made = (
        paths.folders_above([*SHARED_RECORDS, *[change.path for change in plan.changes]]) | shared
    )
    found = {path: snapshot.probe(after.root, path) for path in after.probes.keys() & made}
    moved = {path for path in found if found[path] != after.probes[path]}
    if touched := moved | (shared & after.inputs.keys()):
        # What a skill links to or includes must still be noticed, by the next build.
        touched.difference_update(*(unit.inputs for unit in compilation.scanner.units.values()))
    for path in touched:
        after.inputs.pop(path, None)  # if it is still there, it is an output now
        if path in moved:
            after.probes[path] = found[path]

"""The engine's public face: one project, compiled or built again as it changes.

A build with nothing to do ends here, so everything heavy is imported where it is needed.
"""

from __future__ import annotations

import gc
import os

from skillc.engine.cache.snapshot import Snapshot
from skillc.engine.request import BuildResult, Request
from skillc.filenames import STATE_FOLDER
from skillc.fs.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    from skillc.diagnostics import Diagnostic
    from skillc.engine.apply import History, Plan
    from skillc.engine.apply.personal import Blend
    from skillc.engine.cache.memo import Memo, Saved, Table
    from skillc.engine.catalog import Catalog, Runnables
    from skillc.engine.compile import Compilation
    from skillc.engine.outcome import Outcome
    from skillc.engine.preview import Preview
    from skillc.engine.project import Line, Records
    from skillc.fs.files import Files
    from skillc.fs.overlay import Overlay

    Answer = dict[str, Any]
    T = TypeVar("T")
    Left = TypeVar("Left", Catalog, Runnables)


class Workspace:
    def __init__(
        self, root: str, request: Request | None = None, assumed: Files | None = None
    ) -> None:
        """`assumed` files stand in for the disk's, as with a `skillc.yaml` that is not there."""
        root = os.path.realpath(root)
        self.root, self.request, self._assumed = root, request or Request(), assumed
        self.state = os.path.join(root, STATE_FOLDER)
        if self.request.user:
            from skillc.engine.project import user

            self.state = user.state_folder(root)
        self.compilation: Compilation | None = None  # the latest
        self.seen = Snapshot(root, self.state)  # all that the latest attempt read or wrote
        self._last: Snapshot | None = None  # the same, for the latest attempt that ended well
        self._saved: Saved | None = None  # those results, once they are decoded
        self._changed: set[str] = set()  # the paths that are known to differ from `_last`

    def build(self, changed: set[str] | None = None) -> BuildResult:
        """With `changed`, no other path is compared with the last build."""
        return BuildResult(self.root, self._locked(lambda: self._build(changed)))

    def clean(self) -> BuildResult:
        from skillc.engine.build import clean
        from skillc.fs.disk import Disk

        outcome = self._locked(lambda: clean(Disk(self.root), self.request, self.records()))
        return BuildResult(self.root, outcome.report())

    def lint(self) -> list[Diagnostic]:
        """All that a build and the lints find."""
        from skillc.engine.lint import with_lints

        preview = self.preview()
        return with_lints(preview.compilation, preview.diagnostics)

    def check(self, describe: Callable[[list[Diagnostic]], Answer]) -> Answer:
        """`describe(self.lint())`, in plain data. It is kept, and given again while it stands."""
        if self._assumed:
            return describe(self.lint())
        return self._locked(lambda: self._check(describe))

    def preview(self) -> Preview:
        """For a request that writes nothing."""
        from skillc.engine.preview import Preview

        outcome = self._locked(lambda: self._run(self._snapshot().changed()))
        return Preview(outcome.compilation, outcome.told, outcome.changes, outcome.diagnostics)

    def compile(self) -> Compilation:
        """The project as a build would see it now. Nothing is written."""
        from skillc.engine.build import compile_project

        Lock(self.root, may_write=False).settle()
        files, memo = self._start(self._snapshot().changed_inputs())
        try:
            self.compilation = compile_project(files, self.request, self.records(), memo)
        finally:
            self.seen = self._snapshot().with_reads(files.log)
        self._last, self._saved = self.seen, memo.saved
        return self.compilation

    def start_from(self, other: Workspace) -> None:
        """Reuse the results that another workspace of this project holds in memory."""
        if other.state == self.state:
            self._last, self._saved = other._last, other._saved

    def is_stale(self) -> bool:
        """Whether an input has changed since the latest attempt."""
        return bool(self.seen.changed_inputs())

    def saved_by_last_build(self, table: Table[Left], folder: str) -> Left | None:
        """None if an input has changed since, or `folder` lies in a package: it is the root's."""
        from skillc.engine.cache.memo import Saved

        last = self._snapshot()
        if last.request != self.request.key or last.changed_inputs():
            return None
        self.seen, self._saved = last, self._saved or Saved.decode(last.cache)
        found = self._saved.get(table, "")
        is_in_package = found and any(f"{folder}/".startswith(f"{one}/") for one in found.packages)
        return None if is_in_package else found

    def rehearse(
        self,
        overlay: Overlay,
        before: Compilation | None = None,
        claims: Sequence[Line] = (),
        changed: set[str] | None = None,
    ) -> Compilation:
        """The project with these changes. The work that went into `before` is reused.

        If that is a rehearsal too, `changed` are the paths in which the two differ.
        """
        from skillc.engine.build import compile_project
        from skillc.engine.cache.memo import Memo

        records = self.records()
        records.add_pending(list(claims))
        changed = overlay.changed if changed is None else changed
        memo = Memo(overlay.log, before.memo.saved, changed) if before else None
        request = Request(dry_run=True, force=self.request.force, personal=self.request.personal)
        request.keeps_texts = True  # most rehearsals go on to look at the tree
        return compile_project(overlay, request, records, memo)

    def rehearse_draft(self, overlay: Overlay, before: Compilation, source: str) -> Compilation:
        """A rehearsal for whoever is typing in one source, without the other skills' tests."""
        from copy import copy

        from skillc.engine.build import compile_project
        from skillc.engine.cache.memo import Memo

        request = copy(before.request)
        request.only_tests_of = source
        memo = Memo(overlay.log, before.memo.saved, overlay.changed)
        return compile_project(overlay, request, self.records(), memo)

    def compile_commit(self, commit: Files) -> Compilation:
        """The project as a fresh clone of a commit would build it."""
        from skillc.engine.build import compile_project
        from skillc.engine.project import Records
        from skillc.patches import repatched

        patched = repatched(commit)
        files = patched if patched.written else commit
        return compile_project(files, self.request, Records.committed(commit))

    def plan(self, compilation: Compilation) -> Plan:
        """What a build of it would change."""
        from skillc.engine.apply import plan_build

        with self.history(compilation) as history:
            return plan_build(compilation, history, {})

    def blend(self, shared: Compilation, personal: Compilation) -> Blend:
        """Which outputs the personal choices reach, and which they do not."""
        from skillc.engine.apply.personal import Blend

        return Blend(shared, personal)

    def history(self, compilation: Compilation) -> History:
        from skillc.engine.build import history_of

        return history_of(compilation.files, compilation.records)

    def commit(self, overlay: Overlay, claims: Sequence[Line] = ()) -> list[str]:
        """Make these changes, under the lock. Returns the backups.

        `claims` are a person's files that the next build may replace or remove.
        """
        from skillc.engine.apply.recording import claim_change
        from skillc.fs.state import State
        from skillc.fs.transaction import Transaction

        if not (changes := overlay.changes()) and not claims:
            return []
        with State(self.root) as state:
            if claims:
                changes.append(claim_change(state, self.records(), list(claims)))
            return Transaction(state).commit(changes, overlay.to_back_up).backups

    def records(self) -> Records:
        from skillc.engine.project import Records

        return Records(self.root, self.state, travels=not self.request.user)

    def _locked(self, work: Callable[[], T]) -> T:
        """The garbage collector waits too: it would scan the cache over and over."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            if self.request.user:
                Lock(self.root, may_write=self.request.writes).settle()
            with Lock(self.root, self.state if self.request.user else None, self.request.writes):
                return work()
        finally:
            if was_collecting:
                gc.enable()

    def _snapshot(self) -> Snapshot:
        self._last = self._last or Snapshot(self.root, self.state).read()
        return self._last

    def _start(self, changed: set[str]) -> tuple[Files, Memo]:
        from skillc.engine.cache.memo import Memo, Saved
        from skillc.fs.disk import Disk
        from skillc.fs.read_log import ReadLog

        if self._assumed:
            return self._assumed, Memo(self._assumed.log, Saved(), set())
        last = self._snapshot()
        log = ReadLog(dict(last.inputs), dict(last.probes))
        log.forget(changed)
        self._saved = self._saved or Saved.decode(last.cache)
        return Disk(self.root, log), Memo(log, self._saved, changed)

    def _run(self, changed: set[str]) -> Outcome:
        outcome = self._attempt(changed)
        if not outcome.compilation:
            outcome = self._with_new_patches(outcome)
        self.compilation = outcome.compilation
        return outcome

    def _attempt(self, changed: set[str]) -> Outcome:
        from functools import partial

        from skillc.engine import build, reuse

        last, (files, memo) = self._snapshot(), self._start(changed)
        known_right = partial(reuse.known_right, last)
        self._changed = changed
        return build.build(files, self.request, self.records(), memo, known_right)

    def _with_new_patches(self, failed: Outcome) -> Outcome:
        """Tries again if only that stopped it: the libraries' patches changed, as in a pull."""
        from skillc.engine import build
        from skillc.engine.cache.memo import Memo, Saved
        from skillc.fs.disk import Disk
        from skillc.patches import STALE_PATCH, repatched

        if {one.code for one in failed.diagnostics} != {STALE_PATCH}:
            return failed
        # `--user` does not hold the project's lock, and `--diff` shows assets from the disk.
        if self.request.user or self.request.diff:
            return failed
        with failed.catching():
            patched = repatched(Disk(self.root))
            if not self.request.writes:
                memo = Memo(patched.log, Saved(), set())
                return build.build(patched, self.request, self.records(), memo, lambda _: {})
            self.commit(patched)
            return self._attempt(self._snapshot().changed())
        return failed

    def _check(self, describe: Callable[[list[Diagnostic]], Answer]) -> Answer:
        from skillc.engine.cache.last_check import CHECK_FILE, standing_answer

        last_check = Snapshot(self.root, self.state, CHECK_FILE).read()
        if last_check.installed:  # otherwise there is none, and the last build's results serve
            self._last = last_check
        last = self._snapshot()
        changed = last.changed()
        is_repeated = last_check.request == self.request.key
        if is_repeated and not changed and (answer := standing_answer(last_check)):
            return answer
        from skillc.engine import reuse
        from skillc.engine.lint import with_lints

        outcome = self._run(changed)
        answer = describe(with_lints(outcome.compilation, outcome.diagnostics))
        reuse.save_check(last, outcome, answer)
        return answer

    def _build(self, named: set[str] | None) -> dict[str, object]:
        last = self._snapshot()
        changed = last.changed(_load_stages) if named is None else self._changed | named
        if not changed and last.request == self.request.key:
            self.seen = last
            return last.report | {"applied": self.request.writes}
        outcome = self._run(changed)
        from skillc.engine import reuse

        report = outcome.report()
        if outcome.compilation and outcome.committed:
            with outcome.catching():
                self._last = self.seen = reuse.save(last, outcome, report)
                self._saved, self._changed = outcome.compilation.memo.saved, set()
        if self._last is last:
            self.seen, report = last.with_reads(outcome.files.log), outcome.report()
        if outcome.compilation:
            self.seen.source_folders = outcome.compilation.scan.source_folders
            report["rebuilt"] = reuse.why_rebuilt(outcome.compilation.memo)
        return report


def _load_stages() -> None:
    """Once a change is found, while the second process looks for more."""
    import skillc.engine.reuse  # noqa: F401

"""One run of the engine, as its named steps."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from msgspec import msgpack

from skillc.diagnostics import (
    Diagnostic,
    SkillcError,
    UsageError,
    as_json,
    has_errors,
    in_order,
    io_error,
)
from skillc.engine.apply import sharing
from skillc.engine.apply.plan import Change, Plan
from skillc.engine.apply.planning import Planner
from skillc.engine.apply.recording import write_records
from skillc.engine.apply.writing import Writer
from skillc.engine.cache.memo import Cache, decode_cache
from skillc.engine.cache.saving import after_build
from skillc.engine.cache.snapshot import CACHE_FILE, Snapshot
from skillc.engine.compile.compilation import Compilation
from skillc.engine.project import user
from skillc.engine.project.loading import Project
from skillc.engine.project.record import Records
from skillc.engine.request import Request
from skillc.fs.disk import Files
from skillc.fs.state import State

Report = dict[str, Any]
# These tell of something that this build did, which the next will not do again.
_ONCE = ("merged-output", "unknown-place")


def _nothing_done() -> Report:
    return {"written": [], "removed": [], "backups": [], "rebuilt": {}, "changes": []}


class Session:
    """The caller holds the project's lock."""

    def __init__(
        self, before: Snapshot, request: Request, changed: set[str], cache: Cache | None = None
    ) -> None:
        self.before, self.request, self.changed = before, request, changed
        self.root = before.root
        self.files = Files(self.root, before, changed)
        self.records = Records(self.root, before.state, travels=not request.user)
        self.cache = cache or decode_cache(before.cache)
        self.after = before
        self.compilation: Compilation | None = None
        self._written_early: list[Change] = []
        self.source_folders: list[str] = []
        self.diagnostics: list[Diagnostic] = []
        self.report: Report = {"version": 1, "ok": False, "skills": 0, "targets": []}
        self.report |= {"applied": False, **_nothing_done()}

    def compile(self, postpone: bool = False) -> Compilation:
        self.compilation = Compilation(self.files, self.request, self.records, self.cache, postpone)
        return self.compilation

    def build(self) -> Report:
        with self._reporting():
            state = self._state()
            compilation = self.compile(postpone=True)
            self._describe(compilation)
            settled = dict(self.before.outputs)
            for path in self.changed:
                settled.pop(path, None)
            planner = Planner(compilation.project, self.records, self.request, compilation)
            if self._accept(plan := planner.run(settled)):
                with state:
                    self._write_and_save(compilation, plan, state)
        return self._finished()

    def write_early(self, last: Compilation, saved: set[str]) -> None:
        """Before `build`, which meets again whatever stands in the way here."""
        from skillc.engine.early import NotAlone, redone

        records = Records(self.root, self.before.state, self.records.travels)
        with suppress(NotAlone, SkillcError, OSError):
            groups = list(redone(last, saved))
            planner = Planner(last.project, records, self.request, last)
            plan = planner.run_for(groups, self.before.outputs)
            if plan.changes and not plan.diagnostics and not any(c.backup for c in plan.changes):
                self.changed |= {change.path for change in plan.changes}
                with self._state() as state:
                    Writer(last.files, state, records, lambda: None).apply(plan, "", None)
                self._written_early = plan.changes

    def clean(self) -> Report:
        with self._reporting():
            state = self._state()
            plan = Planner(Project(self.files), self.records, self.request, None).run({})
            has_traces = plan.changes or self.records.by_path or os.path.isdir(state.folder)
            if self._accept(plan) and has_traces:
                with state:
                    self._write(plan, state)
                if not plan.record():
                    state.clear()
        return self._finished()

    def _state(self) -> State:
        return State(self.root, self.before.state if self.request.user else None)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except SkillcError as problem:
            self.diagnostics += problem.diagnostics
        except OSError as problem:
            self.diagnostics.append(io_error(problem, self.root))

    def _describe(self, compilation: Compilation) -> None:
        self.source_folders, scopes = compilation.source_folders, compilation.scopes
        tools = compilation.requested or [tool for scope in scopes for tool in scope.sites.tools]
        self.report["skills"] = sum(not e.inherited for s in scopes for e in s.entries.values())
        self.report["targets"] = sorted({tool.name for tool in tools})
        self.report["rebuilt"] = compilation.renderer.reasons

    def _accept(self, plan: Plan) -> bool:
        """Report a plan, and say whether to carry it out."""
        self.diagnostics += plan.diagnostics
        if has_errors(self._found()) and not self.request.keep_going:
            return False
        done = [*self._written_early, *plan.changes]
        if self.request.check:
            done = sharing.drift(plan, self.files, self.records)
        changes = {(change.path, change.action): change for change in done}
        self.report["written"] = [path for path, action in changes if action != "remove"]
        self.report["removed"] = [path for path, action in changes if action == "remove"]
        self.report["changes"] = [
            {"path": change.path, "action": change.action, "reason": change.reason}
            for change in changes.values()
        ]
        if self.request.diff:
            from skillc.fs.diff import as_diff

            self.report["diff"] = as_diff(list(changes.values()), self.files)
        return self.request.writes

    def _write(
        self, plan: Plan, state: State, meanwhile: Callable[[], object] | None = None
    ) -> Writer:
        writer = Writer(self.files, state, self.records, lambda: self.request.progress("writing"))
        self.report["backups"] = writer.backups
        writer.apply(plan, user.home_folder() if self.request.user else "", meanwhile)
        write_records(plan, self.files, state, self.records)
        if self.request.user and plan.record():
            user.note_label(self.root, state)
        self.report["applied"] = True
        return writer

    def _write_and_save(self, compilation: Compilation, plan: Plan, state: State) -> None:
        @cache
        def encoded_cache() -> bytes:
            compilation.catch_up()
            return msgpack.encode(compilation.cache())

        writer = self._write(plan, state, encoded_cache)
        encoded, after = encoded_cache(), after_build(self.before, compilation, plan, writer.keys)
        if (report := self._finished())["ok"]:
            lasting = [one for one in report["diagnostics"] if one["code"] not in _ONCE]
            after.request = self.request.key
            after.report = report | _nothing_done() | {"diagnostics": lasting}
        self.cache = compilation.cache()
        path = os.path.join(state.folder, CACHE_FILE)
        state.replace(path, *after.encoded(encoded), private=0o077)  # it may hold private texts
        writer.outlast_tick(path)
        self.after = after

    def _found(self) -> list[Diagnostic]:
        return [*(self.compilation.diagnostics if self.compilation else ()), *self.diagnostics]

    def _finished(self) -> Report:
        if self.compilation:
            self.compilation.catch_up()
        drift = self.request.check and bool(self.report["changes"])
        self.report["ok"] = not has_errors(found := self._found()) and not drift
        self.report["diagnostics"] = [as_json(one) for one in in_order(found)]
        return self.report

"""How far a build got, and its report."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from skillc.diagnostics import (
    Diagnostic,
    SkillcError,
    UsageError,
    as_json,
    has_errors,
    in_order,
    io_error,
)
from skillc.engine.apply import Plan, sharing
from skillc.engine.compile import Compilation
from skillc.engine.project import Records
from skillc.engine.request import Request, nothing_done
from skillc.fs.files import Files
from skillc.fs.transaction import Change, Committed


class Outcome:
    def __init__(self, files: Files, request: Request, records: Records) -> None:
        self.files, self.request, self.records = files, request, records
        self.compilation: Compilation | None = None
        self.told: Compilation | None = None  # that one, or the one with personal choices
        self.plan = Plan()
        self.committed: Committed | None = None
        self._problems: list[Diagnostic] = []  # that ended it
        self.changes: list[Change] = []
        self._diff = ""

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except SkillcError as problem:
            self._problems += problem.diagnostics
        except OSError as problem:
            self._problems.append(io_error(problem, self.files.root))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        compiled = self.told.diagnostics if self.told else []
        return [*compiled, *self.plan.diagnostics, *self._problems]

    def accept(self) -> bool:
        """Whether the plan is fit to be carried out. Only then are its changes reported."""
        errors = self.told.errors if self.told else []
        if has_errors([*errors, *self.plan.diagnostics]) and not self.request.keep_going:
            return False
        changes = self.plan.changes
        if self.request.check:
            changes = sharing.drift(self.plan, self.files, self.records)
        self.changes = list({(change.path, change.action): change for change in changes}.values())
        if self.request.whole_diff:
            from skillc.fs.diff import as_diff

            self._diff = as_diff(self.changes, self.files.root)
        return True

    def report(self) -> dict[str, Any]:
        """As `--json` prints it."""
        changes, diagnostics = self.changes, in_order(self.diagnostics)
        skills, tools, equipment = 0, [], list[str]()
        if compilation := self.told:
            skills = sum(len(s.entries.keys() - s.inherited) for s in compilation.scopes)
            equipment = sorted({key for scope in compilation.scopes for key in scope.equipment})
            tools = compilation.project.requested_tools(self.request)
            tools = tools or [tool for scope in compilation.scopes for tool in scope.sites.tools]
        return {
            "version": 1,
            "ok": not has_errors(diagnostics) and not (self.request.check and changes),
            "skills": skills,
            **({"equipment": equipment} if equipment else {}),
            "targets": sorted({tool.name for tool in tools}),
            "applied": self.committed is not None,
            **nothing_done(),
            "written": [change.path for change in changes if change.action != "remove"],
            "removed": [change.path for change in changes if change.action == "remove"],
            "backups": self.committed.backups if self.committed else [],
            "changes": [{"path": c.path, "action": c.action, "reason": c.reason} for c in changes],
            "diff": self._diff,
            "diagnostics": [as_json(one) for one in diagnostics],
        }

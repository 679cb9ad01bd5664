"""A whole run: check everything, take each step, keep the changes if all went well, and log it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from msgspec import Struct, field

from skillc.contracts import WORKFLOW_INPUTS, as_typed_fields
from skillc.diagnostics import Diagnostic, SkillcError, error, io_error, over_limit
from skillc.engine.catalog import Runnables, member_names
from skillc.entry_points import not_runnable
from skillc.fs.lock import Lock
from skillc.ir import Outline
from skillc.limits import NESTING
from skillc.paths import readable
from skillc.running import commit, jobs
from skillc.running.audit import AuditEntry, AuditLog, Mode, value_digest
from skillc.running.dependencies import check_dependencies
from skillc.running.scratch import note_unfinished, scratch_folder
from skillc.running.steps import checked_inputs, run_step, validate, with_fallback
from skillc.running.values import filled_in
from skillc.running.workdir import Job, Workdir


class RunOptions(Struct):
    """These come from the user. Nothing in a project can set them."""

    mode: Mode = "run"
    sandbox: bool = True
    confirm: Callable[[list[Outline]], bool] = lambda risky: False
    check_cancelled: Callable[[], None] = lambda: None  # called often; raising stops the run
    hooks: tuple[str, ...] = ()  # those that start it. This is for the log, and grants nothing.
    on_step: Callable[[AuditEntry], None] = lambda entry: None
    on_stderr: Callable[[str], None] = lambda text: None


class ValidationResult(NamedTuple):
    skill: str
    command: str
    passed: bool


class RunOutcome(Struct):
    outputs: Any = None  # of a workflow: by step
    entries: list[AuditEntry] = []  # as logged; the last is the whole run's
    changes: list[commit.RunChange] = []
    applied: bool = False
    diff: str = ""
    checks: list[ValidationResult] = []
    diagnostics: list[Diagnostic] = []

    @property
    def ok(self) -> bool:
        return not self.diagnostics


def members(runnables: Runnables, name: str) -> list[Outline]:
    """The skills that are run for this name, each once: itself, or the steps of its workflow."""
    return [runnables.skills[member] for member in member_names(runnables.flows, name)]


def execute(
    root: str, runnables: Runnables, name: str, inputs: dict[str, Any], options: RunOptions
) -> RunOutcome:
    """Run a skill or a workflow or, in the mode `verify`, only the validation of one."""
    log = AuditLog(root)
    Lock(root).settle()
    with scratch_folder(root, log) as scratch:
        workdir = Workdir(root, runnables.folder, scratch, options.sandbox, options.check_cancelled)
        runner = _Runner(runnables, runnables.skills[name], options, workdir, log)
        try:
            runner.start(inputs)
        except SkillcError as problem:
            runner.outcome.diagnostics = list(problem.diagnostics)
    return runner.outcome


class _Runner(Struct):
    runnables: Runnables
    skill: Outline  # the one that the user named
    options: RunOptions
    workdir: Workdir
    log: AuditLog
    outcome: RunOutcome = field(default_factory=RunOutcome)
    jobs: dict[str, Job] = {}
    unfinished: list[AuditEntry] = []
    id: str = field(default_factory=lambda: os.urandom(6).hex())

    def start(self, given: dict[str, Any]) -> None:
        with self._logged(self.skill, given, None) as entry:
            if self.skill.name in self.runnables.disabled:
                raise not_runnable(self.skill, "is not enabled", "enable it in skillc.yaml")
            if self.options.mode == "verify":
                self._verify(given, entry)
                return
            self._for_each_member(self._find_script)
            inputs = checked_inputs(self.skill, given)
            self._check_preconditions()
            self.outcome.outputs = self._perform(self.skill, inputs, entry, 0)
            self._finish(entry)

    @contextmanager
    def _logged(self, skill: Outline, inputs: object, workflow: str | None) -> Iterator[AuditEntry]:
        entry = AuditEntry(
            run=self.id,
            mode=self.options.mode,
            skill=skill.name,
            version=skill.version,
            workflow=workflow,
            hooks=self.options.hooks,
            source=skill.origin.digest,
            sandbox=self.options.sandbox,
            inputs=value_digest(inputs),
        )
        started = time.monotonic()
        self.unfinished.append(entry)
        try:
            try:
                yield entry
            except OSError as problem:
                raise SkillcError(io_error(problem, self.workdir.root)) from None
            entry.result = "ok"
        except SkillcError as problem:
            entry.result = "failed" if entry.attempts else "refused"
            entry.code = problem.diagnostics[0].code
            raise
        finally:
            entry.seconds = round(time.monotonic() - started, 3)
            self.log.append(self.unfinished.pop())
            note_unfinished(self.workdir.scratch, self.unfinished)
            self.outcome.entries.append(entry)
            if workflow:
                self.options.on_step(entry)

    def _for_each_member(self, check: Callable[[Outline], None]) -> None:
        """Raises what is wrong with every step at once, and logs each step that is refused."""
        found: list[Diagnostic] = []
        for member in members(self.runnables, self.skill.name):
            try:
                check(member)
            except SkillcError as problem:
                found += problem.diagnostics
                if member is not self.skill:
                    with suppress(SkillcError), self._logged(member, None, self.skill.name):
                        raise
        if found:
            raise SkillcError(*found)

    def _find_script(self, skill: Outline) -> None:
        self.jobs[skill.name] = jobs.script_job(skill, self.workdir)

    def _check_preconditions(self) -> None:
        """Everything that can refuse a run does so before its first step."""
        if self.options.sandbox:
            self.workdir.sandbox.require()
        skills = members(self.runnables, self.skill.name)
        risky = [skill for skill in skills if skill.risk_level > self.runnables.max_risk_level]
        if risky and not self.options.confirm(risky):
            self._for_each_member(self._refuse_if_risky)
        self._for_each_member(lambda skill: check_dependencies(skill, self.workdir))
        if not self.options.sandbox and self.options.mode != "run":
            self.workdir.stage = self.workdir.new_stage(keeps_changes=False)

    def _refuse_if_risky(self, skill: Outline) -> None:
        level, most = skill.risk_level, self.runnables.max_risk_level
        if level > most:
            message = f"`{skill.name}` has risk level {level}, above this project's {most}"
            advice = "confirm it at a terminal, or pass `--yes`"
            span = skill.origin.span("risk_level")
            raise SkillcError(error("not-confirmed", message, span, advice))

    def _perform(
        self, skill: Outline, inputs: dict[str, Any], entry: AuditEntry, nesting: int
    ) -> Any:
        entry.inputs = value_digest(inputs)
        depth = self.workdir.depth
        note_unfinished(self.workdir.scratch, self.unfinished)
        if job := self.jobs.get(skill.name):
            outputs = run_step(job, inputs, entry, self.workdir, self.options.on_stderr)
        else:
            entry.attempts = 1
            outputs = self._flow(skill, inputs, nesting)
        entry.outputs = value_digest(outputs)
        if entry.workflow and self.workdir.stage:
            entry.files = self.workdir.stage.files_since(depth)
        return outputs

    def _flow(self, workflow: Outline, inputs: dict[str, Any], nesting: int) -> dict[str, Any]:
        if nesting > NESTING:
            raise over_limit(f"workflows are nested over {NESTING} deep", workflow.origin.span())
        outputs: dict[str, Any] = {}
        for step in self.runnables.flows[workflow.name]:
            skill = self.runnables.skills[step.skill]
            with self._logged(skill, None, workflow.name) as entry:
                written = as_typed_fields(step.inputs, skill.inputs)
                given = filled_in(written, outputs | {WORKFLOW_INPUTS: inputs})
                entry.inputs = value_digest(given)
                checked = checked_inputs(skill, given)
                outputs[skill.name] = self._perform(skill, checked, entry, nesting + 1)
        return outputs

    def _finish(self, entry: AuditEntry) -> None:
        stage = self.workdir.stage
        if stage is None:
            return
        changes = commit.changes_of(stage)
        if self.options.mode != "run":
            self.outcome.diff = commit.as_diff(stage.project, changes)
        elif changes:
            self.options.check_cancelled()
            commit.commit(stage, changes)
            self.outcome.applied = True
        self.outcome.changes = commit.worth_naming(changes)
        entry.files = [readable(change.path) for change in self.outcome.changes]

    def _verify(self, given: dict[str, Any], entry: AuditEntry) -> None:
        checks: list[Job] = []
        for member in members(self.runnables, self.skill.name):
            if member.validation:
                values = checked_inputs(member, given, to_verify=True)
                checks += jobs.validation_jobs(member, values, self.workdir)
        if not checks:
            advice = "add a command that checks it"
            raise not_runnable(self.skill, "has no `validation`", advice)
        self._check_preconditions()
        entry.attempts = 1
        note_unfinished(self.workdir.scratch, self.unfinished)
        found: list[Diagnostic] = []
        for job in checks:
            passed = True
            try:
                validate(job, self.workdir)
            except SkillcError as problem:
                passed = False
                found += with_fallback(problem, job.skill, 1).diagnostics
            self.outcome.checks.append(ValidationResult(job.skill.name, job.check.command, passed))
        if found:
            raise SkillcError(*found)

"""A whole run: check everything, take each step, keep the changes if all went well, and log it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from msgspec import Struct

from skillc.contracts import WORKFLOW_INPUTS, as_typed_fields
from skillc.diagnostics import Diagnostic, SkillcError, error, io_error, over_limit
from skillc.engine.catalog import Runnables
from skillc.ir import Skill
from skillc.limits import NESTING
from skillc.paths import readable
from skillc.running import commit, jobs
from skillc.running.audit import AuditEntry, AuditLog, Mode, value_digest
from skillc.running.dependencies import missing_dependencies
from skillc.running.scratch import note_unfinished, scratch_folder
from skillc.running.steps import Steps, checked_inputs, loosely_checked, with_fallback
from skillc.running.values import wired
from skillc.running.workdir import Job, Workdir


class Options(Struct):
    """These come from the user. Nothing in a project can set them."""

    mode: Mode = "run"
    sandbox: bool = True
    confirm: Callable[[list[Skill]], bool] = lambda risky: False
    pulse: Callable[[], None] = lambda: None  # called often; raising stops the run
    on_step: Callable[[AuditEntry], None] = lambda entry: None
    on_stderr: Callable[[str], None] = lambda text: None


class Check(NamedTuple):
    skill: str
    command: str
    passed: bool


class Outcome(Struct):
    outputs: Any = None  # of a workflow: by step
    entries: list[AuditEntry] = []  # as logged; the last is the whole run's
    changes: list[commit.RunChange] = []
    applied: bool = False
    diff: str = ""
    checks: list[Check] = []
    diagnostics: list[Diagnostic] = []

    @property
    def ok(self) -> bool:
        return not self.diagnostics


def members(runnables: Runnables, name: str) -> list[Skill]:
    """The skills with a script of their own that running this one comes to, each once."""
    seen, found, waiting = set(), [], [name]
    while waiting:
        if (current := waiting.pop()) not in seen:
            seen.add(current)
            if flow := runnables.flows.get(current):
                waiting += [step.skill for step in reversed(flow)]
            else:
                found.append(runnables.skills[current])
    return found


def execute(
    root: str, runnables: Runnables, name: str, inputs: dict[str, Any], options: Options
) -> Outcome:
    """Run a skill or a workflow or, in the mode `verify`, only the validation of one."""
    log = AuditLog(root)
    commit.Transaction(root).recover()
    with scratch_folder(root, log) as scratch:
        workdir = Workdir(root, runnables.folder, scratch, options.sandbox, options.pulse)
        run = _Run(runnables, options, workdir, log)
        try:
            run.start(runnables.skills[name], inputs)
        except SkillcError as problem:
            run.outcome.diagnostics = list(problem.diagnostics)
    return run.outcome


class _Run:
    def __init__(
        self, runnables: Runnables, options: Options, workdir: Workdir, log: AuditLog
    ) -> None:
        self.runnables, self.options, self.workdir, self.log = runnables, options, workdir, log
        self.steps = Steps(workdir, options.on_stderr)
        self.outcome = Outcome()
        self.jobs: dict[str, Job] = {}
        self.unfinished: list[AuditEntry] = []
        self.id = os.urandom(6).hex()

    def start(self, skill: Skill, given: dict[str, Any]) -> None:
        with self._logged(skill, given, None) as entry:
            if skill.name in self.runnables.disabled:
                message, advice = f"`{skill.name}` is not enabled", "enable it in skillc.yaml"
                raise SkillcError(error("not-runnable", message, skill.origin.span(), advice))
            if self.options.mode == "verify":
                self._verify(skill, given, entry)
                return
            self._find_scripts(skill)
            inputs = checked_inputs(skill, given)
            self._get_ready(skill)
            self.outcome.outputs = self._perform(skill, inputs, entry, 0)
            self._finish(entry)

    @contextmanager
    def _logged(self, skill: Skill, inputs: object, workflow: str | None) -> Iterator[AuditEntry]:
        entry = AuditEntry(
            run=self.id,
            mode=self.options.mode,
            skill=skill.name,
            version=skill.version,
            workflow=workflow,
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

    def _for_each_member(self, whole: Skill, check: Callable[[Skill], object]) -> None:
        """One run reports what is wrong with every step."""
        found: list[Diagnostic] = []
        for skill in members(self.runnables, whole.name):
            try:
                check(skill)
            except SkillcError as problem:
                found += problem.diagnostics
                if skill is not whole:
                    self._log_refusal(skill, whole, problem)
        if found:
            raise SkillcError(*found)

    def _log_refusal(self, step: Skill, workflow: Skill, problem: SkillcError) -> None:
        with suppress(SkillcError), self._logged(step, None, workflow.name):
            raise problem

    def _find_scripts(self, whole: Skill) -> None:
        def find(skill: Skill) -> None:
            self.jobs[skill.name] = jobs.script_job(skill, self.workdir)

        self._for_each_member(whole, find)

    def _get_ready(self, whole: Skill) -> None:
        """Everything that can refuse a run does so before its first step."""
        if self.options.sandbox:
            self.workdir.sandbox.require()
        most = self.runnables.max_risk_level
        risky = [skill for skill in members(self.runnables, whole.name) if skill.risk_level > most]
        if risky and not self.options.confirm(risky):
            self._for_each_member(whole, self._refuse_if_risky)
        self._for_each_member(whole, self._check_dependencies)
        if not self.options.sandbox and self.options.mode != "run":
            self.workdir.stage_to_discard()

    def _refuse_if_risky(self, skill: Skill) -> None:
        if skill.risk_level > (most := self.runnables.max_risk_level):
            message = (
                f"`{skill.name}` has risk level {skill.risk_level}, above this project's {most}"
            )
            advice = "confirm it at a terminal, or pass `--yes`"
            raise SkillcError(
                error("not-confirmed", message, skill.origin.span("risk_level"), advice)
            )

    def _check_dependencies(self, skill: Skill) -> None:
        if skill.execution_strategy and (found := list(missing_dependencies(skill, self.workdir))):
            raise SkillcError(*found)

    def _perform(
        self, skill: Skill, inputs: dict[str, Any], entry: AuditEntry, nesting: int
    ) -> Any:
        entry.inputs, depth = value_digest(inputs), self.workdir.depth
        note_unfinished(self.workdir.scratch, self.unfinished)
        if skill.name in self.jobs:
            outputs = self.steps.run(self.jobs[skill.name], inputs, entry)
        else:
            entry.attempts = 1
            outputs = self._flow(skill, inputs, nesting)
        entry.outputs = value_digest(outputs)
        if entry.workflow and self.workdir.stage:
            entry.files = self.workdir.stage.files_since(depth)
        return outputs

    def _flow(self, workflow: Skill, inputs: dict[str, Any], nesting: int) -> dict[str, Any]:
        if nesting > NESTING:
            raise over_limit(f"workflows are nested over {NESTING} deep", workflow.origin.span())
        outputs: dict[str, Any] = {}
        for step in self.runnables.flows[workflow.name]:
            skill = self.runnables.skills[step.skill]
            with self._logged(skill, None, workflow.name) as entry:
                written = as_typed_fields(step.inputs, skill.inputs)
                given = wired(written, outputs | {WORKFLOW_INPUTS: inputs})
                entry.inputs = value_digest(given)
                outputs[skill.name] = self._perform(
                    skill, checked_inputs(skill, given), entry, nesting + 1
                )
        return outputs

    def _finish(self, entry: AuditEntry) -> None:
        stage, outcome = self.workdir.stage, self.outcome
        if stage is None:
            return
        changes = commit.changes_of(stage)
        if self.options.mode != "run":
            outcome.diff = commit.as_diff(stage.project, changes)
        elif changes:
            self.options.pulse()
            commit.Transaction(self.workdir.root).commit(stage, changes)
            outcome.applied = True
        outcome.changes = commit.worth_naming(changes)
        entry.files = [readable(change.path) for change in outcome.changes]

    def _verify(self, skill: Skill, given: dict[str, Any], entry: AuditEntry) -> None:
        checks = [
            (s, n) for s in members(self.runnables, skill.name) for n in range(len(s.validation))
        ]
        if not checks:
            message, advice = f"`{skill.name}` has no `validation`", "add a command that checks it"
            raise SkillcError(error("not-runnable", message, skill.origin.span(), advice))
        ready = [
            (jobs.validation_job(one, number, loosely_checked(one, given), self.workdir), number)
            for one, number in checks
        ]
        self._get_ready(skill)
        entry.attempts, found = 1, list[Diagnostic]()
        note_unfinished(self.workdir.scratch, self.unfinished)
        for job, number in ready:
            passed = True
            try:
                self.steps.validate(job, number)
            except SkillcError as problem:
                passed = False
                found += with_fallback(problem, job.skill, 1).diagnostics
            self.outcome.checks.append(
                Check(job.skill.name, job.skill.validation[number].command, passed)
            )
        if found:
            raise SkillcError(*found)

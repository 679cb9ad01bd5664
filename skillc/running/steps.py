"""One skill's script and validation, tried as often as its fallback says."""

from collections.abc import Callable
from typing import Any

from msgspec import json
from msgspec.structs import replace

from skillc.diagnostics import SkillcError, Span, error
from skillc.ir import Field, Skill
from skillc.paths import readable
from skillc.running import jobs
from skillc.running.audit import AuditEntry
from skillc.running.schemas import Contract
from skillc.running.values import from_json
from skillc.running.workdir import Job, Workdir
from skillc.sandbox.processes import OUTPUT_BYTES, ProcessResult
from skillc.text import count

_MOST_ATTEMPTS = 20
_SHOWN_LINES, _SHOWN_WIDTH, _SHOWN_FILES = 15, 300, 5
_CANNOT_MEND = ("missing-input", "unsafe-command", "missing-dependency", "changed-meanwhile")


def checked_inputs(skill: Skill, given: dict[str, Any]) -> dict[str, Any]:
    return _checked(skill, Contract.of_inputs(skill), given)


def loosely_checked(skill: Skill, given: dict[str, Any]) -> dict[str, Any]:
    """For `verify`, which takes outputs too, and needs only the values that a command names."""
    optional = tuple(replace(one, required=False) for one in all_fields(skill))
    return _checked(
        skill, Contract(optional, closed=False), Contract.of_inputs(skill).filled(given)
    )


def all_fields(skill: Skill) -> tuple[Field, ...]:
    return tuple({one.name: one for one in (*skill.inputs, *skill.outputs)}.values())


def _checked(skill: Skill, contract: Contract, given: dict[str, Any]) -> dict[str, Any]:
    inputs: dict[str, Any] = contract.filled(given)
    if problems := contract.problems(inputs):
        message = f"the inputs do not fit the contract of `{skill.name}`"
        raise SkillcError(error("bad-input", message, skill.origin.span("inputs"), "", problems))
    return inputs


class Steps:
    def __init__(self, workdir: Workdir, on_stderr: Callable[[str], None]) -> None:
        self.workdir, self.on_stderr = workdir, on_stderr

    def run(self, job: Job, inputs: dict[str, Any], entry: AuditEntry) -> Any:
        """The outputs. Each attempt starts from the files that the step started from."""
        skill, depth = job.skill, self.workdir.depth
        retries = [way.max_attempts for way in skill.fallback if way.action == "retry"]
        allowed = min(max(retries, default=1), _MOST_ATTEMPTS)
        while True:
            entry.attempts += 1
            try:
                return self._attempt(job._replace(given=json.encode(inputs) + b"\n"), inputs)
            except SkillcError as problem:
                if entry.attempts >= allowed or problem.diagnostics[0].code in _CANNOT_MEND:
                    raise with_fallback(problem, skill, entry.attempts) from None
            self.workdir.rewind(depth)

    def _attempt(self, job: Job, inputs: dict[str, Any]) -> Any:
        skill, subject = job.skill, f"`{job.skill.name}`"
        finished = self.workdir.run(job)
        span = skill.origin.span("execution_strategy.entry_point")
        _check_limits(finished, subject, span)
        if finished.status:
            notes = [*_last_lines(finished.err or finished.out), *self._confinement(job)]
            message = f"{subject} exited with status {finished.status}"
            raise SkillcError(error("script-failed", message, span, "", notes))
        if finished.err:
            self.on_stderr(finished.err.decode(errors="replace"))
        outputs = _checked_outputs(skill, finished.out)
        own_files = self.workdir.keep(job)
        values = inputs | (outputs if isinstance(outputs, dict) else {})
        for number in range(len(skill.validation)):
            check = jobs.validation_job(skill, number, values, self.workdir)
            self.validate(check._replace(own_files=own_files), number)
        return outputs

    def validate(self, job: Job, number: int) -> None:
        check, depth = job.skill.validation[number], self.workdir.depth
        finished = self.workdir.run(job)
        self.workdir.rewind(depth)
        span = job.skill.origin.span(f"validation.{number}.command")
        _check_limits(finished, f"`{check.command}`", span)
        printed = finished.out + finished.err
        if finished.status != check.expect_exit_code:
            problem = f"exited with status {finished.status}, not {check.expect_exit_code}"
        elif check.expect_output.encode() not in printed:
            problem = f"did not print `{check.expect_output}`"
        else:
            return
        notes = [*_last_lines(printed), *self._confinement(job)]
        raise SkillcError(
            error("validation-failed", f"`{check.command}` {problem}", span, "", notes)
        )

    def _confinement(self, job: Job) -> list[str]:
        if not self.workdir.sandboxed:
            return []
        notes = [f"in the sandbox it {job.access}"]
        if job.access.read and (hidden := sorted(self.workdir.hidden.files)):
            more = f" and {len(hidden) - _SHOWN_FILES} more" if hidden[_SHOWN_FILES:] else ""
            names = readable(", ".join(hidden[:_SHOWN_FILES]))
            notes.append(f"hidden from it, and so empty: {names}{more}")
        return notes


def with_fallback(problem: SkillcError, skill: Skill, attempts: int) -> SkillcError:
    *earlier, last = problem.diagnostics
    tried = [f"it failed in each of {count(attempts, 'attempt')}"] if attempts > 1 else []
    said = [f"fallback: {way.message}" for way in skill.fallback if way.message]
    return SkillcError(*earlier, replace(last, notes=(*last.notes, *tried, *said)))


def _check_limits(finished: ProcessResult, subject: str, span: Span) -> None:
    if finished.exceeded:
        message = f"{subject} was stopped at its limit of {finished.exceeded}"
        notes = _last_lines(finished.err) if len(finished.err) <= OUTPUT_BYTES else []
        advice = "`timeout` and `memory` set the limits on time and memory"
        raise SkillcError(error("limit-exceeded", message, span, advice, notes))


def _checked_outputs(skill: Skill, printed: bytes) -> Any:
    span = skill.origin.span("outputs" if skill.outputs else "execution_strategy")
    try:
        outputs = from_json(printed.decode("utf-8-sig")) if printed.strip() else {}
    except ValueError as problem:
        message = f"`{skill.name}` did not print one JSON value: {problem}"
        advice = "print anything else to standard error"
        raise SkillcError(
            error("broken-contract", message, span, advice, _last_lines(printed))
        ) from None
    if not skill.outputs:
        return outputs
    contract = Contract.of_outputs(skill)
    outputs = contract.filled(outputs)
    if problems := contract.problems(outputs):
        message = f"the outputs do not fit the contract of `{skill.name}`"
        raise SkillcError(error("broken-contract", message, span, "", problems))
    return outputs


def _last_lines(printed: bytes) -> list[str]:
    lines = printed.decode(errors="replace").rstrip().splitlines()[-_SHOWN_LINES:]
    return [f"> {line[:_SHOWN_WIDTH]}".rstrip() for line in lines]

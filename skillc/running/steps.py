"""One skill's script and validation, tried as often as its fallback says."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import json
from msgspec.structs import replace

from skillc.diagnostics import SkillcError, Span, error
from skillc.ir import Field, Outline
from skillc.paths import readable
from skillc.running import jobs
from skillc.running.audit import AuditEntry
from skillc.running.schemas import Contract
from skillc.running.values import from_json
from skillc.running.workdir import Job, Workdir
from skillc.sandbox.processes import OUTPUT_BYTES, ProcessResult
from skillc.text import count

_MOST_ATTEMPTS = 20
_SHOWN_LINES, _SHOWN_WIDTH = 15, 300
_SHOWN_FILES = 5
_NOT_RETRIED = ("missing-input", "unsafe-command", "missing-dependency", "changed-meanwhile")


def all_fields(skill: Outline) -> tuple[Field, ...]:
    return tuple({field.name: field for field in (*skill.inputs, *skill.outputs)}.values())


def checked_inputs(
    skill: Outline, given: dict[str, Any], to_verify: bool = False
) -> dict[str, Any]:
    """With their defaults. `verify` takes outputs too, and requires no value in advance."""
    contract = Contract.of_inputs(skill)
    inputs: dict[str, Any] = contract.with_defaults(given)
    if to_verify:
        optional = tuple(replace(field, required=False) for field in all_fields(skill))
        contract = Contract(optional, closed=False)
        inputs = contract.with_defaults(inputs)
    if problems := contract.problems(inputs):
        message = f"the inputs do not fit the contract of `{skill.name}`"
        raise SkillcError(error("bad-input", message, skill.origin.span("inputs"), "", problems))
    return inputs


def run_step(
    job: Job, inputs: Any, entry: AuditEntry, workdir: Workdir, on_stderr: Callable[[str], None]
) -> Any:
    """Gives the outputs. Each attempt starts from the files that the step started from."""
    depth = workdir.depth
    retries = [rule.max_attempts for rule in job.skill.fallback if rule.action == "retry"]
    allowed = min(max(retries, default=1), _MOST_ATTEMPTS)
    while True:
        entry.attempts += 1
        try:
            return _attempt(job, inputs, workdir, on_stderr)
        except SkillcError as problem:
            if entry.attempts >= allowed or problem.diagnostics[0].code in _NOT_RETRIED:
                raise with_fallback(problem, job.skill, entry.attempts) from None
        workdir.rewind(depth)


def _attempt(job: Job, inputs: Any, workdir: Workdir, on_stderr: Callable[[str], None]) -> Any:
    result = workdir.run(job, json.encode(inputs) + b"\n")
    _check_limits(result, job.skill.name, job.span)
    if result.status:
        notes = [*_last_lines(result.err or result.out), *_sandbox_notes(job, workdir)]
        message = f"`{job.skill.name}` exited with status {result.status}"
        raise SkillcError(error("script-failed", message, job.span, "", notes))
    if result.err:
        on_stderr(result.err.decode(errors="replace"))
    outputs = _checked_outputs(job.skill, result.out)
    private_folder = workdir.keep(job)
    values = inputs | outputs if isinstance(outputs, dict) else inputs
    for check in jobs.validation_jobs(job.skill, values, workdir):
        validate(check._replace(private_folder=private_folder), workdir)
    return outputs


def validate(job: Job, workdir: Workdir) -> None:
    check = job.check
    depth = workdir.depth
    result = workdir.run(job)
    workdir.rewind(depth)
    _check_limits(result, check.command, job.span)
    printed = result.out + result.err
    if result.status != check.expect_exit_code:
        problem = f"exited with status {result.status}, not {check.expect_exit_code}"
    elif check.expect_output.encode() not in printed:
        problem = f"did not print `{check.expect_output}`"
    else:
        return
    notes = [*_last_lines(printed), *_sandbox_notes(job, workdir)]
    message = f"`{check.command}` {problem}"
    raise SkillcError(error("validation-failed", message, job.span, "", notes))


def _sandbox_notes(job: Job, workdir: Workdir) -> Iterator[str]:
    if workdir.sandboxed:
        yield f"in the sandbox it {job.access}"
    if job.access.read and (hidden := sorted(workdir.hidden.files)):
        names = readable(", ".join(hidden[:_SHOWN_FILES]))
        more = f" and {len(hidden) - _SHOWN_FILES} more" if len(hidden) > _SHOWN_FILES else ""
        yield f"hidden from it, and so empty: {names}{more}"


def with_fallback(problem: SkillcError, skill: Outline, attempts: int) -> SkillcError:
    *earlier, last = problem.diagnostics
    tried = [f"it failed in each of {count(attempts, 'attempt')}"] if attempts > 1 else []
    messages = [f"fallback: {rule.message}" for rule in skill.fallback if rule.message]
    return SkillcError(*earlier, replace(last, notes=(*last.notes, *tried, *messages)))


def _check_limits(result: ProcessResult, subject: str, span: Span) -> None:
    if result.exceeded:
        message = f"`{subject}` was stopped at its limit of {result.exceeded}"
        notes = _last_lines(result.err) if len(result.err) <= OUTPUT_BYTES else []
        advice = "`timeout` and `memory` set the limits on time and memory"
        raise SkillcError(error("limit-exceeded", message, span, advice, notes))


def _checked_outputs(skill: Outline, printed: bytes) -> Any:
    span = skill.origin.span("outputs" if skill.outputs else "execution_strategy")
    try:
        outputs = from_json(printed.decode("utf-8-sig")) if printed.strip() else {}
    except ValueError as problem:
        message = f"`{skill.name}` did not print one JSON value: {problem}"
        advice = "print anything else to standard error"
        notes = _last_lines(printed)
        raise SkillcError(error("broken-contract", message, span, advice, notes)) from None
    contract = Contract.of_outputs(skill)
    outputs = contract.with_defaults(outputs)
    if problems := contract.problems(outputs):
        message = f"the outputs do not fit the contract of `{skill.name}`"
        raise SkillcError(error("broken-contract", message, span, "", problems))
    return outputs


def _last_lines(printed: bytes) -> list[str]:
    lines = printed.decode(errors="replace").rstrip().splitlines()[-_SHOWN_LINES:]
    return [f"> {line[:_SHOWN_WIDTH]}".rstrip() for line in lines]

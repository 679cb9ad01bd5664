"""A skill's `{input, output}` tests. Each is a dry run, so no test changes the project."""

from collections.abc import Collection, Iterator
from typing import Any

from skillc.checks.results import Result, Status
from skillc.contracts import as_typed, as_typed_fields
from skillc.engine.compile import CompiledScope, runnables_of
from skillc.ir import Field, Outline, SkillTest
from skillc.running.runner import RunOptions, RunOutcome, execute
from skillc.running.values import as_text
from skillc.scalars import NUMBER
from skillc.text import shorten


def contract_results(
    scope: CompiledScope, names: Collection[str], sandbox: bool = True, yes: bool = False
) -> list[Result]:
    options = RunOptions("test", sandbox, lambda risky: yes)
    skills = [entry.skill for name, entry in scope.entries.items() if name in names]
    chosen = [skill for skill in skills if skill.tests]
    root = scope.compilation.files.root
    runnables = runnables_of(scope, *(skill.name for skill in chosen))
    results = []
    for skill in chosen:
        tests = [t for t in skill.tests if t.input is not None or t.output is not None]
        for number, test in enumerate(tests, 1):
            verdict: tuple[Status, str] = "fail", "its `input` must be a mapping of names to values"
            seconds: float = 0
            if isinstance(test.input, dict | None):
                inputs = as_typed_fields(test.input or {}, skill.inputs)
                outcome = execute(root, runnables, skill.name, inputs, options)
                verdict = _verdict(skill, test, outcome)
                seconds = outcome.entries[-1].seconds
            results.append(Result(skill.name, f"contract {number}", "run", *verdict, seconds))
    return results


def _verdict(skill: Outline, test: SkillTest, outcome: RunOutcome) -> tuple[Status, str]:
    if outcome.diagnostics:
        problem = outcome.diagnostics[0]
        printed = [note for note in problem.notes if note.startswith(">")]
        notes = printed[-1:] or problem.notes[:1]
        detail = ": ".join([problem.message, *(note.removeprefix("> ") for note in notes)])
        if problem.code in ("no-sandbox", "not-confirmed"):
            detail += f"; {problem.help}"
        return "not run" if problem.code == "not-confirmed" else "fail", detail
    if test.output is None:
        return "pass", ""
    wanted = as_typed(test.output, Field(properties=skill.outputs))
    differences = "; ".join(_differences(wanted, outcome.outputs, "output"))
    return "fail" if differences else "pass", differences


def _differences(wanted: Any, got: Any, where: str) -> Iterator[str]:
    """A test names only the keys that it cares about."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        for name, part in wanted.items():
            if name in got:
                yield from _differences(part, got[name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is missing"
    elif isinstance(wanted, list) and isinstance(got, list) and len(wanted) == len(got):
        for number, pair in enumerate(zip(wanted, got, strict=True)):
            yield from _differences(*pair, f"{where}.{number}")
    elif not _is_same(wanted, got):
        yield f"{where} is {_shown(got)}, not {_shown(wanted)}"


def _is_same(wanted: Any, got: Any) -> bool:
    if isinstance(wanted, str) and type(got) in (int, float):  # a source keeps `1.50` as text
        return bool(NUMBER.fullmatch(wanted) and not wanted.isdigit()) and float(wanted) == got
    return bool(wanted == got) and isinstance(wanted, bool) == isinstance(got, bool)


def _shown(value: Any) -> str:
    return shorten(as_text([value])[1:-1], 120)

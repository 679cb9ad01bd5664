"""The tests that skills declare, as far as they can run offline."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.backends.renderer import Rendering
from skillc.checks.results import Result, Status
from skillc.diagnostics import Diagnostic, SkillcError, error, warning
from skillc.engine.catalog import cards_of
from skillc.engine.root import LIBRARIES
from skillc.ir import Asset, Record, Skill
from skillc.parallel import in_parallel
from skillc.routing.cards import Card, Case, Verdict
from skillc.text import one_line, shorten

if TYPE_CHECKING:
    from skillc.engine.compile.scopes import CompiledScope

TRIGGER_TEST, CONTAINS_TEST = TEST_FAILURES = ("trigger-test", "contains-test")
_TIER = "offline"
_WORTH_TWO_PROCESSES = 400  # prompts
_EVAL_FILE = lazy.pattern(r"(?:[^/]+/)?[^/]*(?:eval|trigger|quer)[^/]*|evals?/[^/]+", re.IGNORECASE)


class _Evals(Record, frozen=True):
    cases: list[Case] = []
    diagnostics: list[Diagnostic] = []


def is_fetched(skill: Skill) -> bool:
    """From a git library. This project cannot edit its tests, so they only warn."""
    return paths.is_within(skill.origin.path, LIBRARIES)


def check_contains(skill: Skill, rendering: Rendering) -> Iterator[Diagnostic]:
    """In a tool's file, or in one that skillc made beside it. Wrapping does not count."""
    if not any(test.contains for test in skill.tests):
        return
    written = [part for text in rendering.texts for part in (text.body, text.content)]
    whole = [one_line(text) for text in (*written, rendering.listed, *rendering.generated.values())]
    for number, test in enumerate(skill.tests if written else ()):
        for position, wanted in enumerate(test.contains):
            if not any(one_line(wanted) in text for text in whole):
                message = f"the output of `{skill.name}` does not contain {_shown(wanted)}"
                span = skill.origin.span(f"tests.{number}.contains.{position}")
                failed = warning if is_fetched(skill) else error
                yield failed(CONTAINS_TEST, message, span, "restore the text, or change the test")


def check_prompts(scope: CompiledScope, cards: list[Card] | None = None) -> None:
    """A root's skill is tested at the root, and not again among each package's skills."""
    cases = []
    for entry in scope.entries.values():
        skill = entry.skill
        if (skill.tests or skill.assets) and not entry.inherited:
            if (evals := _evals(scope, skill)).diagnostics:
                scope.report(evals.diagnostics, skill)
            if skill.tests or evals.cases:
                cases += _routable(skill, _own_cases(skill) + evals.cases)
    if all(case.advisory for case in cases):
        scope.compilation.postponed.append(lambda: _check_cases(scope, cases, cards))
    else:
        _check_cases(scope, cases, cards)


def _check_cases(scope: CompiledScope, cases: list[Case], cards: list[Card] | None) -> None:
    verdicts, given_up = _judged(scope, cases, cards)
    for case, verdict in zip(cases, verdicts, strict=True):
        if verdict.problem:
            scope.report([_failure(case, verdict)], scope.skills[case.skill])
    for entry in scope.entries.values() if given_up else ():
        scope.report(slow_patterns(entry.skill, given_up), entry.skill)


def slow_patterns(skill: Skill, given_up: list[str]) -> Iterator[Diagnostic]:
    for number, trigger in enumerate(skill.triggers):
        if trigger.pattern in given_up:
            message = f"a pattern of `{skill.name}` takes too long, so it counts as not matching"
            advice = "avoid a repeat within a repeat, such as `(a+)+`"
            span = skill.origin.span(f"triggers.{number}.pattern")
            yield warning("slow-pattern", message, span, advice)


def own_skills(scope: CompiledScope) -> list[Skill]:
    """Sound or not, but for the root's that a package sees."""
    inherited = {name for name, entry in scope.entries.items() if entry.inherited}
    return [scope.skills[name] for name in scope.selected if name not in inherited]


def prompt_cases(scope: CompiledScope, name: str) -> list[Case]:
    """Those of its `tests`, then those of its eval files."""
    skill = scope.skills[name]
    return _own_cases(skill) + _evals(scope, skill).cases


def offline_results(scope: CompiledScope) -> list[Result]:
    """Each offline test of the skills that this scope builds, passed or not."""
    skills = own_skills(scope)
    cases = {skill.name: prompt_cases(scope, skill.name) for skill in skills}
    routed = [
        case
        for skill in skills
        if skill.name in scope.entries
        for case in _routable(skill, cases[skill.name])
    ]
    verdicts = dict(zip(map(id, routed), _judged(scope, routed)[0], strict=True))
    results = []
    for skill in skills:
        results += [_result(scope, case, verdicts.get(id(case))) for case in cases[skill.name]]
        results += _contains_results(scope, skill)
    return results


def _result(scope: CompiledScope, case: Case, verdict: Verdict | None) -> Result:
    wanted = "selected" if case.test.should_trigger else "not selected"
    label = f"{wanted} by {_shown(case.test.prompt)}"
    if verdict is None:
        cause = "it is manual" if case.skill in scope.entries else "it was not built"
        return Result(case.skill, label, _TIER, "not run", cause)
    status: Status = "pass" if not verdict.problem else "warn" if case.advisory else "fail"
    return Result(
        case.skill, label, _TIER, status, "; ".join([verdict.problem, *verdict.standings])
    )


def _contains_results(scope: CompiledScope, skill: Skill) -> Iterator[Result]:
    built = scope.compilation.renderer.kept.get(paths.join(scope.folder, skill.name))
    failed = {one.span for one in built.diagnostics if one.code == CONTAINS_TEST} if built else ()
    for number, test in enumerate(skill.tests):
        for position, wanted in enumerate(test.contains):
            result = Result(skill.name, f"contains {_shown(wanted)}", _TIER, "pass")
            if not built or not (built.outputs or built.sections):
                result = replace(result, status="not run", detail="it was not built")
            elif skill.origin.span(f"tests.{number}.contains.{position}") in failed:
                status: Status = "warn" if is_fetched(skill) else "fail"
                result = replace(result, status=status, detail="it is not in the output")
            yield result


def _own_cases(skill: Skill) -> list[Case]:
    return [
        Case(skill.name, test, skill.origin.span(f"tests.{number}.prompt"), is_fetched(skill))
        for number, test in enumerate(skill.tests)
        if test.prompt
    ]


def _routable(skill: Skill, cases: list[Case]) -> list[Case]:
    """A manual skill's evals take for granted that somebody has loaded it."""
    return [case for case in cases if not (case.advisory and skill.activation == "manual")]


def _evals(scope: CompiledScope, skill: Skill) -> _Evals:
    files = [a for a in skill.assets if a.path.endswith(".json") and _EVAL_FILE.fullmatch(a.path)]
    if not files:
        return _NO_EVALS
    memo = f"evals {paths.join(scope.folder, skill.name)}"
    return scope.compilation.memos.get(memo, files, _Evals, lambda: _read(scope, skill, files))


_NO_EVALS = _Evals()


def _read(scope: CompiledScope, skill: Skill, files: list[Asset]) -> _Evals:
    from skillc.checks.evals import eval_cases

    evals = _Evals()
    for asset in files:
        try:
            text = scope.compilation.files.read_text(asset.source)
            evals.cases.extend(eval_cases(skill.name, asset.source, text))
        except SkillcError as problem:
            found = (
                replace(one, severity="warning", code="bad-evals") for one in problem.diagnostics
            )
            evals.diagnostics.extend(found)
    return evals


def _judged(
    scope: CompiledScope, cases: list[Case], cards: list[Card] | None = None
) -> tuple[list[Verdict], list[str]]:
    """Any skill's description can change any verdict. No body can, and no test's place."""
    if not cases:
        return [], []
    known = cards or cards_of(scope)

    def judge() -> tuple[list[Verdict], list[str]]:
        from skillc.checks import triggers

        return triggers.judge(known, cases, partial(in_parallel, worth_it=_WORTH_TWO_PROCESSES))

    inputs = (known, [(case.skill, case.test) for case in cases])
    kind = tuple[list[Verdict], list[str]]
    return scope.compilation.memos.get(f"prompts {scope.folder}", inputs, kind, judge)


def _failure(case: Case, verdict: Verdict) -> Diagnostic:
    should = "should" if case.test.should_trigger else "should not"
    message = f"{_shown(case.test.prompt)} {should} select `{case.skill}`, but {verdict.problem}"
    if case.advisory:
        return warning("trigger-eval", message, case.span, verdict.advice, verdict.standings)
    return error(TRIGGER_TEST, message, case.span, verdict.advice, verdict.standings)


def _shown(text: str) -> str:
    return f'"{shorten(one_line(text), 70)}"'

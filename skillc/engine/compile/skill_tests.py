"""The tests that skills declare, as far as they can run offline."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.checks.contains import (
    CONTAINS_TEST,
    TRIGGER_TEST,
    contains_title,
    is_fetched,
    prompt_title,
    quoted_prompt,
    routable_cases,
)
from skillc.checks.results import Result, Status
from skillc.diagnostics import Diagnostic, SkillcError, error, warning
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.compilation import CompiledScope
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.rendering import BUILT
from skillc.engine.compile.shared_files import AssembledScope
from skillc.ir import Asset, Outline, Record
from skillc.routing.cards import Case, Verdict

_TIER = "offline"
_EVAL_FILE = lazy.pattern(r"(?:[^/]+/)?[^/]*(?:eval|trigger|quer)[^/]*|evals?/[^/]+", re.IGNORECASE)


class _Evals(Record, frozen=True):
    cases: list[Case] = []
    diagnostics: list[Diagnostic] = []


_Judged = tuple[list[Verdict], list[str]]  # with the patterns that took too long
_NO_EVALS = _Evals()
_EVALS = Table[_Evals]("evals", _Evals)
_VERDICTS = Table[_Judged]("verdicts", _Judged)


def check_prompts(scope: AssembledScope, memo: Memo, findings: Findings) -> None:
    """A root's skill is tested at the root, and not again among each package's skills."""
    cases, only = [], scope.request.only_tests_of
    for entry in scope.entries.values():
        skill = entry.skill
        if only and skill.origin.path != only:
            continue
        if (skill.tests or skill.assets) and not entry.inherited:
            evals = _evals(scope, skill, memo)
            findings.add(evals.diagnostics, skill)
            if skill.tests or evals.cases:
                cases += routable_cases(skill, _own_cases(skill) + evals.cases)
    failures = partial(_failures, scope, cases, memo)
    if all(case.advisory for case in cases):
        findings.advice = failures
    else:
        findings.absorb(failures())


def _failures(scope: AssembledScope, cases: list[Case], memo: Memo) -> Findings:
    findings = Findings(scope.config)
    verdicts, given_up = _judged(scope, cases, memo)
    for case, verdict in zip(cases, verdicts, strict=True):
        if verdict.problem:
            findings.add([_failure(case, verdict)], scope.skills[case.skill])
    for entry in scope.entries.values() if given_up else ():
        findings.add(slow_patterns(entry.skill, given_up), entry.skill)
    return findings


def slow_patterns(skill: Outline, given_up: list[str]) -> Iterator[Diagnostic]:
    for number, trigger in enumerate(skill.triggers):
        if trigger.pattern in given_up:
            message = f"a pattern of `{skill.name}` takes too long, so it counts as not matching"
            advice = "avoid a repeat within a repeat, such as `(a+)+`"
            span = skill.origin.span(f"triggers.{number}.pattern")
            yield warning("slow-pattern", message, span, advice)


def own_skills(scope: CompiledScope) -> list[Outline]:
    """Sound or not, but for the root's that a package sees."""
    inherited = {name for name, entry in scope.entries.items() if entry.inherited}
    return [scope.skills[name] for name in scope.selected if name not in inherited]


def prompt_cases(scope: CompiledScope, name: str) -> list[Case]:
    """Those of its `tests`, then those of its eval files."""
    skill = scope.skills[name]
    return _own_cases(skill) + _evals(scope, skill, scope.compilation.memo).cases


def offline_results(scope: CompiledScope) -> list[Result]:
    """Each offline test of the skills that this scope builds, passed or not."""
    skills = own_skills(scope)
    cases = {skill.name: prompt_cases(scope, skill.name) for skill in skills}
    routed: list[Case] = []
    for skill in skills:
        if skill.name in scope.entries:
            routed += routable_cases(skill, cases[skill.name])
    judged, _ = _judged(scope, routed, scope.compilation.memo)
    verdicts = dict(zip(map(id, routed), judged, strict=True))
    results = []
    for skill in skills:
        results += [_result(scope, case, verdicts.get(id(case))) for case in cases[skill.name]]
        results += _contains_results(scope, skill)
    return results


def _result(scope: CompiledScope, case: Case, verdict: Verdict | None) -> Result:
    label = prompt_title(case.test)
    if verdict is None:
        cause = "it is manual" if case.skill in scope.entries else "it was not built"
        return Result(case.skill, label, _TIER, "not run", cause)
    status: Status = "pass"
    if verdict.problem:
        status = "warn" if case.advisory else "fail"
    detail = "; ".join([verdict.problem, *verdict.standings])
    return Result(case.skill, label, _TIER, status, detail)


def _contains_results(scope: CompiledScope, skill: Outline) -> Iterator[Result]:
    built = scope.compilation.memo.saved.get(BUILT, paths.join(scope.folder, skill.name))
    failed = {one.span for one in built.diagnostics if one.code == CONTAINS_TEST} if built else ()
    for number, test in enumerate(skill.tests):
        for position, wanted in enumerate(test.contains):
            result = Result(skill.name, contains_title(wanted), _TIER, "pass")
            if not built or not (built.outputs or built.sections):
                result = replace(result, status="not run", detail="it was not built")
            elif skill.origin.span(f"tests.{number}.contains.{position}") in failed:
                status: Status = "warn" if is_fetched(skill) else "fail"
                result = replace(result, status=status, detail="it is not in the output")
            yield result


def _own_cases(skill: Outline) -> list[Case]:
    return [
        Case(skill.name, test, skill.origin.span(f"tests.{number}.prompt"), is_fetched(skill))
        for number, test in enumerate(skill.tests)
        if test.prompt
    ]


def _evals(scope: AssembledScope, skill: Outline, memo: Memo) -> _Evals:
    files = [a for a in skill.assets if a.path.endswith(".json") and _EVAL_FILE.fullmatch(a.path)]
    if not files:
        return _NO_EVALS
    name = paths.join(scope.folder, skill.name)
    return memo.get(_EVALS, name, files, lambda: _read(scope, skill, files))


def _read(scope: AssembledScope, skill: Outline, files: list[Asset]) -> _Evals:
    from skillc.checks.evals import eval_cases

    evals = _Evals()
    for asset in files:
        try:
            text = scope.project.files.read_text(asset.source)
            evals.cases.extend(eval_cases(skill.name, asset.source, text))
        except SkillcError as problem:
            for one in problem.diagnostics:
                if one.severity == "error":
                    one = replace(one, severity="warning", code="bad-evals")
                evals.diagnostics.append(one)
    return evals


def _judged(scope: AssembledScope, cases: list[Case], memo: Memo) -> _Judged:
    """Any skill's description can change any verdict. No body can, and no test's place."""
    if not cases:
        return [], []

    def judge() -> _Judged:
        from skillc.checks import triggers

        return triggers.judge(scope.cards, cases)

    inputs = (scope.cards, [(case.skill, case.test) for case in cases])
    return memo.get(_VERDICTS, scope.folder, inputs, judge)


def _failure(case: Case, verdict: Verdict) -> Diagnostic:
    should = "should" if case.test.should_trigger else "should not"
    message = (
        f"{quoted_prompt(case.test.prompt)} {should} select `{case.skill}`, but {verdict.problem}"
    )
    if case.advisory:
        standings = tuple(verdict.standings)
        return Diagnostic("note", "trigger-eval", message, case.span, verdict.advice, standings)
    return error(TRIGGER_TEST, message, case.span, verdict.advice, verdict.standings)

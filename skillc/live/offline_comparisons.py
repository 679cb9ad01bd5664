"""Today's offline tests, put to both versions of each skill. Nothing varies, so one run is all."""

from collections.abc import Callable, Collection, Iterator
from functools import cache

from msgspec.structs import replace

from skillc import paths
from skillc.checks import triggers
from skillc.checks.contains import contains_title, prompt_title, routable_cases, searched_texts
from skillc.engine.compile import CompiledScope, own_skills, prompt_cases
from skillc.live.comparisons import Comparison, Verdict
from skillc.live.earlier import NOT_BUILT, Earlier, Version
from skillc.live.questions import rendering_of
from skillc.routing.router import Router
from skillc.text import one_line

_TIER = "offline"


def compare_offline(
    scope: CompiledScope, names: Collection[str], earlier: Earlier
) -> list[Comparison]:
    found: list[Comparison] = []
    router_of = cache(_router)
    for skill in own_skills(scope):
        if skill.name in names and skill.name in scope.contexts:
            found += _of_skill(Version(scope, skill.name), earlier, router_of)
    return found


def _router(scope: CompiledScope) -> Router:
    return Router(scope.cards)


def _of_skill(
    now: Version, earlier: Earlier, router_of: Callable[[CompiledScope], Router]
) -> Iterator[Comparison]:
    skill, label = now.scope.skills[now.name], paths.join(now.scope.folder, now.name)
    cases = routable_cases(skill, prompt_cases(*now))
    texts = [wanted for test in skill.tests for wanted in test.contains]
    if not cases and not texts:
        return
    before = earlier.version_of(*now)
    if isinstance(before, str):
        for title in [*(prompt_title(case.test) for case in cases), *map(contains_title, texts)]:
            yield _not_compared(label, title, before)
        return
    remark = f"it was `{before.name}`" if before.name != now.name else ""
    for case in cases:
        if not (before.is_built and now.is_built):
            yield _not_compared(label, prompt_title(case.test), NOT_BUILT)
            continue
        problems = []
        for scope, name in (before, now):
            problems.append(
                triggers.verdict_of(router_of(scope), replace(case, skill=name)).problem
            )
        yield _compared(label, prompt_title(case.test), problems, remark)
    outputs = [searched_texts(rendering_of(*version)) for version in (before, now) if texts]
    for wanted in texts:
        problems = [_lacking(wanted, output) for output in outputs]
        yield _compared(label, contains_title(wanted), problems, remark)


def _lacking(wanted: str, output: list[str]) -> str:
    return "" if any(one_line(wanted) in text for text in output) else "it is not in the output"


def _not_compared(skill: str, title: str, cause: str) -> Comparison:
    return Comparison(skill, title, "against", _TIER, "not compared", detail=cause)


def _compared(skill: str, title: str, problems: list[str], remark: str) -> Comparison:
    """`problems` has what was wrong before, and what is wrong now. Nothing, for a pass."""
    before, now = (float(not problem) for problem in problems)
    verdict: Verdict = "same"
    if now != before:
        verdict = "better" if now > before else "worse"
    detail = "; ".join(filter(None, [problems[1], remark]))
    return Comparison(skill, title, "against", _TIER, verdict, before, now, None, detail)

"""Today's offline tests, put to both versions of each skill. Nothing varies, so one run is all."""

from collections.abc import Collection
from functools import cache

from msgspec.structs import replace

from skillc import paths
from skillc.checks import triggers
from skillc.checks.contains import contains_title, prompt_title, routable_cases, searched_texts
from skillc.engine.compile import CompiledScope, own_skills, prompt_cases
from skillc.live.comparisons import Comparison, Verdict
from skillc.live.earlier import Earlier, Version
from skillc.live.questions import rendering_of
from skillc.routing.cards import Case
from skillc.routing.router import Router
from skillc.text import one_line

_TIER = "offline"


def compare_offline(
    scope: CompiledScope, names: Collection[str], earlier: Earlier
) -> list[Comparison]:
    found = []
    router_of = cache(_router)
    for skill in own_skills(scope):
        name, label = skill.name, paths.join(scope.folder, skill.name)
        if name not in names or name not in scope.entries:
            continue
        cases = routable_cases(skill, prompt_cases(scope, name))
        texts = [wanted for test in skill.tests for wanted in test.contains]
        titles = [prompt_title(case.test) for case in cases] + list(map(contains_title, texts))
        if not titles:
            continue
        version = earlier.version_of(scope, name)
        if isinstance(version, str):
            for title in titles:
                cell = Comparison(label, title, "against", _TIER, "not compared", detail=version)
                found.append(cell)
            continue
        now = _problems(Version(scope, name), router_of(scope), cases, texts)
        before = _problems(version, router_of(version.scope), cases, texts)
        renamed = f"it was `{version.name}`" if version.name != name else ""
        for title, old, new in zip(titles, before, now, strict=True):
            rates, detail = (
                (float(not old), float(not new)),
                "; ".join(filter(None, [new, renamed])),
            )
            verdict = _verdict(*rates)
            found.append(Comparison(label, title, "against", _TIER, verdict, *rates, None, detail))
    return found


def _router(scope: CompiledScope) -> Router:
    return Router(scope.cards)


def _problems(version: Version, router: Router, cases: list[Case], texts: list[str]) -> list[str]:
    """What is wrong for each prompt, and then for each text. Nothing, for a pass."""
    problems = []
    for case in cases:
        problems.append(triggers.verdict_of(router, replace(case, skill=version.name)).problem)
    output = searched_texts(rendering_of(*version)) if texts else []
    for wanted in texts:
        is_there = any(one_line(wanted) in text for text in output)
        problems.append("" if is_there else "it is not in the output")
    return problems


def _verdict(before: float, now: float) -> Verdict:
    if now == before:
        return "same"
    return "better" if now > before else "worse"

"""Asking each question several times, and judging its hit rate."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from skillc.checks.results import Result, Status
from skillc.live.baseline import Rates
from skillc.live.endpoint import Endpoint, NoAnswer
from skillc.live.questions import Question

TIER = "live"
_ENOUGH = 0.5  # of the runs, for a test to pass


class Measurement(NamedTuple):
    results: list[Result]
    rates: Rates
    is_whole: bool  # every question got its answers


def measure(
    asked: list[Question],
    endpoint: Endpoint,
    runs: int,
    tolerance: float,  # how far a rate may fall below its baseline
    baseline: Rates,
    progress: Callable[[str], None],
) -> Measurement:
    results: list[Result] = []
    rates: Rates = {}
    is_whole, has_given_up = True, False
    for question in asked:
        cell = (question.skill, question.test, TIER)
        if has_given_up:
            results.append(Result(*cell, "not run", "the endpoint had failed"))
            continue
        began, misses = time.monotonic(), Counter[str]()
        try:
            for _ in range(runs):
                progress(f"of {len(asked) * runs:,} requests, at")
                answer = endpoint.ask(question.system, question.user)
                misses[question.miss(answer)] += 1
        except NoAnswer as problem:
            is_whole, has_given_up = False, problem.is_final
            results.append(Result(*cell, "fail", str(problem), time.monotonic() - began))
            continue
        seconds, hits = time.monotonic() - began, misses.pop("", 0)
        rate = rates.setdefault(question.skill, {})[question.test] = round(hits / runs, 4)
        before = baseline.get(question.skill, {}).get(question.test)
        detail = f"{hits}/{runs} hits, {seconds / runs:.1f} s each"
        detail += f", baseline {before:.0%}" if before is not None else ""
        detail += f"; {misses.most_common(1)[0][0]}" if misses else ""
        results.append(Result(*cell, _status(rate, before, tolerance), detail, seconds))
    return Measurement(results, rates, is_whole)


def _status(rate: float, before: float | None, tolerance: float) -> Status:
    """A low rate only warns if the baseline had it too."""
    if before is not None and round(before - rate, 4) > tolerance:
        return "fail"
    if rate >= _ENOUGH:
        return "pass"
    return "fail" if before is None else "warn"

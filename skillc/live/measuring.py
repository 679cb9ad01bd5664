"""Judging each test's hit rate."""

from typing import NamedTuple

from skillc.checks.results import Result, Status
from skillc.live.baseline import Rates
from skillc.live.trials import Sample, Tally, Trial

TIER = "live"
_ENOUGH = 0.5  # of the runs, for a test to pass


class Measurement(NamedTuple):
    results: list[Result]
    rates: Rates  # of the tests whose runs were all scored
    unscored: set[tuple[str, str]]  # by skill and test, those with a run that was not
    is_whole: bool  # every question got its answers


def measure(trials: list[Trial], tolerance: float, baseline: Rates) -> Measurement:
    """`tolerance` is how far a rate may fall below its baseline."""
    is_whole = not any(trial.now.failure or trial.now.is_skipped for trial in trials)
    found = Measurement([], {}, set(), is_whole)
    for trial in trials:
        skill, sample = trial.skill, trial.now
        for title in sample.question.titles:
            tally, before = sample.tallies[title], baseline.get(skill, {}).get(title)
            verdict = why_no_rate(sample, title)
            if tally.unscored:
                found.unscored.add((skill, title))
            elif not verdict:
                found.rates.setdefault(skill, {})[title] = _rate(tally)
            if not verdict:
                only_warns = sample.question.is_advisory and title in sample.question.rubric
                status = _status(_rate(tally), before, tolerance, only_warns)
                verdict = status, _detail(tally, sample.seconds, before)
            seconds = sample.seconds / len(sample.question.titles)
            found.results.append(Result(skill, title, TIER, *verdict, seconds))
    return found


def why_no_rate(sample: Sample, title: str) -> tuple[Status, str] | None:
    if sample.failure:
        return "fail", sample.failure
    if sample.is_skipped:
        return "not run", "the endpoint had failed"
    if not sample.tallies[title].scored:
        return "not run", sample.tallies[title].unscored.most_common(1)[0][0]
    return None


def _rate(tally: Tally) -> float:
    return round(tally.hits / tally.scored, 4)


def _detail(tally: Tally, seconds: float, before: float | None) -> str:
    each = seconds / (tally.scored + tally.unscored.total())
    detail = f"{tally.hits}/{tally.scored} hits, {each:.1f} s each"
    if before is not None:
        detail += f", baseline {before:.0%}"
    if tally.misses:
        detail += f"; {tally.misses.most_common(1)[0][0]}"
    for cause, runs in tally.unscored.items():
        detail += f"; {runs} not scored: {cause}"
    return detail


def _status(rate: float, before: float | None, tolerance: float, only_warns: bool) -> Status:
    """A low rate only warns if the baseline had it too."""
    if before is not None and round(before - rate, 4) > tolerance:
        return "fail"
    if rate >= _ENOUGH:
        return "pass"
    return "fail" if before is None and not only_warns else "warn"

"""What the runs on two sides show: for each test, for each skill, and in tokens."""

from collections import defaultdict
from statistics import fmean

from skillc.live import intervals
from skillc.live.comparisons import ALL_PROMPTS, Comparison, Side, TokenCost, Verdict
from skillc.live.measuring import TIER, why_no_rate
from skillc.live.trials import Sample, Trial
from skillc.text import count

_Pairs = list[tuple[Trial, Sample | str]]


def _by_skill(trials: list[Trial]) -> dict[tuple[str, Side], _Pairs]:
    groups = defaultdict[tuple[str, Side], _Pairs](list)
    for trial in trials:
        for side, other in trial.others.items():
            groups[trial.skill, side].append((trial, other))
    return groups


def compare_live(trials: list[Trial]) -> list[Comparison]:
    tests = sum(len(trial.now.question.titles) * (len(trial.samples) - 1) for trial in trials)
    groups = _by_skill(trials)
    skills = max(sum(map(_has_several_prompts, groups.values())), 1)
    found = []
    for (skill, side), pairs in groups.items():
        by_prompt = defaultdict[str, list[Comparison]](list)
        for trial, other in pairs:
            for title in trial.now.question.titles:
                one = _of_test(trial, side, other, title, tests)
                found.append(one)
                if one.interval:
                    by_prompt[trial.now.question.prompt].append(one)
        if by_prompt:
            found.append(_of_skill(skill, side, list(by_prompt.values()), skills))
    return found


def _has_several_prompts(pairs: _Pairs) -> bool:
    """Only such a skill can get a verdict, so no other widens the intervals of the rest."""
    prompts = set()
    for trial, other in pairs:
        if isinstance(other, Sample) and other is not trial.now:
            prompts.add(trial.now.question.prompt)
    return len(prompts) > 1


def _of_test(trial: Trial, side: Side, other: Sample | str, title: str, tests: int) -> Comparison:
    cell = (trial.skill, title, side, TIER)
    if isinstance(other, str):
        return Comparison(*cell, "not compared", detail=other)
    if problem := why_no_rate(other, title) or why_no_rate(trial.now, title):
        status, cause = problem
        return Comparison(*cell, "failed" if status == "fail" else "not compared", detail=cause)
    now, before = trial.now.tallies[title], other.tallies[title]
    rates = (round(before.hits / before.scored, 4), round(now.hits / now.scored, 4))
    if other is trial.now:
        return Comparison(*cell, "same", *rates, detail="the request has not changed")
    interval = intervals.of_runs((now.hits, now.scored), (before.hits, before.scored), tests)
    remarks = []
    clearest = intervals.of_runs((now.scored, now.scored), (0, before.scored), tests)
    if clearest[0] <= 0:
        remarks.append("too few runs")
    if unscored := now.unscored.total() + before.unscored.total():
        remarks.append(f"{count(unscored, 'run')} not scored")
    return Comparison(*cell, _verdict(interval), *rates, _rounded(interval), ", ".join(remarks))


def _of_skill(skill: str, side: Side, prompts: list[list[Comparison]], skills: int) -> Comparison:
    before = [fmean(one.before or 0 for one in tests) for tests in prompts]
    now = [fmean(one.now or 0 for one in tests) for tests in prompts]
    differences = [new - old for new, old in zip(now, before, strict=True)]
    interval = intervals.of_prompts(differences, skills)
    detail = count(len(prompts), "prompt")
    clearest = intervals.of_prompts([1.0] * len(prompts), skills)
    if clearest[0] <= 0:
        detail += ", too few"
    rates = (round(fmean(before), 4), round(fmean(now), 4))
    cell = (skill, ALL_PROMPTS, side, TIER)
    return Comparison(*cell, _verdict(interval), *rates, _rounded(interval), detail)


def _verdict(interval: intervals.Interval) -> Verdict:
    if interval[0] > 0:
        return "better"
    return "worse" if interval[1] < 0 else "no evidence"


def _rounded(interval: intervals.Interval) -> intervals.Interval:
    return round(interval[0], 4), round(interval[1], 4)


def token_costs(trials: list[Trial]) -> list[TokenCost]:
    costs = []
    for (skill, side), pairs in _by_skill(trials).items():
        sent, received, is_estimated = [], [], False
        for trial, other in pairs:
            now = trial.now
            if isinstance(other, str) or other is now or now.question.is_choice:
                continue
            if now.usages and other.usages:
                new, old = _mean_usage(now), _mean_usage(other)
                sent.append(new[0] - old[0])
                received.append(new[1] - old[1])
                is_estimated |= now.is_estimated or other.is_estimated
        if sent:
            added = (round(fmean(sent)), round(fmean(received)))
            costs.append(TokenCost(skill, side, *added, is_estimated, pairs[0][0].listed_tokens))
    return costs


def _mean_usage(sample: Sample) -> tuple[float, float]:
    usages = sample.usages
    return fmean(one.sent for one in usages), fmean(one.received for one in usages)

"""95% intervals for a difference of hit rates, which hold for few runs and few prompts."""

from math import comb, cos, pi, sin, sqrt, tan
from statistics import NormalDist

Interval = tuple[float, float]
UNKNOWN = (-1.0, 1.0)
_RISK = 0.05


def of_runs(now: tuple[int, int], before: tuple[int, int], tests: int) -> Interval:
    """For one test, from each side's hits and runs: Agresti and Caffo's interval.

    Bonferroni's rule widens it, so that the intervals of all the `tests` hold together. That far
    out its normal curve is too hopeful, so it leaves 0 out only if Fisher's exact test agrees.
    """
    if min(now[1], before[1]) < 2:
        return UNKNOWN
    risk_a_side = _RISK / 2 / tests
    rates, variance = [], 0.0
    for hits, runs in (now, before):
        rate = (hits + 1) / (runs + 2)
        rates.append(rate)
        variance += rate * (1 - rate) / (runs + 2)
    margin = NormalDist().inv_cdf(1 - risk_a_side) * sqrt(variance)
    seen = now[0] / now[1] - before[0] / before[1]
    low, high = _around(rates[0] - rates[1], margin, seen)
    if min(_chance_of_lead(now, before), _chance_of_lead(before, now)) > risk_a_side:
        return min(low, 0.0), max(high, 0.0)
    return low, high


def _chance_of_lead(one: tuple[int, int], other: tuple[int, int]) -> float:
    """That `one` gets at least its number of all the hits, if the sides do not differ."""
    all_hits = one[0] + other[0]
    ways = 0
    for hits in range(one[0], all_hits + 1):
        ways += comb(one[1], hits) * comb(other[1], all_hits - hits)
    return ways / comb(one[1] + other[1], all_hits)


def of_prompts(differences: list[float], skills: int) -> Interval:
    """For a skill, from one paired difference for each prompt: Agresti and Min's, with Student's t.

    A prompt's runs and statements rise and fall together, so they count once. Half a prompt is
    added at each of -1, 0, 0 and 1, or a few prompts that agree would seem to leave no doubt.
    Bonferroni's rule widens it for the number of `skills`.
    """
    prompts = len(differences)
    if prompts < 2:
        return UNKNOWN
    weight = prompts + 2
    mean = sum(differences) / weight
    variance = (sum(one * one for one in differences) + 1) / weight - mean * mean
    margin = student_t(prompts - 1, _RISK / skills) * sqrt(variance / weight)
    return _around(mean, margin, sum(differences) / prompts)


def _around(middle: float, margin: float, seen: float) -> Interval:
    """The middle is drawn towards 0, so the interval is stretched to hold what was seen."""
    return max(min(middle - margin, seen), -1.0), min(max(middle + margin, seen), 1.0)


def student_t(freedom: int, risk: float) -> float:
    """The value that |t| exceeds with that chance."""
    low, high = 0.0, pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        if _chance_within(angle, freedom) < 1 - risk:
            low = angle
        else:
            high = angle
    return sqrt(freedom) * tan(high)


def _chance_within(angle: float, freedom: int) -> float:
    """Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    is_odd = freedom % 2
    total, term = 0.0, cos(angle) ** is_odd
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if is_odd else sin(angle) * total

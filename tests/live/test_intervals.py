"""The intervals hold the true difference as often as they say."""

import random
from itertools import product
from math import comb

import pytest

from skillc.live import intervals


@pytest.mark.parametrize(("freedom", "value"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042)])
def test_students_t_is_as_in_the_tables(freedom, value):
    assert intervals.student_t(freedom, 0.05) == pytest.approx(value, abs=0.001)


def chance(hits, runs, rate):
    return comb(runs, hits) * rate**hits * (1 - rate) ** (runs - hits)


@pytest.mark.parametrize("runs", [1, 3, 5, 10])
def test_coverage_for_one_test(runs):
    for now, before in product([0.05, 0.3, 0.5, 0.7, 0.95], repeat=2):
        covered = 0
        for a, b in product(range(runs + 1), repeat=2):
            low, high = intervals.of_runs((a, runs), (b, runs), 1)
            covered += (
                (low <= now - before <= high) * chance(a, runs, now) * chance(b, runs, before)
            )
        assert covered > 0.93, (now, before)


# Kinds of prompt, each as likely as the others, with their hit rates now and before.
@pytest.mark.parametrize(
    "kinds",
    [
        [(0.5, 0.5)],
        [(1, 0), (0, 1)],
        [(0.9, 0.2), (0.9, 0.9), (0.3, 0.4)],
        [(1, 0), (1, 1), (1, 1), (1, 1)],
        [(0.95, 0.05)],
    ],
)
@pytest.mark.parametrize("prompts", [3, 6, 15])
def test_coverage_for_a_skill(kinds, prompts):
    dice, covered = random.Random(1), 0
    truth = sum(now - before for now, before in kinds) / len(kinds)
    for _ in range(400):
        differences = [
            sum((dice.random() < now) - (dice.random() < before) for _ in range(3)) / 3
            for now, before in dice.choices(kinds, k=prompts)
        ]
        low, high = intervals.of_prompts(differences, 1)
        covered += low <= truth <= high
    assert covered / 400 > 0.93


def test_the_least_that_can_be_evidence():
    runs, prompts = 4, 5
    assert intervals.of_runs((runs, runs), (0, runs), 1)[0] > 0
    assert intervals.of_runs((runs - 1, runs - 1), (0, runs - 1), 1)[0] <= 0
    assert intervals.of_prompts([1] * prompts, 1)[0] > 0
    assert intervals.of_prompts([1] * (prompts - 1), 1)[0] < 0


@pytest.mark.parametrize("tests", [1, 20, 200, 2000])
@pytest.mark.parametrize("runs", [4, 5, 8, 15])
def test_chance_alone_seldom_makes_any_test_worse(runs, tests):
    worse = 0
    for a, b in product(range(runs + 1), repeat=2):
        if intervals.of_runs((a, runs), (b, runs), tests)[1] < 0:
            worse += chance(a, runs, 0.5) * chance(b, runs, 0.5)
    assert worse * tests <= 0.025

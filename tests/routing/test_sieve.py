"""The router's shortcuts leave out only what could not have counted."""

import random

import pytest

from skillc.checks.triggers import judge
from skillc.diagnostics import Span
from skillc.ir import SkillTest, Trigger
from skillc.routing.cards import Card, Case
from skillc.routing.patterns import Patterns
from skillc.routing.ranker import Ranking
from skillc.routing.router import Prompt, Router
from skillc.routing.sieve import Sieve

WORDS = ["is", "Kit", "sk", "straße", "数据", "a", "É", "-"]
ODD = ["İS", "ıſ", "\u212aIT", "STRAßE", "é", " ", "kat"]
SHAPES = [
    *("{}{}", "{}|{}", "({}){}", "(?:{})?{}", "(?:{})+{}", "(?:{}){{0,2}}{}", "(?:{}){{2}}{}"),
    *("{}.*{}", "(?!{}){}", "(?={}){}", r"\b{}\s{}", "(?:{}|){}", "(?:{}){{e<=1}}{}"),
    *("{}[[:alpha:]]{}", "(?x:{} {})", "(?-i:{}){}"),
]


def pattern(rng, depth):
    if not depth:
        return rng.choice(WORDS)
    return rng.choice(SHAPES).format(*(pattern(rng, rng.randrange(depth)) for _ in range(2)))


@pytest.mark.parametrize("seed", range(3))
def test_no_pattern_that_matches_is_sieved_out(seed):
    rng, runner, sieved_out = random.Random(seed), Patterns(), 0
    patterns = [pattern(rng, rng.randrange(4)) for _ in range(150)]
    sieve = Sieve(enumerate(patterns))
    for _ in range(150):
        text = "".join(rng.choices(WORDS + ODD, k=rng.randrange(5)))
        others = [patterns[at] for at in set(range(len(patterns))) - sieve.owners(text)]
        assert [one for one in others if runner.finds(one, text)] == []
        sieved_out += len(others)
    assert sieved_out > 150 * 150 // 3


def alike(count):
    """Skills from one mould, which differ by one word."""
    return [
        Card(
            f"s{n}",
            f"Review the {('schema', 'queue')[n % 2]} for topic{n} in project work.",
            "files" if n % 3 == 0 else "auto",
            (f"src/m{n}/**/*.py",),
            (
                Trigger(f"configuration of t{n}"),
                Trigger(pattern=rf"review\s.*topic{n}\b"),
                Trigger(command=f"/run t{n}"),
            ),
        )
        for n in range(count)
    ]


def test_the_work_for_one_test_does_not_grow_with_the_library(monkeypatch):
    calls = []
    for kind, name in ((Router, "_signals"), (Ranking, "score"), (Ranking, "scores")):
        real = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *a, n=name, f=real: calls.append(n) or f(*a))
    cases = [
        Case(f"s{n}", SkillTest(prompt, files=(f"src/m{n}/a.py",)), Span(""))
        for n in range(100, 130)
        for prompt in (f"review the queue for topic{n}", f"configuration of t{n}", f"/run t{n}")
    ]
    assert not any(verdict.problem for verdict in judge(alike(600), cases)[0])
    assert "scores" not in calls and len(calls) < 10 * len(cases)


def test_the_shortcut_to_the_best_agrees_with_a_full_ranking():
    rng = random.Random(0)
    words = [f"word{n}" for n in range(40)]
    often = [1 / (n + 1) for n in range(40)]
    cards = [
        Card(f"s{n}", " ".join(rng.choices(words, often, k=rng.randint(1, 9))), priority=n % 7 // 6)
        for n in range(60)
    ]
    router = Router(cards)
    for _ in range(60):
        routing = router.route(Prompt(" ".join(rng.choices(words, often, k=rng.randint(1, 5)))))
        for limit in (1, 3):
            quick = [at for at in range(60) if routing.is_among_best(at, limit, ())]
            assert quick == sorted(routing.best(limit))

"""A trigger test skips most of a library. It must still judge as a full ranking would."""

import random

from skillc.ir import Trigger
from skillc.routing.cards import Card
from skillc.routing.router import Prompt, Router


def test_agrees_with_a_full_ranking():
    rng = random.Random(2)
    vocabulary = [f"w{n}x" for n in range(30)]

    def words(most):
        return " ".join(rng.choices(vocabulary, range(30, 0, -1), k=rng.randint(1, most)))

    cards = [
        Card(
            f"s{n}",
            words(8),
            rng.choice(["auto", "auto", "auto", "manual"]),
            triggers=(Trigger(words(3)),) * (n % 4 == 0),
            priority=rng.choice([0, 0, 9, -9]),
        )
        for n in range(40)
    ]
    router = Router(cards)
    for _ in range(150):
        routing, limit = router.route(Prompt(words(6))), rng.choice([1, 3])
        among = [at for at in range(1, len(cards)) if routing.is_among_best(at, limit, {0})]
        assert among == sorted(routing.best(limit, {0}))

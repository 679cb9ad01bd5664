"""Search: every skill, manual ones too, by its name, description, tags and body."""

from collections.abc import Callable, Sequence

from skillc.routing.cards import Card, Hit
from skillc.routing.ranker import Ranker, leaders
from skillc.search.bodies import Bodies


class Searcher:
    def __init__(self, cards: Sequence[Card], body: Callable[[int], bytes]) -> None:
        self._cards, self._bodies = cards, Bodies(body, len(cards))
        self._ranker = Ranker(cards, with_labels=True)

    def search(self, text: str, limit: int) -> list[Hit]:
        ranking = self._ranker.rank(text, self._bodies.find)
        scores, typed = ranking.scores(), text.strip().lower()
        for at, card in enumerate(self._cards if typed else ()):
            if typed in (card.name, card.spelling.lower()):
                scores[at] = 1.0
        return [self._hit(at, scores[at], ranking.words(at)) for at in leaders(scores, limit)]

    def _hit(self, at: int, score: float, words: tuple[str, ...]) -> Hit:
        card = self._cards[at]
        return Hit(card.name, round(score, 4), card.description, words, (), card.requires)

"""Search: every skill, manual ones too, by its name, description, tags and body."""

from collections.abc import Callable, Sequence

from skillc.routing.cards import Card, Hit
from skillc.routing.ranker import Ranker, top_positions
from skillc.search.bodies import Bodies


class Searcher:
    def __init__(self, cards: Sequence[Card], body: Callable[[int], bytes]) -> None:
        self._cards, self._bodies = cards, Bodies(body, len(cards))
        self._ranker = Ranker(cards, with_labels=True)

    def expect_many_queries(self) -> None:
        self._bodies.keep()

    def search(self, text: str, limit: int) -> list[Hit]:
        ranking = self._ranker.rank(text, self._bodies.find)
        scores, typed = ranking.scores(), text.strip().lower()
        for at, card in enumerate(self._cards if typed else ()):
            if typed in (card.name, card.spelling.lower()):
                scores[at] = 1.0
        hits = []
        for at in top_positions(scores, limit):
            card, score = self._cards[at], round(scores[at], 4)
            words = ranking.words(at)
            hits.append(Hit(card.name, score, card.description, words, (), card.requires))
        return hits

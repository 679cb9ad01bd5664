"""TF-IDF cosine over names and descriptions. A search adds bodies, and words that begin alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import compress
from math import hypot, log
from operator import mul
from typing import NamedTuple

from skillc.routing.cards import Card
from skillc.routing.claims import claims
from skillc.routing.everyday import EVERYDAY_TERMS
from skillc.routing.words import is_significant, stem, terms, words

_EVERYDAY_WEIGHT = 0.7
_CHARACTER_WEIGHT = 0.65  # of a lone Chinese character
# This share of the mean length is added to each skill's. A plain cosine lets a very short
# description win on one stray word.
_PADDING = 0.25
_BODY_WEIGHT = 0.4
_PREFIX_WEIGHT, _PREFIX_LETTERS = 0.25, 5  # as `simplify` and `simplification` share
_ROUNDING = 1e-9

Weights = Mapping[int, float]  # by a card's position
InBodies = Callable[[list[str]], dict[str, Weights]]


class Part(NamedTuple):
    """One word of a query adds `weight` times its score to each skill."""

    word: str  # empty for a prefix
    weight: float
    scores: Weights  # each is below 1
    best: float  # the highest of `scores`


def _part(word: str, weight: float, scores: Weights) -> Part:
    return Part(word, weight, scores, max(scores.values(), default=0))


class Ranking:
    """The scores of all skills for one query, scaled to lie below 1."""

    def __init__(self, size: int, parts: list[Part], ceiling: float) -> None:
        self._size, self._parts = size, parts
        self._scale = 1 / (ceiling or 1)

    def scores(self) -> list[float]:
        totals = [0.0] * self._size
        for _, weight, scores, _ in self._parts:
            for position, score in scores.items():
                totals[position] += weight * score
        return [total * self._scale for total in totals]

    def score(self, position: int) -> float:
        total = 0.0
        for part in self._parts:
            total += part.weight * part.scores.get(position, 0)
        return total * self._scale

    def candidates(self, floor: float) -> Iterator[int]:
        """Every skill that may score `floor` or more, some repeatedly. This is MaxScore pruning."""
        left = sum(part.weight * part.best for part in self._parts) * self._scale + _ROUNDING
        for part in sorted(self._parts, key=lambda part: len(part.scores)):
            if left < floor:
                return
            yield from part.scores
            left -= part.weight * part.best * self._scale

    def words(self, position: int) -> tuple[str, ...]:
        found = [part for part in self._parts if part.word and position in part.scores]
        found.sort(key=lambda part: -part.weight * part.scores[position])
        every = dict.fromkeys(part.word for part in found)
        return tuple(filter(is_significant, every)) or tuple(every)


def top_positions(scores: list[float], limit: int) -> list[int]:
    """The positions of the highest scores above zero; of equal ones, the earlier."""
    scored = compress(range(len(scores)), scores)
    return sorted(scored, key=scores.__getitem__, reverse=True)[:limit]


@cache
def _damped(times: int) -> float:
    return 1 + log(times)


def _salience(term: str) -> float:
    """How much a term says, in any library."""
    weight = _EVERYDAY_WEIGHT if term in EVERYDAY_TERMS else 1
    return weight if is_significant(term) else weight * _CHARACTER_WEIGHT


class Ranker:
    def __init__(self, cards: Sequence[Card], with_labels: bool = False) -> None:
        names = {card.name for card in cards}
        self._size = len(cards)
        self.described: list[list[str]] = []  # each skill's terms, without those of its name
        self._counts: list[Counter[str]] = []  # and with them
        holders = defaultdict(list)
        for position, card in enumerate(cards):
            texts = [claims(card, names), *(trigger.phrase for trigger in card.triggers)]
            if with_labels:
                texts += card.labels
            described = terms(" ".join(texts))
            counts = Counter(described + terms(card.spelling or card.name))
            self.described.append(described)
            self._counts.append(counts)
            for term in counts:
                holders[term].append(position)
        self._holders: dict[str, list[int]] = dict(holders)
        self._weights = {term: self._weight(term, len(found)) for term, found in holders.items()}
        lengths = list(map(self._length, self._counts))
        padding = _PADDING * sum(lengths) / (self._size or 1)
        self._lengths = [length + padding for length in lengths]
        self._on_cards: dict[str, Part] = {}

    def rank(self, query: str, in_bodies: InBodies | None = None) -> Ranking:
        """`in_bodies` is given the query's words, the rarest first."""
        typed = words(query)
        stems = [stem(word) for word in typed]
        spelled = dict(zip(reversed(stems), reversed(typed), strict=True))
        counts = Counter(stems)
        parts = {}
        for term, times in counts.items():
            _, weight, scores, best = self._term(term)
            parts[term] = Part(spelled[term], _damped(times) * weight, scores, best)
        extras = []
        if in_bodies:
            rarest = sorted(counts, key=lambda term: (len(self._holders.get(term, ())), term))
            bodies = in_bodies([spelled[term] for term in rarest])
            for term, part in parts.items():
                if found := bodies.get(part.word):
                    weight = _damped(counts[term]) * self._weight_in_bodies(term, len(found))
                    extras.append(_part(part.word, weight, found))
                if found := self._beginning_alike(term):
                    extras.append(_part("", _PREFIX_WEIGHT * part.weight, found))
        length = hypot(*(part.weight for part in parts.values()))
        ceiling = length + sum(part.weight for part in extras)
        return Ranking(self._size, [*parts.values(), *extras], ceiling)

    def tables(self) -> dict[str, object]:
        """All that `rank` looks up, for the report's search.js, which adds it up as `rank` does."""
        return {
            "counts": self._counts,
            "lengths": self._lengths,
            "everyday_terms": sorted(EVERYDAY_TERMS),
            "everyday_weight": _EVERYDAY_WEIGHT,
            "character_weight": _CHARACTER_WEIGHT,
            "body_weight": _BODY_WEIGHT,
            "prefix_weight": _PREFIX_WEIGHT,
            "prefix_letters": _PREFIX_LETTERS,
        }

    def _idf(self, holders: int) -> float:
        return 1 + log((1 + self._size) / (1 + holders))

    def _weight(self, term: str, holders: int) -> float:
        return _salience(term) * self._idf(holders)

    def _weight_in_bodies(self, term: str, holders: int) -> float:
        """Squared, as in a cosine, where the query and the text each weigh a term."""
        return _BODY_WEIGHT * self._weight(term, holders) ** 2 / self._idf(0)

    def _length(self, counts: Counter[str]) -> float:
        weights = map(self._weights.__getitem__, counts)
        return hypot(*map(mul, weights, map(_damped, counts.values())))

    def _term(self, term: str) -> Part:
        if term not in self._holders:
            return Part(term, self._weight(term, 0), {}, 0)
        if term not in self._on_cards:
            weight, counts, lengths = self._weights[term], self._counts, self._lengths
            scores = {
                at: weight * _damped(counts[at][term]) / lengths[at] for at in self._holders[term]
            }
            self._on_cards[term] = _part(term, weight, scores)
        return self._on_cards[term]

    @cached_property
    def _terms_by_prefix(self) -> dict[str, list[str]]:
        by_prefix = defaultdict(list)
        for term in self._holders:
            by_prefix[term[:_PREFIX_LETTERS]].append(term)
        return by_prefix

    def _beginning_alike(self, term: str) -> Weights:
        """Each skill's best score for another term that begins as this one does."""
        found: dict[int, float] = {}
        for other in self._terms_by_prefix.get(term[:_PREFIX_LETTERS], ()):
            if other != term:
                for at, score in self._term(other).scores.items():
                    found[at] = max(score, found.get(at, 0))
        return found

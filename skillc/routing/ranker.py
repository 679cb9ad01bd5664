"""BM25F over names and descriptions and, for a search, bodies."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, pairwise
from math import log
from typing import NamedTuple

from skillc.routing.cards import Card
from skillc.routing.words import is_cjk, is_telling, stem, terms, words

NAME_WEIGHT, BODY_WEIGHT = 2.0, 0.25  # against a description's 1
_LEAD_WEIGHT = 0.5  # more, for the first sentence, which says what a skill is
_PAIR_WEIGHT = 0.3  # of two words that are neighbours in the query and in a description
_CHARACTER_WEIGHT = 0.5
# A search also credits words that begin alike, as `simplify` and `simplification` do.
_FAMILY_WEIGHT, _FAMILY_LETTERS = 0.3, 5
_SATURATION, _LENGTH_EFFECT = 2.0, 0.75  # BM25's k1 and b
_ROUNDING = 1e-9
_WORTH_KEEPING = 20  # skills with each word of a pair

_SENTENCE_END = re.compile(r"[.;!?]\s|[。；！？]")
_DISCLAIMER = re.compile(
    r"(?:\bnot|\bnever|n['’]t) (?:be |to be |intended |meant )?"
    r"(?:used?|for|trigger|invoke)\b"
)
_CHINESE_DISCLAIMER = re.compile("不适用|不适合|不要?用于|[不请][要勿](?:使用|触发)")
_REFERRAL = re.compile(r" (?:use|see|to|prefer) (?:the )?[`/]?([a-z0-9]++(?:-[a-z0-9]++)+)")

Weights = Mapping[int, float]  # by a card's position
_Scored = tuple[float, Weights, float]  # as in a `Part`


class Part(NamedTuple):
    """What one word of a query, or one pair or family, adds to each skill."""

    word: str  # empty for a pair or a family
    most: float
    scores: Weights
    best: float  # of those


class Ranking:
    """Each score is below 1."""

    def __init__(self, size: int, parts: list[Part]) -> None:
        self._size, self._parts = size, parts
        self._scale = 1 / (sum(part.most for part in parts) or 1)

    def scores(self) -> list[float]:
        totals = [0.0] * self._size
        for part in self._parts:
            for position, score in part.scores.items():
                totals[position] += score
        return [total * self._scale for total in totals]

    def score(self, position: int) -> float:
        total = 0.0
        for part in self._parts:
            total += part.scores.get(position, 0)
        return total * self._scale

    def contenders(self, floor: float) -> Iterator[int]:
        """All that may reach a score, some more than once. Common words alone seldom can."""
        left = sum(part.best for part in self._parts) * self._scale + _ROUNDING
        for part in sorted(self._parts, key=lambda part: len(part.scores)):
            if left < floor:
                return
            yield from part.scores
            left -= part.best * self._scale

    def words(self, position: int) -> tuple[str, ...]:
        found = [part for part in self._parts if part.word and position in part.scores]
        found.sort(key=lambda part: -part.scores[position])
        every = [part.word for part in found]
        return tuple(filter(is_telling, every)) or tuple(every)


def leaders(scores: list[float], limit: int) -> list[int]:
    """The positions of the highest scores above zero; of equal ones, the earlier."""
    scored = compress(range(len(scores)), scores)
    return sorted(scored, key=scores.__getitem__, reverse=True)[:limit]


class _Field:
    def __init__(self, texts: list[list[str]], weight: float) -> None:
        self.weights = by_length([len(text) for text in texts], weight)
        self.places: dict[str, list[int]] = defaultdict(list)
        places = self.places
        for position, text in enumerate(texts):
            for term in text:
                places[term].append(position)


def by_length(lengths: Sequence[int], weight: float) -> list[float]:
    """What one occurrence counts in each text: less in a long one."""
    step = _LENGTH_EFFECT * len(lengths) / (sum(lengths) or 1)
    return [weight / (1 - _LENGTH_EFFECT + step * length) for length in lengths]


def claims(card: Card, names: Container[str]) -> list[str]:
    """The sentences of a description, less what a skill is not for or leaves to another."""
    text = card.description.lower()
    if not text.isascii():
        text = _CHINESE_DISCLAIMER.sub(" not for ", text)
    denies = "not " in text or "never " in text or "'t " in text or "’t " in text
    if not (denies and _DISCLAIMER.search(text)) and not _refers(text, card.name, names):
        return _SENTENCE_END.split(text, maxsplit=1)
    lead, *rest = (_DISCLAIMER.split(one, maxsplit=1)[0] for one in _SENTENCE_END.split(text))
    return [lead, *(sentence for sentence in rest if not _refers(sentence, card.name, names))]


def _refers(text: str, own: str, names: Container[str]) -> bool:
    found = _REFERRAL.findall(f" {text}") if "-" in text else ()
    return any(name != own and name in names for name in found)


class Ranker:
    def __init__(self, cards: Sequence[Card], with_labels: bool = False) -> None:
        names = {card.name for card in cards}
        self._size = len(cards)
        self._leads: list[list[str]] = []
        self.described: list[list[str]] = []
        for card in cards:
            lead, *rest = claims(card, names)
            if card.triggers:
                rest += [trigger.phrase for trigger in card.triggers]
            if with_labels:
                rest += card.labels
            self._leads.append(leading := terms(lead))
            self.described.append(leading + terms(" ".join(rest)) if rest else leading)
        self._name = _Field([terms(card.spelling or card.name) for card in cards], NAME_WEIGHT)
        self._description = _Field(self.described, 1.0)
        self._known: dict[str, _Scored] = {}
        self._known_pairs: dict[tuple[str, str], Part | None] = {}

    def rank(
        self, query: str, in_bodies: Callable[[list[str]], dict[str, Weights]] | None = None
    ) -> Ranking:
        """`in_bodies` is given the query's words, the rarest first."""
        typed = words(query)
        stems = [stem(word) for word in typed]
        first = dict(zip(reversed(stems), reversed(typed), strict=True))
        bodies = {}
        if in_bodies:
            rarest = sorted(first, key=lambda term: (len(self._holders(term)), term))
            bodies = in_bodies([first[term] for term in rarest])
        parts = [
            Part(first[term], *self._term(term, bodies.get(first[term])))
            for term in dict.fromkeys(stems)
        ]
        if in_bodies:
            starts = (term[:_FAMILY_LETTERS] for term in stems if len(term) >= _FAMILY_LETTERS)
            parts += map(self._family, dict.fromkeys(starts))
        pairs = dict.fromkeys(pair for pair in pairwise(stems) if not is_cjk(pair[0]))
        return Ranking(self._size, [*parts, *filter(None, map(self._pair, pairs))])

    def _holders(self, term: str) -> Sequence[int]:
        return self._description.places.get(term, ())

    def _rarity(self, holders: int) -> float:
        return log(1 + (self._size - holders + 0.5) / (holders + 0.5))

    def _occurrences(self, wanted: Iterable[str]) -> dict[int, float]:
        found: dict[int, float] = defaultdict(float)
        for term in wanted:
            for field in (self._name, self._description):
                weights = field.weights
                for position in field.places.get(term, ()):
                    found[position] += weights[position]
        return found

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        families = defaultdict(list)
        for term in self._name.places | self._description.places:
            families[term[:_FAMILY_LETTERS]].append(term)
        return families

    def _family(self, start: str) -> Part:
        found = self._occurrences(self._families.get(start, ()))
        most = _FAMILY_WEIGHT * self._rarity(len(found))
        return Part("", *_scored(found, most))

    def _term(self, term: str, body: Weights | None) -> _Scored:
        if body is None and term in self._known:
            return self._known[term]
        found = self._occurrences([term])
        for position in found:
            if term in self._leads[position]:
                found[position] += _LEAD_WEIGHT
        most = self._rarity(len(found))
        if body is not None:
            for position, weight in body.items():
                found[position] += weight
            # A word in most bodies may still be rare in descriptions, and there it tells.
            most = (most + self._rarity(len(found))) / 2
        most *= 1 if is_telling(term) else _CHARACTER_WEIGHT
        scored = _scored(found, most)
        if body is None and found:
            self._known[term] = scored
        return scored

    def _pair(self, pair: tuple[str, str]) -> Part | None:
        if pair in self._known_pairs:
            return self._known_pairs[pair]
        first, second = (self._term(term, None)[1] for term in pair)
        if not (first and second):
            return None
        weights, both = self._description.weights, first.keys() & second.keys()
        found = {at: weights[at] for at in both if pair in pairwise(self.described[at])}
        part = Part("", *_scored(found, _PAIR_WEIGHT * self._rarity(len(found)))) if found else None
        if min(len(first), len(second)) > _WORTH_KEEPING:
            self._known_pairs[pair] = part
        return part


def _scored(found: Weights, most: float) -> _Scored:
    scores = {at: most * amount / (amount + _SATURATION) for at, amount in found.items()}
    return most, scores, max(scores.values(), default=0)

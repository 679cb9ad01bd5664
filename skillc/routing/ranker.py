"""BM25F over names and descriptions and, for a search, bodies."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, pairwise
from math import log
from typing import NamedTuple

from skillc.routing.cards import Card
from skillc.routing.words import is_cjk, is_significant, stem, terms, words

NAME_WEIGHT, BODY_WEIGHT = 2.0, 0.25  # against a description's 1
_LEAD_WEIGHT = 0.5  # more, for the first sentence, which says what a skill is
_PAIR_WEIGHT = 0.3  # of two words that are neighbours in the query and in a description
_CHARACTER_WEIGHT = 0.5
# A search also credits words that begin alike, as `simplify` and `simplification` do.
_PREFIX_WEIGHT, _PREFIX_LETTERS = 0.3, 5
_K1, _B = 2.0, 0.75  # BM25's term saturation and length normalisation
_ROUNDING = 1e-9
_WORTH_CACHING = 20  # skills with each word of a pair

_SENTENCE_END = re.compile(r"[.;!?]\s|[。；！？]")
_DISCLAIMER = re.compile(
    r"(?:\bnot|\bnever|n['’]t) (?:be |to be |intended |meant )?"
    r"(?:used?|for|trigger|invoke)\b"
)
_CHINESE_DISCLAIMER = re.compile("不适用|不适合|不要?用于|[不请][要勿](?:使用|触发)")
_REFERRAL = re.compile(r" (?:use|see|to|prefer) (?:the )?[`/]?([a-z0-9]++(?:-[a-z0-9]++)+)")

Weights = Mapping[int, float]  # by a card's position


class Part(NamedTuple):
    """What one word, word pair or prefix of a query adds to the score of each skill."""

    word: str  # empty for a pair or a prefix
    ceiling: float  # which no score can reach
    scores: Weights
    best: float  # the highest of `scores`


class Ranking:
    """The scores of all skills for one query, scaled to lie below 1."""

    def __init__(self, size: int, parts: list[Part]) -> None:
        self._size, self._parts = size, parts
        self._scale = 1 / (sum(part.ceiling for part in parts) or 1)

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

    def candidates(self, floor: float) -> Iterator[int]:
        """Every skill that may score `floor` or more, some repeatedly. This is MaxScore pruning."""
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
        return tuple(filter(is_significant, every)) or tuple(every)


def top_positions(scores: list[float], limit: int) -> list[int]:
    """The positions of the highest scores above zero; of equal ones, the earlier."""
    scored = compress(range(len(scores)), scores)
    return sorted(scored, key=scores.__getitem__, reverse=True)[:limit]


class _Field:
    def __init__(self, texts: list[list[str]], weight: float) -> None:
        self.weights = by_length([len(text) for text in texts], weight)
        self.postings: dict[str, list[int]] = defaultdict(list)
        postings = self.postings
        for position, text in enumerate(texts):
            for term in text:
                postings[term].append(position)


def by_length(lengths: Sequence[int], weight: float) -> list[float]:
    """What one occurrence counts in each text: less in a long one."""
    step = _B * len(lengths) / (sum(lengths) or 1)
    return [weight / (1 - _B + step * length) for length in lengths]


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
        self._named = [terms(card.spelling or card.name) for card in cards]
        self._name = _Field(self._named, NAME_WEIGHT)
        self._description = _Field(self.described, 1.0)
        self._term_cache: dict[str, Part] = {}
        self._pair_cache: dict[tuple[str, str], Part | None] = {}

    def rank(
        self, query: str, in_bodies: Callable[[list[str]], dict[str, Weights]] | None = None
    ) -> Ranking:
        """`in_bodies` is given the query's words, the rarest first."""
        typed = words(query)
        stems = [stem(word) for word in typed]
        first = dict(zip(reversed(stems), reversed(typed), strict=True))
        bodies = {}
        if in_bodies:
            postings = self._description.postings
            rarest = sorted(first, key=lambda term: (len(postings.get(term, ())), term))
            bodies = in_bodies([first[term] for term in rarest])
        parts = []
        for term in dict.fromkeys(stems):
            parts.append(Part(first[term], *self._term(term, bodies.get(first[term]))[1:]))
        if in_bodies:
            starts = (term[:_PREFIX_LETTERS] for term in stems if len(term) >= _PREFIX_LETTERS)
            parts += map(self._prefix, dict.fromkeys(starts))
        pairs = dict.fromkeys(pair for pair in pairwise(stems) if not is_cjk(pair[0]))
        return Ranking(self._size, [*parts, *filter(None, map(self._pair, pairs))])

    def tables(self) -> dict[str, object]:
        """All that `rank` looks up, for the report's search.js, which adds it up as `rank` does."""
        return {
            "named": self._named,
            "name_weights": self._name.weights,
            "described": self.described,
            "description_weights": self._description.weights,
            "lead_lengths": [len(lead) for lead in self._leads],
            "lead_weight": _LEAD_WEIGHT,
            "pair_weight": _PAIR_WEIGHT,
            "character_weight": _CHARACTER_WEIGHT,
            "prefix_weight": _PREFIX_WEIGHT,
            "prefix_letters": _PREFIX_LETTERS,
            "saturation": _K1,
        }

    def _idf(self, frequency: int) -> float:
        return log(1 + (self._size - frequency + 0.5) / (frequency + 0.5))

    def _occurrences(self, wanted: Iterable[str]) -> dict[int, float]:
        found: dict[int, float] = defaultdict(float)
        for term in wanted:
            for field in (self._name, self._description):
                weights = field.weights
                for position in field.postings.get(term, ()):
                    found[position] += weights[position]
        return found

    @cached_property
    def _terms_by_prefix(self) -> dict[str, list[str]]:
        by_prefix = defaultdict(list)
        for term in self._name.postings | self._description.postings:
            by_prefix[term[:_PREFIX_LETTERS]].append(term)
        return by_prefix

    def _prefix(self, start: str) -> Part:
        found = self._occurrences(self._terms_by_prefix.get(start, ()))
        return _scored(found, _PREFIX_WEIGHT * self._idf(len(found)))

    def _term(self, term: str, body: Weights | None) -> Part:
        if body is None and term in self._term_cache:
            return self._term_cache[term]
        found = self._occurrences([term])
        for position in found:
            if term in self._leads[position]:
                found[position] += _LEAD_WEIGHT
        ceiling = self._idf(len(found))
        if body is not None:
            for position, weight in body.items():
                found[position] += weight
            # A word that is common in bodies may still be rare, and so useful, in descriptions.
            ceiling = (ceiling + self._idf(len(found))) / 2
        ceiling *= 1 if is_significant(term) else _CHARACTER_WEIGHT
        scored = _scored(found, ceiling)
        if body is None and found:
            self._term_cache[term] = scored
        return scored

    def _pair(self, pair: tuple[str, str]) -> Part | None:
        if pair in self._pair_cache:
            return self._pair_cache[pair]
        first, second = (self._term(term, None).scores for term in pair)
        if not (first and second):
            return None
        weights, both = self._description.weights, first.keys() & second.keys()
        found = {at: weights[at] for at in both if pair in pairwise(self.described[at])}
        part = _scored(found, _PAIR_WEIGHT * self._idf(len(found))) if found else None
        if min(len(first), len(second)) > _WORTH_CACHING:
            self._pair_cache[pair] = part
        return part


def _scored(found: Weights, ceiling: float) -> Part:
    scores = {at: ceiling * amount / (amount + _K1) for at, amount in found.items()}
    return Part("", ceiling, scores, max(scores.values(), default=0))

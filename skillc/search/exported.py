"""A search's index as data, for a page that has no server to ask.

Stemming, weighing and counting happen here. The page (reporting/web/search.js) looks up and adds.
It counts every word in whole bodies, where `Bodies` spares a long query in a large library that.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from skillc.routing.cards import Card
from skillc.routing.ranker import BODY_WEIGHT, Ranker, by_length
from skillc.routing.words import PLAIN, stem, word_tables, words
from skillc.search.bodies import scans_for

# The page has no stemmer, so it is also told of forms that no skill has, but a person may type.
_ENDINGS = ("", "s", "e", "es", "ed", "ing", "y", "ies", "er", "ion", "ions", "ation", "ations")
_MOST_INFLECTED = 5000  # of the bodies' words, the commonest


def exported_index(cards: Sequence[Card], bodies: Sequence[bytes]) -> dict[str, object]:
    postings = _postings(bodies)
    in_bodies = [token.strip() for token in postings if token.isascii()]
    in_bodies.sort(key=lambda word: -len(postings[f" {word} "]))
    on_cards = {word for card in cards for word in _words_on(card)}
    known = {*on_cards, *in_bodies, *_inflections([*on_cards, *in_bodies[:_MOST_INFLECTED]])}
    return {
        **Ranker(cards, with_labels=True).tables(),
        **word_tables(),
        "names": [card.name for card in cards],
        "spellings": [card.spelling.lower() for card in cards],
        "body_weights": by_length([len(body) for body in bodies], BODY_WEIGHT),
        "tokens": sorted(postings.items()),
        "forms": _forms(known),
    }


def _words_on(card: Card) -> list[str]:
    phrases = [trigger.phrase for trigger in card.triggers]
    return words(" ".join([card.spelling or card.name, card.description, *card.labels, *phrases]))


def _postings(bodies: Sequence[bytes]) -> dict[str, list[int]]:
    """For each token, by turns how many bodies further on it is, and how often it is there."""
    postings: dict[str, list[int]] = defaultdict(list)
    last_at: dict[str, int] = {}
    for at, body in enumerate(bodies):
        for token, times in _tokens(body).items():
            postings[token] += (at - last_at.get(token, 0), times)
            last_at[token] = at
    return postings


def _tokens(body: bytes) -> dict[str, int]:
    """The pieces that a scan can match in: plain words between spaces, and all other words."""
    plain = Counter(body.translate(PLAIN).decode().split())
    found = {f" {word} ": times for word, times in plain.items()}
    if not body.isascii():
        runs = re.findall(r"\w+", body.decode(errors="replace").lower())
        found |= Counter(run for run in runs if not run.isascii())
    return found


def _inflections(known: Iterable[str]) -> set[str]:
    roots = {stem(word) for word in known if word.isascii() and word.isalpha()}
    roots |= {root[:-1] for root in roots if root.endswith(("i", "e")) and len(root) > 2}
    return {root + ending for root in roots for ending in _ENDINGS}


def _forms(known: set[str]) -> list[tuple[str, list[str], list[str]]]:
    """A term, what to count in bodies for it, and the words that mean this.

    A word that is its own term, and is counted as a beginning, needs no entry.
    """
    groups: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for word in sorted(known):
        needles = tuple(sorted(needle.decode() for _, needle in scans_for(word)))
        if (term := stem(word)) != word or needles not in ((word,), (f" {word}",)):
            groups[term, needles].append(word)
    return [(term, list(needles), forms) for (term, needles), forms in groups.items()]

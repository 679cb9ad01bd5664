"""A search's index as data, for a page that has no server to ask.

Stemming, weighing and counting happen here. The page (reporting/web/search.js) looks up and adds.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from skillc.routing.cards import Card
from skillc.routing.ranker import Ranker
from skillc.routing.words import PLAIN, stem, word_tables, words
from skillc.search.bodies import half_counts, opening_length, scans_for, words_to_scan

# The page has no stemmer, so it is also told of forms that no skill has, but a person may type.
_ENDINGS = ("", "s", "e", "es", "ed", "ing", "y", "ies", "er", "ion", "ions", "ation", "ations")
_MOST_INFLECTED = 5000  # of the bodies' words, the commonest
_MOST_OPENINGS = 16


def exported_index(cards: Sequence[Card], bodies: Sequence[bytes]) -> dict[str, object]:
    size = len(bodies) or 1
    whole, most_others = words_to_scan(size)
    # A body is counted in stretches, each ending where the opening for some length of query does.
    openings = min(most_others, _MOST_OPENINGS)
    postings = _postings(bodies, [opening_length(size, n) for n in range(openings, 0, -1)])
    in_bodies = [token.strip() for token in postings if token.isascii()]
    in_bodies.sort(key=lambda word: -len(postings[f" {word} "]))
    on_cards = {word for card in cards for word in _words_on(card)}
    known = {*on_cards, *in_bodies, *_inflections([*on_cards, *in_bodies[:_MOST_INFLECTED]])}
    return {
        **Ranker(cards, with_labels=True).tables(),
        **word_tables(),
        "names": [card.name for card in cards],
        "spellings": [card.spelling.lower() for card in cards],
        "half_counts": half_counts([len(body) for body in bodies]),
        "whole": whole,
        "most_others": most_others,
        "stretches": openings + 1,
        "tokens": sorted(postings.items()),
        "forms": _forms(known),
    }


def _words_on(card: Card) -> list[str]:
    phrases = [trigger.phrase for trigger in card.triggers]
    return words(" ".join([card.spelling or card.name, card.description, *card.labels, *phrases]))


def _postings(bodies: Sequence[bytes], cuts: list[int]) -> dict[str, list[int]]:
    """For each token, a flat list of pairs: the distance from its last stretch, and its count."""
    postings: dict[str, list[int]] = defaultdict(list)
    last_at: dict[str, int] = {}
    stretches = chain.from_iterable(_stretches(body, cuts) for body in bodies)
    for at, tokens in enumerate(stretches):
        for token, times in tokens.items():
            postings[token] += (at - last_at.get(token, 0), times)
            last_at[token] = at
    return postings


def _stretches(body: bytes, cuts: list[int]) -> list[Counter[str]]:
    """The tokens that a scan can match in: plain words between spaces, and all other words."""
    plain = body.translate(PLAIN).decode() + " "
    ends = [0, *(plain.rfind(" ", 0, cut) + 1 for cut in cuts), len(plain)]
    found = [Counter(f" {word} " for word in plain[a:b].split()) for a, b in pairwise(ends)]
    if not body.isascii():
        letters = [len(body[:cut].decode(errors="replace")) for cut in cuts]
        for run in re.finditer(r"\w+", body.decode(errors="replace").lower()):
            if not run[0].isascii():
                found[bisect_left(letters, run.end())][run[0]] += 1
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

"""Skills in a few groups: by folder, by tag, or else by the words that they share.

Nothing is stored between builds. Counts are rounded and ties go by the alphabet, so that one more
skill seldom moves any other.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from skillc.names import slug
from skillc.routing.cards import Member
from skillc.routing.words import is_cjk, is_significant, stem, words

REST = "other"  # the label of those that are like no group
# A folder, tag or word of more skills, or of over two thirds, says too little to make a group.
_MOST_UNDER_A_LABEL = 200
_PROFILE_TERMS = 80
_IN_NAME = 3  # a word of a name or tag weighs as much as this many of a description
# fmt: off
_SAYING_NOTHING = frozenset(map(stem, [
    "skill", "expert", "pro", "master", "specialist", "pattern", "best", "practice", "guide",
    "comprehensive", "user", "ask", "trigger", "including", "provide", "mention", "based", "new",
    "always", "first", "before", "across", "one", "without", "build", "create", "work", "tool",
]))
# fmt: on


class Grouping:
    def __init__(self, members: list[Member]) -> None:
        self.members = {member.name: member for member in members}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._stems: dict[str, str] = {}
        self._weights: dict[str, dict[str, int]] = {}  # by skill and term
        for member in members:
            weights = dict.fromkeys(self._terms(member.description), 1)
            named = self._terms(" ".join([member.name, *member.tags]))
            self._weights[member.name] = weights | dict.fromkeys(named, _IN_NAME)
        holders = Counter(term for weights in self._weights.values() for term in weights)
        total = len(members).bit_length()
        self._rarity = {term: 1 + total - count.bit_length() for term, count in holders.items()}

    def _terms(self, text: str) -> list[str]:
        terms = []
        for word in words(text):
            if word not in self._stems:
                is_word = is_significant(word) and not word.isdigit() and 1 < len(word) < 30
                term = stem(word) if is_word else ""
                self._stems[word] = "" if term in _SAYING_NOTHING else term
            if term := self._stems[word]:
                self._spellings[term][word] += 1
                terms.append(term)
        return terms

    def _spelt(self, term: str) -> str:
        spellings = self._spellings[term]
        return min(spellings, key=lambda word: (-spellings[word].bit_length(), len(word), word))

    def groups(self, most: int) -> dict[str, list[str]]:
        """The names of the skills, by label."""
        groups = self._seeds(most - 1)
        profiles: dict[str, list[tuple[str, float]]] = defaultdict(list)  # by term
        for label, names in groups.items():
            for term, weight in self._profile(names).items():
                profiles[term].append((label, weight))
        for name in sorted(set(self.members).difference(*groups.values())):
            likeness: dict[str, float] = defaultdict(float)
            for term, own in self._weights[name].items():
                for label, weight in profiles.get(term, ()):
                    likeness[label] += own * weight
            nearest = max(sorted(likeness), key=likeness.__getitem__, default=REST)
            groups.setdefault(nearest, []).append(name)
        return {label: sorted(names) for label, names in sorted(groups.items())}

    def _seeds(self, most: int) -> dict[str, list[str]]:
        """The largest folders, then tags, then words of names, then words of descriptions."""
        seeds: dict[str, list[str]] = {}
        left = set(self.members)
        # A group's mean size, rounded down to a power of two.
        usual = 2 ** (len(left) // (most + 1)).bit_length() // 2
        largest = min(_MOST_UNDER_A_LABEL, max(2, 2 * len(left) // 3))
        for holders, fewest in (
            (self._by_folder(), usual // 3),
            (self._by_tag(), usual // 3),
            (self._by_script(), usual // 8),
            (self._by_word(_IN_NAME), 0),
            (self._by_word(1), 0),
        ):
            labels = {
                label: names
                for label, names in sorted(holders.items())
                if label and 1 < len(names) <= largest
            }
            while labels and len(seeds) < most:
                label = max(labels, key=lambda one: len(labels[one] & left).bit_length())
                names = labels.pop(label) & left
                if len(names) < max(2, fewest):
                    break
                seeds.setdefault(label, []).extend(sorted(names))
                left -= names
        return seeds

    def _by_folder(self) -> dict[str, set[str]]:
        return _holders((slug(one.folder), one.name) for one in self.members.values())

    def _by_tag(self) -> dict[str, set[str]]:
        return _holders((slug(tag), one.name) for one in self.members.values() for tag in one.tags)

    def _by_script(self) -> dict[str, set[str]]:
        """A few in Chinese, Japanese or Korean would get none of their words into other groups."""
        names = set()
        for name, weights in self._weights.items():
            if self.members[name].description.isascii():
                continue
            if 2 * sum(map(is_cjk, weights)) > len(weights):
                names.add(name)
        return {"cjk": names} if 4 * len(names) <= len(self.members) else {}

    def _by_word(self, weight: int) -> dict[str, set[str]]:
        holders = _holders(
            (term, name)
            for name, weights in self._weights.items()
            for term, own in weights.items()
            if own == weight
        )
        return {self._spelt(term): names for term, names in holders.items() if len(names) > 1}

    def _profile(self, names: list[str]) -> dict[str, float]:
        """What these skills are about: terms, with weights that make a vector of length one."""
        counts = Counter(term for name in names for term in self._weights[name])
        weights = {term: count.bit_length() * self._rarity[term] for term, count in counts.items()}
        shared = sorted(weights, key=lambda term: (counts[term] < 2, -weights[term], term))
        length = math.hypot(*(weights[term] for term in shared[:_PROFILE_TERMS]))
        return {term: round(weights[term] / length, 2) for term in shared[:_PROFILE_TERMS]}

    def topics(self, names: list[str], room: int) -> list[str]:
        """Words that say what a group holds, in `room` characters with their commas.

        A word counts for less once its skills have others, so that all get their turn.
        """
        holders = _holders((term, name) for name in names for term in self._weights[name])
        covered = dict.fromkeys(names, 1)

        def worth(term: str) -> int:
            shares = (1000 * self._weights[name][term] // covered[name] for name in holders[term])
            return sum(shares) * self._rarity[term]

        # A term's worth only falls, so it is worked out again only when it comes to the top.
        waiting = sorted((-worth(term), term) for term in holders)
        chosen = []
        while waiting:
            known, term = heapq.heappop(waiting)
            if (current := -worth(term)) != known:
                heapq.heappush(waiting, (current, term))
                continue
            word = self._spelt(term)
            room -= len(word) + len(", ")
            if room < 0:
                break
            chosen.append(word)
            for name in holders[term]:
                covered[name] += 1
        return chosen


def _holders(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    holders: dict[str, set[str]] = defaultdict(set)
    for label, name in pairs:
        holders[label].add(name)
    return holders

"""Counting a query's words in every body.

There is no index to build, store or let go stale: scanning 2,000 bodies for a few words takes a
fraction of the time that splitting them into words would.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillc.parallel import parallel_map
from skillc.routing.ranker import Weights
from skillc.routing.words import PLAIN, is_cjk, is_significant, stem

# What one query may scan: so many whole bodies, and so many bytes of their openings.
_WHOLE_BODIES, _OPENING_BYTES = 4000, 8_000_000
_FEWEST_WHOLE = 2
_SHORTEST_OPENING = 500
_SHORTEST_ROOT = 4
_K1, _B = 2.0, 0.75  # BM25's term saturation and length normalisation
_AS_IT_IS, _AS_WORDS, _LOWERED = range(3)
_WORTH_TWO_PROCESSES = 500  # bodies


class _Scan(NamedTuple):
    word: str
    form: int  # of the text that is looked in
    needle: bytes
    end: int | None  # how far to look


class Bodies:
    def __init__(self, read: Callable[[int], bytes], size: int) -> None:
        self._read, self._size = read, size
        self._kept: list[tuple[bytes, bytes]] = []
        self._asked = False

    def find(self, words: list[str]) -> dict[str, Weights]:
        """Each word's weight in each body, below 1. `words` come rarest first: in a large library
        only the first few are counted in whole bodies, and the rest in the start of each."""
        if not self._size:
            return {}
        words = sorted(words, key=lambda word: not is_significant(word))
        whole, most_others = words_to_scan(self._size)
        rest = words[whole:][:most_others]
        opening = opening_length(self._size, len(rest))
        ends = dict.fromkeys(words[:whole]) | dict.fromkeys(rest, opening)
        scans = []
        for word, end in ends.items():
            scans += [_Scan(word, form, needle, end) for form, needle in scans_for(word)]
        counted = self._count(scans) if scans else []
        halves = half_counts([length for length, _ in counted])
        found: dict[str, Counter[int]] = {word: Counter() for word in ends}
        for at, (_, counts) in enumerate(counted):
            for scan, times in zip(scans, counts, strict=True):
                if times:
                    found[scan.word][at] += times
        weights: dict[str, Weights] = {}
        for word, by_body in found.items():
            weights[word] = {at: times / (times + halves[at]) for at, times in by_body.items()}
        return weights

    def keep(self) -> None:
        """Reads every body once, for all later queries."""
        self._kept = list(map(self._forms, range(self._size)))

    def _forms(self, position: int) -> tuple[bytes, bytes]:
        text = self._read(position)
        return text, (b" %b " % text).translate(PLAIN)

    def _count(self, scans: list[_Scan]) -> list[tuple[int, list[int]]]:
        """Each body's length, and what each scan finds in it."""
        # A command asks once, and is quicker for keeping nothing. A program asks again.
        if self._asked and not self._kept:
            self.keep()
        self._asked = True
        read = self._kept.__getitem__ if self._kept else self._forms
        lowers = any(scan.form == _LOWERED for scan in scans)

        def count(positions: list[int]) -> list[tuple[int, list[int]]]:
            counted = []
            for text, as_words in map(read, positions):
                lowered = text.decode().lower().encode() if lowers and not text.isascii() else b""
                forms = (text, as_words, lowered)
                counts = [forms[form].count(needle, 0, end) for _, form, needle, end in scans]
                counted.append((len(text), counts))
            return counted

        return parallel_map(count, list(range(self._size)), _WORTH_TWO_PROCESSES)


def half_counts(lengths: Sequence[int]) -> list[float]:
    """How often each body must have a word to get half of its weight: more often in a long one."""
    mean = sum(lengths) / (len(lengths) or 1)
    return [_K1 * (1 - _B + _B * length / (mean or 1)) for length in lengths]


def words_to_scan(size: int) -> tuple[int, int]:
    """How many of a query's words are counted in whole bodies, and how many more in openings."""
    return max(_FEWEST_WHOLE, _WHOLE_BODIES // size), _OPENING_BYTES // (_SHORTEST_OPENING * size)


def opening_length(size: int, words: int) -> int:
    return _OPENING_BYTES // (words * size or 1)


def scans_for(word: str) -> list[tuple[int, bytes]]:
    """What to count, and in which form of a text."""
    if not word.isascii():
        return [(_AS_IT_IS if is_cjk(word) else _LOWERED, word.encode())]
    term = root = stem(word)
    while not word.startswith(root):  # as `capabl` does not begin `capability`
        root = root[:-1]
    if len(root) >= _SHORTEST_ROOT:
        return [(_AS_WORDS, f" {root}".encode())]
    return [(_AS_WORDS, f" {form} ".encode()) for form in {word, term, f"{term}s"}]

"""Text as the terms that prompts and skills are compared by."""

import re
import unicodedata
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
# Patterns over these ranges are slow to compile, so this one waits until it is needed.
_WORD = rf"[^\W_{_CJK}]+|[{_CJK}]+"
# Small letters and digits, with a space for every other byte.
PLAIN = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256)).lower()
_SPELLED_OUT = {"c++": "cpp ", "c#": "csharp ", "f#": "fsharp "}

# fmt: off
_STOP_WORDS = frozenset([
    "a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "as", "at",
    "be", "because", "been", "being", "both", "but", "by", "can", "could", "d", "did", "do",
    "does", "doesn", "doing", "don", "e", "each", "eg", "etc", "for", "from", "g", "get", "give",
    "got", "had", "has", "have", "he", "help", "helps", "her", "here", "his", "how", "i", "if",
    "in", "into", "is", "isn", "it", "its", "just", "let", "like", "ll", "m", "may", "me", "might",
    "more", "most", "much", "must", "my", "need", "needs", "no", "not", "now", "of", "on", "or",
    "other", "our", "out", "own", "please", "re", "s", "she", "should", "so", "some", "such", "t",
    "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those",
    "to", "too", "up", "us", "use", "used", "uses", "using", "ve", "very", "via", "want", "wants",
    "was", "we", "were", "what", "when", "whenever", "where", "whether", "which", "while", "who",
    "why", "will", "with", "would", "you", "your",
    "使用", "用于", "适用", "需要", "可以", "如何", "怎么", "什么", "这个", "一个", "一下", "我们",
    "帮我", "进行",
    *"的了和与或在是我你们这那个把请吗呢吧当时为就也都及其",
])
# fmt: on
_FILLERS = frozenset(["a", "an", "the", "this", "these", "that", "my", "our", "your", "some"])
_stemmer = Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=200_000)
def _term_of(word: str) -> str:
    return "" if word in _STOP_WORDS else stem(word)


def is_cjk(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff" or "\uac00" <= word[0] <= "\ud7af"


def folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).lower()


def _runs(text: str) -> list[str]:
    """Words, and unbroken runs of Chinese."""
    text = folded(text)
    if "+" in text or "#" in text:
        for sign, word in _SPELLED_OUT.items():
            text = text.replace(sign, word)
    if text.isascii():
        return text.encode().translate(PLAIN).decode().split()
    return re.findall(_WORD if max(text) >= _CJK[0] else r"[^\W_]+", text)


def _all_words(text: str) -> list[str]:
    """Chinese has no spaces, so it gives its characters and their pairs."""
    runs = _runs(text)
    if "".join(runs).isascii():
        return runs
    found = []
    for run in runs:
        if is_cjk(run):
            found += [run[at : at + size] for at in range(len(run)) for size in (1, 2)][:-1]
        else:
            found.append(run)
    return found


def words(text: str) -> list[str]:
    """The words of a text, without stop words and not stemmed."""
    return [word for word in _all_words(text) if word not in _STOP_WORDS]


def word_tables() -> dict[str, object]:
    """What `words` goes by, for the report's search.js."""
    return {"cjk": _CJK, "spelled_out": _SPELLED_OUT, "stop_words": sorted(_STOP_WORDS)}


def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of its `words`."""
    found = _runs(text) if text.isascii() else _all_words(text)
    return list(filter(None, map(_term_of, found)))


def phrase_form(text: str) -> str:
    """The stems between spaces, so that a substring test finds one phrase in another."""
    parts = []
    for run in _runs(text):
        if run not in _FILLERS:
            parts += list(run) if is_cjk(run) else [stem(run)]
    return f" {' '.join(parts)} "


def is_significant(term: str) -> bool:
    """A lone Chinese character helps to rank, but is in too many words to prove anything."""
    return len(term) > 1 or not is_cjk(term)

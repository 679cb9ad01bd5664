"""Lints on the bytes of any file that a skill ships: secrets, and characters that nobody sees."""

import re
import unicodedata
from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, Span, warning

# Each starts with a literal, which `re` finds quickly. Only formats that issuers publish are here.
_SECRETS = {
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36,}|ithub_pat_\w{60,})",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abprs]-[0-9]{8,}-[A-Za-z0-9-]{16,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{8,}/B\w{8,}/\w{20,}",
    "an API key": r"sk-(?:(?:ant|proj|svcacct|or)-[\w-]{32,}|[A-Za-z0-9]{32,})",
    "a Stripe key": r"_live_(?<=[rs]k_live_)[A-Za-z0-9]{20,}",
    "a Google API key": r"AIza[\w-]{35}",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a private key": r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){1,40}[A-Za-z0-9+/]{40,}",
}
_PATTERNS = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _SECRETS.items()}
_MADE_UP = re.compile(r"example|your|fake|dummy|sample|redacted|x{5}|0{6}", re.I)
_FEWEST_CHARACTERS = 8  # different ones; a real key has many more

_INVISIBLE = re.compile(
    "[\u200b-\u200d\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\U000e0000-\U000e01ef]+"
)
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")  # such as that of Wales


def secrets(text: str, start: Span) -> Iterator[Diagnostic]:
    kinds = {}
    for kind, pattern in _PATTERNS.items():
        for found in filter(_is_real, pattern.finditer(text)):
            missed = 2 if found[0].startswith("_live_") else 0  # Stripe's is found by its middle
            kinds[found.start() - missed, found.end()] = kind
    for part, span in zip(parts := sorted(kinds), start.each(text, parts), strict=True):
        message = f"this looks like {kinds[part]}, and it is copied to every tool"
        advice = "revoke it, and have the skill read it from the environment"
        yield Diagnostic("warning", "secret", message, span, advice, quotable=False)


def _is_real(key: re.Match[str]) -> bool:
    before = key.string[key.start() - 1 : key.start()]
    in_a_word = before.isalnum() and before.isascii() and not key[0].startswith("_")
    return not (in_a_word or _MADE_UP.search(key[0]) or len(set(key[0][-20:])) < _FEWEST_CHARACTERS)


def hidden_unicode(text: str, start: Span) -> Iterator[Diagnostic]:
    """Reports the first invisible character in a file, with a count of the rest."""
    if text.isascii():
        return
    if runs := [run for run in _INVISIBLE.finditer(text) if not _is_spelling(text, run)]:
        first, total = runs[0][0][0], sum(len(run[0]) for run in runs)
        name = unicodedata.name(first, "unassigned").lower()
        more = f", and {total - 1:,} more invisible characters" if total > 1 else ""
        character = f"U+{ord(first):04X} ({name})"
        message = f"a model reads {character} here{more}, which a reviewer cannot see"
        span = start.within(text, *runs[0].span())
        yield warning("hidden-unicode", message, span, "remove it, or write it as an escape")


def _is_spelling(text: str, run: re.Match[str]) -> bool:
    """Emoji, Persian, Indic scripts and variants of Chinese characters need some of these."""
    start, end = run.span()
    if start and (flag := _FLAG.match(text, start - 1)):
        return flag.end() == end
    is_joiner = run[0] in ("\u200c", "\u200d") or (len(run[0]) == 1 and run[0] >= "\U000e0100")
    return is_joiner and not text[start - 1 : start].isascii()

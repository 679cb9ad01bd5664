"""Lints on the bytes of any file that a skill ships: secrets, and characters that nobody sees."""

import re
import unicodedata
from collections.abc import Iterator

from skillc.checks.lints.sample_keys import why_sample
from skillc.credentials import tokens_in
from skillc.diagnostics import Diagnostic, Severity, Span

_UNSEEN = "[\u200b-\u200d\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\U000e0000-\U000e01ef]"
_INVISIBLE = re.compile(f"{_UNSEEN}{_UNSEEN}*")  # `re` finds this twice as fast as with `+`
_ENCODING = re.compile("[\U000e0000-\U000e01ef]")  # each stands for a letter or a byte
# Pasting brings marks for left to right, which reorder nothing by themselves.
_REVERSING = re.compile("[\u202b\u202e\u2067\u2068]")
_SHORTEST_ROW = 4
_DATA = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xml", ".srt", ".vtt", ".log")
_ASCII = bytes(range(128))
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")  # such as that of Wales


def secrets(text: str, start: Span, asset: str) -> Iterator[Diagnostic]:
    """`asset` is the file's path in its skill. It is empty for the skill's own text."""
    kinds = tokens_in(text)
    for part, span in zip(parts := sorted(kinds), start.each(text, parts), strict=True):
        severity: Severity = "warning"
        message = f"this looks like {kinds[part]}, and it is copied to every tool"
        advice = "revoke it, and have the skill read it from the environment"
        if reason := why_sample(text, *part, asset):
            severity, message = "note", f"this looks like {kinds[part]}, but {reason}"
            advice = f"if it is real, {advice}"
        yield Diagnostic(severity, "secret", message, span, advice, quotable=False)


def hidden_unicode(text: str, start: Span, asset: str) -> Iterator[Diagnostic]:
    """Reports one invisible character in a file, with a count of the rest."""
    if not (runs := invisible_runs(text)):
        return
    concealing = [run for run in runs if _conceals(run[0], asset)]
    shown, total = (concealing or runs)[0], sum(len(run[0]) for run in runs)
    first = shown[0][0]
    name = unicodedata.name(first, "unassigned").lower()
    more = f", and {total - 1:,} more invisible characters" if total > 1 else ""
    message = f"a model reads U+{ord(first):04X} ({name}) here{more}, which a reviewer cannot see"
    severity: Severity = "warning" if concealing else "note"
    span = start.within(text, *shown.span())
    yield Diagnostic(
        severity, "hidden-unicode", message, span, "remove it, or write it as an escape"
    )


def _conceals(run: str, asset: str) -> bool:
    """Collected data has whatever marks its authors typed, and nobody reviews it by eye."""
    if _ENCODING.search(run):
        return True
    # A row of one kind spells nothing, and one in which none comes twice is a program's list.
    may_spell = len(run) >= _SHORTEST_ROW and 1 < len(set(run)) < len(run)
    return bool(may_spell or _REVERSING.search(run)) and not asset.endswith(_DATA)


def invisible_runs(text: str) -> list[re.Match[str]]:
    if text.isascii() or not _INVISIBLE.search(_without_ascii(text)):
        return []
    return [run for run in _INVISIBLE.finditer(text) if not _is_spelling(text, run)]


def _without_ascii(text: str) -> str:
    """Most texts shrink to a few dashes and quotes, and are then searched four times as fast."""
    return text.encode(errors="replace").translate(None, _ASCII).decode()


def _is_spelling(text: str, run: re.Match[str]) -> bool:
    """Emoji, Persian, Indic scripts and variants of Chinese characters need some of these."""
    start, end = run.span()
    if start and (flag := _FLAG.match(text, start - 1)):
        return flag.end() == end
    is_joiner = run[0] in ("\u200c", "\u200d") or (len(run[0]) == 1 and run[0] >= "\U000e0100")
    return is_joiner and not text[start - 1 : start].isascii()

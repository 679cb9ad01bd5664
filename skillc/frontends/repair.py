"""Error recovery for YAML: sentences that need quotes, and were typed without them."""

import re

from skillc import lazy
from skillc.frontends.nodes import quote

_ENTRY = lazy.pattern(r"( *(?:- +)*(?:[\w.-]+:[ \t]+)?)(\S.*)")
# A value that opens a quote or bracket is YAML, and broken, unless it closes it and goes on.
_CLOSED_AND_CONTINUED = lazy.pattern(
    r"""(?:\[[^\[\]]*\]|"[^"]*"|'[^']*')[ (]*[^\s#\],].*(?<!["'])"""
)
_LOOK_BACK = 40


def quote_sentence(lines: list[str], failed: int) -> bool:
    """Quote the plain value that reaches the line where parsing failed, keeping line numbers."""
    failed = min(failed, len(lines) - 1)
    for number in range(failed, max(-1, failed - _LOOK_BACK), -1):
        entry = _ENTRY.fullmatch(lines[number].rstrip())
        if not entry or not entry[1].strip():
            continue
        lead, value = entry.groups()
        indent = len(lead) - len(lead.lstrip(" -") if ":" in lead else lead.lstrip())
        last = number
        while last + 1 < len(lines) and _continues(lines[last + 1], indent):
            last += 1
        if last < failed or not _is_sentence(value):
            return False
        rest = [line.strip() for line in lines[number + 1 : last + 1]]
        sentence = " ".join([value, *rest])
        if not re.search(r":(\s|$)|\s#|^[^\w]", sentence):
            return False
        lines[number : last + 1] = [lead + quote(sentence)] + [""] * len(rest)
        return True
    return False


def _continues(line: str, indent: int) -> bool:
    """An indented `key: value` is a mistake to report, not the rest of a sentence."""
    deeper = line.startswith(" " * (indent + 1)) and bool(line.strip())
    return deeper and not re.match(r"\s*(?:[a-z_-]+:(?:\s|$)|- )", line)


def _is_sentence(value: str) -> bool:
    if value[0] in "[\"'":
        return bool(_CLOSED_AND_CONTINUED.fullmatch(value))
    if value[0] in "|>":
        return " " in value and not re.match(r"\S+\s+#", value)
    return value.startswith("{{") or (value[0] not in "{#" and not re.fullmatch(r"[\w.-]+:", value))


def sentence_with_hash(value: str, line: str) -> tuple[str, bool]:
    """What to read where YAML saw a comment, and whether that is a guess.

    `Fix ticket #12` goes on. `Deploy it.  # keep short` does not. `the # of rows` may.
    """
    rest = line[len(value) :]
    if re.match(r"\s#\S", rest):
        return re.split(r"(?<!\s)\s\s++#\s", line, maxsplit=1)[0], False
    if value.endswith((".", "!", "?", "。")) or re.match(r"\s\s|\t", rest):
        return value, False
    return line, True

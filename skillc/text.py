"""Measuring, shortening and splitting text."""

import re
from hashlib import sha256

from skillc import lazy

DIGEST_LENGTH = 20
_NOT_BLANK = lazy.pattern(r"\S")
_WIDE_SPACE = lazy.pattern(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_SENTENCE_END = lazy.pattern(r"[.!?](?=\s)|[。！？]")
# With the word after it, which may turn plural.
_FIGURE = lazy.pattern(r"(`[^`]*`)|(?<![\w./-])\d(?:[\d,.]*\d)?(?![\w/-]|\.\w)(?: [a-z]+\b)?")


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:DIGEST_LENGTH]


def size(text: str) -> int:
    """In bytes."""
    return len(text) if text.isascii() else len(text.encode())


def estimate_tokens(text: str) -> int:
    """Four bytes to a token, the rule that Codex budgets by."""
    return -(-size(text) // 4)


def width(text: str) -> int:
    """The length that a tool written in JavaScript sees, never less than `len`."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_printable(text: str) -> bool:
    """`str.isprintable` refuses a wide or no-break space, which names of files often have."""
    return text.isprintable() or _WIDE_SPACE.sub(" ", text).isprintable()


def without_figures(message: str) -> str:
    """The same whatever it counts. A number in backticks, a name or a path stays."""
    return _FIGURE.sub(lambda found: found[1] or "#", message)


def trim(text: str, start: int = 0) -> str:
    """A Markdown text from `start`, without the blank lines around it."""
    first = len(text) if (found := _NOT_BLANK.search(text, start)) is None else found.start()
    end = len(text)
    if text[-2:-1].strip() and text.endswith("\n"):  # the usual ending, which needs no second copy
        end -= 1
    return text[max(start, text.rfind("\n", start, first) + 1) : end].rstrip()


def shorten(text: str, limit: int) -> str:
    """Cut at the last sentence that fits, or else at a word."""
    if width(text) <= limit:
        return text
    head = text.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
    ends = [match.end() for match in _SENTENCE_END.finditer(text, 0, len(head) + 1)]
    if fitting := [end for end in ends if limit // 4 <= end <= len(head)]:
        return text[: fitting[-1]]
    word_end = head.rfind(" ")
    return (head[:word_end] if word_end > limit // 2 else head[:-1]).rstrip(" ,;:") + "…"


def split_outside_brackets(text: str, separators: str = ",") -> list[str]:
    """Split a typed list, leaving `*.{ts,tsx}` and `Bash(git add:*)` whole."""
    pieces, depth, start = [], 0, 0
    for match in re.finditer(f"[(){{}}{separators}]", text):
        if match[0] in "({":
            depth += 1
        elif match[0] in ")}":
            depth = max(0, depth - 1)
        elif not depth:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [piece.strip() for piece in [*pieces, text[start:]] if piece.strip()]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")

"""A description for a rule that has none, from its own opening."""

import re

from skillc.text import one_line, shorten

_LIMIT = 200  # characters
_OPENING = 4000
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)", re.DOTALL | re.MULTILINE)
_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*+]|\d+[.)])[ \t])|\n\s*\n|^(#{1,6}[ \t].*)$", re.MULTILINE)
_MARKUP = re.compile(r"^[\s>]*(?:#+|[-*+]|\d+[.)]|//)\s+|\*\*|</?\w+>|!\[[^\]]*\]\([^)]*\)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")


def summary(body: str, name: str) -> str:
    """Its title if it starts with one, and its first paragraph or item."""
    pieces = _ITEM.split(_HIDDEN.sub("", body[:_OPENING]))
    worded = [piece for piece in pieces if piece and re.search(r"\w", _plain(piece))][:8]
    prose = [piece for piece in worded if not piece.lstrip().startswith("#")]
    title = _plain(worded[0]) if worded and worded[0] not in prose else ""
    first = _plain(prose[0]) if prose else ""
    joined = f"{title.rstrip('.:')}: {first}" if title and first else title or first
    return shorten(joined.rstrip(":") or name.replace("-", " ").capitalize(), _LIMIT)


def _plain(markdown: str) -> str:
    return one_line(_LINK.sub(r"\1", _MARKUP.sub("", markdown)))

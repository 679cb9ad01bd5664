"""What people type around a glob, and is no part of it: comments, quotes and backslashes."""

import re

_SMART_QUOTES = "“”„‘’«»「」"
_QUOTES = _SMART_QUOTES + "\"'`"


def without_comment(text: str) -> str:
    return re.sub(r"\s#(?:[ \t].*|$)", "", text).rstrip() if "#" in text else text


def mended(typed: str) -> str:
    """Raises a ValueError that says what was expected, where it could mean two things."""
    text = without_comment(typed).strip(_QUOTES + " ")
    sign = "!" * text.startswith("!")
    glob = text.removeprefix("!").lstrip(_QUOTES)
    if re.search(r"(?:^|\s)#", glob):
        raise ValueError("a glob without a comment (write `[#]` for a `#` in a name)")
    if re.search(f'[{_SMART_QUOTES}"]', glob):
        raise ValueError("a glob without quotes in it (write `?` for one in a name)")
    if "\\" in glob:
        glob = _without_backslashes(glob)
    if glob.startswith("./"):
        glob = glob[2:] if "/" in glob[2:-1] else glob[1:]
    if not glob:
        raise ValueError("a glob")
    return sign + glob


def _without_backslashes(glob: str) -> str:
    """An escape gets a spelling that every tool knows. The others are Windows's separators."""
    glob = re.sub(r"\\\[([^\\/]*)\\\]", r"[[]\1]", glob)
    glob = re.sub(r"\\\(([^\\/]*)\\\)", r"(\1)", glob).replace("\\ ", " ")
    may_be_escape = r"\\[^\w\\]" if "/" in glob else r"\\[]),}#!]|(?<!\*)\*\\\."
    if re.search(may_be_escape, glob):
        raise ValueError("a glob without backslashes (write `/` after a folder, `[*]` for a `*`)")
    return re.sub(r"\\+", "/", glob)

"""Whether two versions of a file differ only as a formatter, such as Prettier, makes them.

"same" proves that the meaning is equal. "similar" is strong evidence and no proof, so nothing
may be destroyed on its word. Every doubt is "different".
"""

from skillc.formatting.kinds import KINDS, Likeness

__all__ = ["Likeness", "likeness", "may_be_formatted"]

_MOST_BYTES = 1024 * 1024


def may_be_formatted(path: str) -> bool:
    return _ending(path) in KINDS


def likeness(one: bytes, other: bytes, path: str) -> Likeness:
    if one == other:
        return "same"
    if max(len(one), len(other)) > _MOST_BYTES or b"\0" in one or b"\0" in other:
        return "different"
    from skillc.formatting.compare import compare

    try:
        return compare(_text(one), _text(other), KINDS.get(_ending(path), ""))
    except (ValueError, RecursionError):  # not UTF-8, malformed, or past a bound
        return "different"


def _ending(path: str) -> str:
    _, dot, ending = path.rpartition(".")
    return ending.lower() if dot else ""


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")

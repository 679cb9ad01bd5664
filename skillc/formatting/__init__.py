"""Whether two versions of a file differ only as a formatter, such as Prettier, makes them.

"same" proves that the meaning is equal. "similar" is strong evidence and no proof, so nothing
may be destroyed on its word. Every doubt is "different".
"""

from typing import Literal

Likeness = Literal["same", "similar", "different"]

# By a file's ending or a fence's label.
KINDS = {
    **dict.fromkeys(["md", "mdc", "markdown"], "markdown"),
    **dict.fromkeys(["json", "jsonc", "json5"], "json"),
    **dict.fromkeys(["yaml", "yml"], "yaml"),
    **dict.fromkeys(["js", "mjs", "cjs", "jsx", "javascript"], "script"),
    **dict.fromkeys(["ts", "mts", "cts", "tsx", "typescript"], "script"),
    **dict.fromkeys(["css", "scss", "less", "pcss", "postcss"], "style"),
    **dict.fromkeys(["graphql", "gql"], "graphql"),
    **dict.fromkeys(["html", "htm", "vue"], "html"),
    "toml": "command",
}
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

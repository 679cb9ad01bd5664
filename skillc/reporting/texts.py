"""The texts of one skill for the page: rendered for reading, and as each tool gets it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from skillc.diagnostics import SkillcError
from skillc.reporting.details import copies
from skillc.reporting.inventory import InventoryItem
from skillc.reporting.withholding import has_secret

_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_MOST_RENDERED = 200_000  # characters


class SkillTexts(Struct):
    pieces: list[str]  # shared, since most files have one body
    files: list[list[int]]  # each file of `Details.written`, as numbers of pieces
    body: int  # the piece to read
    html: str  # that piece, rendered. Empty where it is shown as plain text


def texts_of(item: InventoryItem) -> SkillTexts:
    pieces: dict[str, int] = {}
    files, bodies = [], []
    for content, body in _outputs(item):
        parts = content.partition(body) if body else (content,)
        files.append([pieces.setdefault(part, len(pieces)) for part in parts if part])
        bodies.append(body)
    # The longest, since some tools get only a pointer to the text.
    body = max(bodies, key=len, default="") or _as_written(item)
    number = pieces.setdefault(body, len(pieces))
    return SkillTexts(list(pieces), files, number, inert_html(body))


def _outputs(item: InventoryItem) -> Iterator[tuple[str, str]]:
    """Each file's content, and the body in it. A source in place comes first."""
    if not item.entry:
        return
    if item.skill.origin.in_place:
        content = item.scope.compilation.files.read_text(item.skill.origin.path)
        yield content, item.scope.scan.whole(item.entry.declared).instructions
    rendered = {}
    for scope, entry, place, _ in copies(item.scope, item.entry):
        if scope not in rendered:
            _, rendering = scope.render(entry.declared, entry.context)
            rendered[scope] = {text.place.path: text for text in rendering.texts}
        text = rendered[scope][place.path]
        yield text.content, text.body


def _as_written(item: InventoryItem) -> str:
    """Of a skill that is not built. A report's permissions only protect those that are."""
    if not item.skill.origin.private:
        with suppress(SkillcError):
            return item.scope.scan.whole(item.scope.declared[item.skill.key]).instructions
    return ""


def inert_html(markdown: str) -> str:
    """HTML that runs nothing and loads nothing: raw HTML stays text, and an image is its words.

    Empty for a huge text, and for one with a secret, which escaping would hide from a report.
    """
    if len(markdown) > _MOST_RENDERED or has_secret(markdown):
        return ""
    parser = _parser()
    tokens = parser.parse(markdown)
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the page's policy forbids
        if token.type in ("heading_open", "heading_close"):  # the page has the first two levels
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        for child in token.children or ():
            _disarm(child)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _disarm(token: Token) -> None:
    if token.type == "image":
        token.type, token.content = "text", f"[{token.content or token.attrs['src']}]"
        token.children = None
    elif token.type == "link_open":
        target = str(token.attrs["href"])
        if _WEB_ADDRESS.match(target):
            token.attrs = {"href": target, "target": "_blank", "rel": "noopener noreferrer"}
        else:
            token.attrs = {"title": target}


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])

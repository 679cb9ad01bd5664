"""Markdown files that start with YAML between `---` lines."""

import re

from msgspec import Struct

from skillc.diagnostics import SkillcError, Span, error
from skillc.frontends.nodes import Node
from skillc.frontends.spans import stripped
from skillc.frontends.yaml_tree import parse_with_repairs
from skillc.text import trim

# People put blank lines and licence comments above the frontmatter.
_OPENING = re.compile(r"((?:\s++|<!--(?>.*?-->))*+)---[ \t]*\n", re.DOTALL)
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class SplitText(Struct, frozen=True):
    header: str | None  # padded with empty lines, so that line numbers are the file's
    body: str
    span: Span  # of the body, from any comment above the frontmatter


def split(text: str, path: str) -> SplitText:
    opening = _OPENING.match(text)
    if not opening:
        return SplitText(None, trim(text), stripped(Span(path, 1), text))
    above = text.count("\n", 0, opening.end())
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        message = "the frontmatter that starts here never ends"
        advice = "close it with a line of `---`"
        raise SkillcError(error("yaml-syntax", message, Span(path, above, 1, 3), advice))
    header = "\n" * above + text[opening.end() : closing.start() + 1]
    body, start = trim(text, closing.end()), closing.end()
    if comment := opening[1].strip():
        body, start = f"{comment}\n\n{body}".rstrip(), 0
    return SplitText(header, body, stripped(Span(path, 1), text, start))


def parse(text: str, path: str) -> tuple[dict[str, Node], Node, str]:
    """The keys of the frontmatter, the body, and the frontmatter's text if it is valid YAML."""
    parts = split(text, path)
    header, repaired = parse_with_repairs(parts.header or "", path)
    if not isinstance(header.value, dict):
        message = f"frontmatter takes `key: value` lines, but has {header.described}"
        advice = "put a space after each colon"
        raise SkillcError(error("yaml-syntax", message, header.span, advice))
    valid = repaired if repaired == parts.header else ""
    return header.value, Node(parts.body, parts.span), valid

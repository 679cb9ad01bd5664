"""Markdown files that start with YAML between `---` lines."""

import re

from msgspec import Struct

from skillc.diagnostics import SkillcError, Span, error
from skillc.frontends.nodes import Node
from skillc.frontends.yaml_tree import parse_with_repairs
from skillc.text import trim

# People put blank lines and licence comments above the frontmatter.
_OPENING = re.compile(r"((?:\s++|<!--(?>.*?-->))*+)---[ \t]*\n", re.DOTALL)
_BLANK = re.compile(r"\s*")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class SplitText(Struct, frozen=True):
    header: str | None  # padded with empty lines, so that line numbers are the file's
    body: str
    body_line: int


def split(text: str, path: str) -> SplitText:
    opening = _OPENING.match(text)
    if not opening:
        return SplitText(None, trim(text), _first_line(text, 0))
    above = text.count("\n", 0, opening.end())
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        message = "the frontmatter that starts here never ends"
        advice = "close it with a line of `---`"
        raise SkillcError(error("yaml-syntax", message, Span(path, above, 1, 3), advice))
    header = "\n" * above + text[opening.end() : closing.start() + 1]
    body, line = trim(text, closing.end()), _first_line(text, closing.end())
    if comment := opening[1].strip():
        body, line = f"{comment}\n\n{body}".rstrip(), line - comment.count("\n") - 2
    return SplitText(header, body, line)


def _first_line(text: str, start: int) -> int:
    blank = _BLANK.match(text, start)
    return text.count("\n", 0, blank.end() if blank else start) + 1


def parse(text: str, path: str) -> tuple[dict[str, Node], Node]:
    """The keys of the frontmatter, and the body."""
    return parse_with_header(text, path)[:2]


def parse_with_header(text: str, path: str) -> tuple[dict[str, Node], Node, str]:
    """Also the frontmatter's text, provided that it is valid YAML."""
    parts = split(text, path)
    header, is_repaired = parse_with_repairs(parts.header or "", path)
    if not isinstance(header.value, dict):
        message = f"frontmatter takes `key: value` lines, but has {header.described}"
        advice = "put a space after each colon"
        raise SkillcError(error("yaml-syntax", message, header.span, advice))
    valid = "" if is_repaired else parts.header or ""
    return header.value, Node(parts.body, Span(path, parts.body_line)), valid

"""The lint on a block of code that never ends."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from skillc.diagnostics import Diagnostic, Severity, Span
from skillc.markdown import Code, fence_lines, is_code_span, starts_item

MARKDOWN = (".md", ".mdc")
_OF_DOCUMENTS = ("", "markdown", "md", "mdx", "text", "txt")
_CODE_INDENT = 4


def unclosed_fence(text: str, start: Span, is_main: bool) -> Iterator[Diagnostic]:
    """A warning if the block swallows a section of a skill's main text, and otherwise a note.

    So is a sample of a document with blocks of its own, which a model reads as it is meant.
    """
    if not _may_be_open(text):
        return
    code = Code(text)
    last = code.fence_around(len(text))
    if not last or not text[last.end() :].strip():
        return
    severity: Severity = "warning" if is_main and "\n## " in text[last.end() :] else "note"
    if _indent(last):  # it ends with its list item or quotation
        severity = "note"
    if inner := _first_nested(text, code):
        opening = code.fence_around(inner.start()) or last
        is_quoted = _indent(inner) >= _indent(opening) + _CODE_INDENT  # as in a docstring
        if is_quoted or opening[2].strip().lower() in _OF_DOCUMENTS:
            severity = "note"
        line = start.within(text, *inner.span()).line
        message = f"this block is still open at line {line}, where another starts"
        advice = "close it, or give it a longer fence than the blocks inside it"
    else:
        opening = last
        message = "this block is never closed, so all that follows it reads as code"
        advice = f"end it with {last[1]}"
    span = start.within(text, *opening.span(1))
    yield Diagnostic(severity, "unclosed-fence", message, span, advice)


def is_meant_as_code(text: str, line: int) -> bool:
    """Whether a line outside any block lies in one as its author counts: people nest blocks with
    fences of one length, and Markdown then ends the outer with the first inner."""
    if "```" not in text:
        return False
    depth = 0
    position = sum(len(one) + 1 for one in text.split("\n", line)[: line - 1])
    for fence in filterfalse(is_code_span, fence_lines(text)):
        is_later = fence.start() > position
        if is_later and not depth:
            return False
        is_opening = bool(fence[2].strip()) or not depth
        depth += 1 if is_opening else -1
        if is_later and not depth:
            return True
    return False  # the outer block never ends, so nothing is known


def _indent(fence: re.Match[str]) -> int:
    return fence.start(1) - fence.start()


def _may_be_open(text: str) -> bool:
    """Spares most texts the scan: their fences are all alike, and every second one is bare."""
    if "~~~" in text or "````" in text:
        return True
    parts = text.split("```")
    return len(parts) % 2 == 0 or any(part[:1] not in ("", "\n") for part in parts[2::2])


def _first_nested(text: str, code: Code) -> re.Match[str] | None:
    """A fence that names a language inside a block, and whose end will close that block."""
    for line in fence_lines(text):
        outer = code.fence_around(line.start())
        is_inside = outer and outer.start() != line.start() and line[1].startswith(outer[1])
        if is_inside and line[2].strip() and not starts_item(line):
            return line
    return None

"""Indented code. Only a parser can tell it from the text of a list, and few texts need one."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from skillc import lazy

if TYPE_CHECKING:
    from markdown_it.token import Token

_INDENTED = lazy.pattern(r"[ >*+.)\d-]{0,40}?(?: {4}|\t)")
# A line of a paragraph, which indented code cannot interrupt.
_PROSE = lazy.pattern(r" {0,3}(?:[-*+] |\d+[.)] )?[*_\[]{0,2}[^\W\d_]")
_MOST_LINES = 50  # to look back


class IndentedCode:
    """Answers whether a position lies in it."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __contains__(self, position: int) -> bool:
        return self._is_possible(position) and bisect_right(self._edges, position) % 2 == 1

    def _is_possible(self, position: int) -> bool:
        text = self._text
        start = text.rfind("\n", 0, position) + 1
        for number in range(_MOST_LINES):
            if not (indent := _INDENTED.match(text, start)):
                return number > 0 and not _PROSE.match(text, start)
            is_plain = indent[0].isspace() and text[indent.end() : indent.end() + 1].strip()
            if not start or not (is_plain or text.startswith("     ", start)):
                return True
            start = text.rfind("\n", 0, start - 1) + 1
        return True

    @cached_property
    def _edges(self) -> list[int]:
        """Starts and ends, alternating."""
        from markdown_it import MarkdownIt

        parser = MarkdownIt()
        tokens: list[Token] = []
        parser.block.parse(self._text.replace("\r", " "), parser, {}, tokens)
        starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        edges = []
        for token in tokens:
            if token.type == "code_block" and token.map:
                edges += [starts[line] for line in token.map]
        return edges

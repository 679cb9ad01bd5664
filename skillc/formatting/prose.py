"""Markdown as CommonMark with tables. Text is parsed only in the blocks that differ."""

import re
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

_MOST_NESTING = 24
_MOST_LINES = 30_000
_MOST_TOKENS = 150_000
_MOST_BRACKETS = 5000  # in the blocks that differ: each makes the parser look ahead
_PARSER = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": _MOST_NESTING})
_PARSER.enable(["table", "strikethrough"])
# Chinese and Japanese have no spaces between words, so a line may wrap anywhere.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_WRAP = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_SPACES = re.compile(r"[ \t\n]+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"(?<![^\s|]):?-++:?(?=\s*\|)|\|\s*+:?-++:?(?![^\s|])|\A-+\Z")
_BRACKETED_TARGET = re.compile(r"(?<=\]\()<([^<>]*)>")
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_WORD = re.compile(
    rf"(?<!`)(`++)(.{{1,2000}}?)(?<!`)\1(?!`)|((?:\\?[*_])++)|[^\W_{_UNSPACED}]+|[^\s\\|]", re.S
)


class _Tokens(list[Token]):
    """A short table can have a great many empty cells."""

    def append(self, token: Token) -> None:
        if len(self) > _MOST_TOKENS:
            raise ValueError("too many blocks")
        super().append(token)


class _Depth(NamedTuple):
    """Of a list item."""

    parsed: int  # by CommonMark
    indented: int  # as it looks


class Blocks:
    def __init__(self, text: str) -> None:
        lines = text.split("\n")
        if len(lines) > _MOST_LINES:
            raise ValueError("too many lines")
        self._lines = lines
        self._definitions: dict[str, Any] = {}
        self._tokens = _Tokens()
        _PARSER.block.parse(text + "\n", _PARSER, self._definitions, self._tokens)
        self.code: list[tuple[str, str]] = []  # each block's label and text
        columns = 0
        for token in self._tokens:
            if token.level >= _MOST_NESTING - 1:
                raise ValueError("the parser drops text that is nested so deeply")
            if token.type in ("fence", "code_block"):
                self.code.append((" ".join(token.info.split()), token.content))
                token.type, token.content = "code", ""
            elif token.type == "definition":
                token.content = " ".join(token.meta[key] for key in ("id", "url", "title"))
            elif token.type == "table_open":
                columns = 0
            elif token.type == "th_open":
                columns += 1
            elif token.type == "tr_open" and token.map and columns:
                # The parser drops the cells that the heading has no column for.
                row = lines[token.map[0]].lstrip(" \t>").removeprefix("|")
                token.content = "|".join(_CELL_BORDER.split(row)[columns:]).strip(" |")

    def parse_equals(self, other: "Blocks") -> bool:
        """Whether both parse to the same tokens, apart from the contents of code blocks."""
        if list(map(_shape, self._tokens)) != list(map(_shape, other._tokens)):
            return False
        brackets = 0
        for mine, theirs in zip(self._tokens, other._tokens, strict=True):
            if mine.content == theirs.content:
                continue
            brackets += mine.content.count("[") + theirs.content.count("[")
            if mine.type != "inline" or brackets > _MOST_BRACKETS:
                return False
            if self._spans(mine) != other._spans(theirs):
                return False
        return True

    def _spans(self, block: Token) -> list[object]:
        spans: list[object] = []
        text = []
        for token in _PARSER.inline.parse(block.content, _PARSER, self._definitions, []):
            if token.type in ("text", "text_special", "softbreak"):
                text.append(" " if token.type == "softbreak" else token.content)
            else:
                before = _unwrapped("".join(text))
                spans += [before, _shape(token), token.content]
                if before.endswith("/"):  # `a/*/b/*` parses as emphasis, but is a glob
                    spans.append(token.markup)
                text = []
        return [*spans, _unwrapped("".join(text))]

    def nests_like(self, other: "Blocks") -> bool:
        """Whether each list item has the same depth in both, as parsed or as it looks. Some
        formatters take any indented item for a nested one, and indent it until it is."""
        mine, theirs = self._depths(), other._depths()
        if len(mine) != len(theirs):  # a formatter misread where the items are
            return True
        pairs = zip(mine, theirs, strict=True)
        return all(a.parsed == b.parsed or a.indented == b.indented for a, b in pairs)

    def _depths(self) -> list[_Depth]:
        depths = []
        indents: list[int] = []
        for token in self._tokens:
            if token.level == 0 and token.nesting == 1 and "list" not in token.type:
                indents = []
            if token.type == "list_item_open" and token.map:
                line = self._lines[token.map[0]].expandtabs(4)
                indent = len(line) - len(line.lstrip(" >"))
                indents = [*(outer for outer in indents if outer < indent), indent]
                depths.append(_Depth(token.level, len(indents)))
        return depths

    def wording(self) -> list[object]:
        """The words, without the block structure, which a formatter may have misread."""
        words: list[object] = []
        for token in self._tokens:
            if token.type == "code" or token.markup.startswith("#") or token.attrGet("start"):
                words.append(_shape(token))
            elif token.type == "html_block":  # it may hold code
                words += _INDENT.findall(token.content)
            text = _BRACKETED_TARGET.sub(r"\1", _TABLE_RULE.sub("|", token.content))
            for word in _WORD.finditer(text.replace("[X]", "[x]")):
                if code_span := word[2]:
                    words.append([code_span.replace("\n", " ").strip()])
                elif not word[3]:
                    words.append(word[0])
                elif (marks := len(word[3].replace("\\", ""))) < 3:  # more may become a rule
                    words.append(marks)  # a formatter swaps `*` and `_`, but drops neither
        return words


def _shape(token: Token) -> object:
    return token.type, token.tag, token.attrs


def _unwrapped(text: str) -> str:
    return _WRAP.sub("", _SPACES.sub(" ", text))

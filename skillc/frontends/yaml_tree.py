"""YAML and JSON text to nodes, by PyYAML's events.

Events, unlike PyYAML's own composer, let us bound depth and aliases and refuse a repeated key.
"""

import re
from bisect import bisect_left
from typing import Any

import yaml

from skillc import lazy, limits
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit
from skillc.frontends.nodes import Node
from skillc.frontends.repair import quote_sentence
from skillc.frontends.spans import cut, stripped, through

Loader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_REPAIRS = 50
_REPAIR_WORK = 1_000_000  # characters parsed again
_SURROGATE_PAIR = lazy.pattern(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.I)
_UNICODE_BREAKS = lazy.pattern("[\x85\u2028\u2029]")
_LINE_START = lazy.pattern("^|[\x85\u2028\u2029]")
_ODD_SEPARATOR = lazy.pattern(r"[\w -]*?:?([\xa0\u3000：])")
_COMMENTS = ("//", "/*")


def parse_yaml(text: str, path: str) -> Node:
    """Read one document. Sentences that YAML chokes on are read as their author meant them."""
    return parse_with_repairs(text, path)[0]


def parse_with_repairs(typed: str, path: str) -> tuple[Node, str]:
    """The tree, and the text that was parsed: `typed`, with quotes added where it needed them."""
    text, repairs = typed, min(_MOST_REPAIRS, _REPAIR_WORK // (len(typed) + 1))
    if path.endswith(".json"):
        text, repairs = _SURROGATE_PAIR.sub(_one_escape, typed).replace("\t", " "), 0
    lines = text.split("\n")
    while True:
        positions = Positions(path, typed, text)
        try:
            return _Composer(positions, Loader(text)).compose(), text
        except yaml.MarkedYAMLError as problem:
            if "nesting" in str(problem.problem):  # libyaml reads ahead, and has its own limit
                raise _too_deep(Span(path, *positions.position(problem.problem_mark))) from None
            marks = [mark.line for mark in (problem.problem_mark, problem.context_mark) if mark]
            if not repairs or not any(quote_sentence(lines, line) for line in marks):
                raise SkillcError(_syntax_error(problem, positions)) from None
            text, repairs = "\n".join(lines), repairs - 1
        except yaml.reader.ReaderError as problem:
            at = typed.find(chr(int(problem.character)))
            span = Span(path, 1).within(typed, at, at + 1)
            message = f"YAML cannot hold the control character U+{int(problem.character):04X}"
            raise SkillcError(error("yaml-syntax", message, span, "remove it")) from None


def _one_escape(pair: re.Match[str]) -> str:
    if not pair[1]:  # an escaped backslash
        return pair[0]
    character = bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be")
    return f"\\U{ord(character):08x}"


class Positions:
    """Maps PyYAML's marks to the file. They differ after a repair, and after a U+2028."""

    def __init__(self, path: str, typed: str, parsed: str) -> None:
        self.path = path
        self.typed = self.yaml_lines = typed.split("\n")
        self.starts: list[tuple[int, int]] = []  # of the parser's lines, unless they are the file's
        if typed == parsed and (typed.isascii() or not _UNICODE_BREAKS.search(typed)):
            return
        self.parsed = parsed.split("\n")
        self.yaml_lines = _UNICODE_BREAKS.sub("\n", parsed).split("\n")
        self.pairs: dict[int, list[int]] = {}  # by line, where a surrogate pair was shortened
        for number, line in enumerate(self.parsed):
            self.starts += [(number, found.end()) for found in _LINE_START.finditer(line)]
            if path.endswith(".json"):
                pairs = [m.start() for m in _SURROGATE_PAIR.finditer(self.typed[number]) if m[1]]
                self.pairs[number] = [column - 2 * n for n, column in enumerate(pairs)]

    def position(self, mark: Any) -> tuple[int, int]:
        if not self.starts:
            return min(mark.line + 1, len(self.typed)), mark.column + 1
        line, column = self.starts[min(mark.line, len(self.starts) - 1)]
        column += mark.column
        if self.pairs:
            column += 2 * bisect_left(self.pairs[line], column)
        elif column == len(self.parsed[line]) and self.parsed[line] != self.typed[line]:
            # A repair puts a whole sentence on its first line, and empties the others.
            while self.parsed[line + 1 : line + 2] == [""] and self.typed[line + 1]:
                line += 1
            column = len(self.typed[line].rstrip())
        return line + 1, min(column, len(self.typed[line])) + 1

    def is_repaired(self, line: int) -> bool:
        if not self.starts or self.path.endswith(".json"):
            return False
        return self.parsed[line - 1] != self.typed[line - 1]

    def span(self, start: Any, end: Any) -> Span:
        if start.line == end.line and not self.starts:
            return Span(self.path, start.line + 1, start.column + 1, end.column - start.column or 1)
        return through(self.typed, Span(self.path, *self.position(start)), *self.position(end))


def _is_no_entry(line: str) -> bool:
    return bool(_ODD_SEPARATOR.match(line)) or line.lstrip().startswith(_COMMENTS)


def _syntax_error(problem: yaml.MarkedYAMLError, positions: Positions) -> Diagnostic:
    path, lines, context = positions.path, positions.typed, problem.context or ""
    unclosed = "quoted scalar" in context or "flow" in context
    mark = problem.problem_mark
    if problem.context_mark and (unclosed or "simple key" in context):
        mark = problem.context_mark
    line, column = (number - 1 for number in positions.position(mark))
    # A line that is no `key: value` reads as a sentence, and parsing fails on the next one.
    above = next((at for at in reversed(range(line)) if lines[at].strip()), line)
    if "mapping values" in str(problem.problem) and _is_no_entry(lines[above]):
        line, column = above, 0
    text = lines[line]
    odd, whole = _ODD_SEPARATOR.match(text), stripped(Span(path, line + 1), text)
    span = Span(path, line + 1, column + 1)
    cause, advice = problem.problem, "check the indentation, and put text with `: ` in quotes"
    if "\t" in text[: len(text) - len(text.lstrip())] and not path.endswith(".json"):
        cause, advice = "it is indented with a tab", "indent with spaces"
        span = Span(path, line + 1, text.index("\t") + 1)
    elif text.startswith("```"):
        cause, advice, span = "it has a Markdown code fence", "remove the lines of backticks", whole
    elif odd:
        cause = f"it has the character U+{ord(odd[1]):04X} where a plain space or colon belongs"
        advice, span = "retype it", Span(path, line + 1, odd.end())
    elif text.lstrip().startswith(_COMMENTS):
        cause, advice, span = "it has a comment in JavaScript's style", "remove it", whole
    elif "escape" in str(cause) or "hexdecimal" in str(cause):
        cause, advice = "a backslash starts an escape in double quotes", "use single quotes"
    elif unclosed:
        sign = text[column : column + 1]
        opened = f"the `{sign}` here" if sign.strip() else "a `[` or `{` before this"
        cause = f"{opened} is not closed as it should be"
        advice = "close it, or put the whole value in quotes"
    elif "simple key" in context:
        cause, span = "this line has no `key: `", whole
        advice = "put a space after the colon, or indent the line"
    message = f"this is not valid {'JSON' if path.endswith('.json') else 'YAML'}: {cause}"
    return error("yaml-syntax", message, span, advice)


class _Composer:
    def __init__(self, positions: Positions, loader: Any) -> None:
        self.next = loader.get_event
        self.positions, self.typed, self.lines = positions, positions.typed, positions.yaml_lines
        self.anchors: dict[str, tuple[Node, int, int, int]] = {}  # with values, characters, height
        self.values = self.characters = self.deepest = 0
        self.last_line = 0  # where the latest value ended
        self.last = Span(positions.path, 1)  # of the latest value, alias or closing bracket

    def compose(self) -> Node:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            return Node({}, self.last)
        root = self._node(self.next(), 0)
        self.next()
        while isinstance(self.next(), yaml.DocumentStartEvent):
            if not (second := self._node(self.next(), 0)).is_null:
                message = "a second YAML document starts here"
                advice = "keep one document in a file"
                raise SkillcError(error("yaml-syntax", message, second.span, advice))
            self.next()
        return Node({}, root.span) if root.is_null else root

    def _node(self, event: Any, depth: int) -> Node:
        line, column = event.start_mark.line, event.start_mark.column
        span = self.last = self.positions.span(event.start_mark, event.end_mark)
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event, span, depth)
        before = (self.values, self.characters)
        self.values += 1
        if kind is yaml.ScalarEvent:
            self.characters += len(event.value)
            node = self._scalar(event, span)
        else:
            self.deepest = max(self.deepest, depth)
            self._check_limits(span, depth)
            self.last_line = line
            if kind is yaml.SequenceStartEvent:
                node = Node(self._items(depth + 1), span)
            else:
                node = Node(self._entries(depth + 1), span)
            node.span = through(self.typed, span, self.last.end_line, self.last.end_column)
            if self.last_line == line and len(self.lines[line]) < 10_000:
                node.line = self.lines[line][column:].rstrip()
                if self.positions.is_repaired(node.span.line):  # leave out the quotes that it added
                    typed = cut(self.typed, node.span).split("\n")
                    node.line = " ".join(part.strip() for part in typed)
        node.source = self.typed
        if event.anchor:
            size = (self.values - before[0], self.characters - before[1])
            self.anchors[event.anchor] = (node, *size, max(0, self.deepest - depth))
        return node

    def _scalar(self, event: Any, span: Span) -> Node:
        end = event.end_mark
        self.last_line = end.line
        if event.style:
            if event.style in "|>":
                typed = cut(self.typed, span)
                span = self.last = stripped(span, typed, typed.find("\n") + 1)
            return Node(event.value, span)
        line = self.lines[end.line] if end.line < len(self.lines) else ""
        if event.tag and not event.tag.startswith("tag:"):  # `!vendor/**` is a glob, not a tag
            return Node(f"{event.tag} {event.value}".strip(), span)
        node = Node(event.value, span, not event.tag)
        if len(line) > end.column and line[end.column : end.column + 80].lstrip()[:1] == "#":
            node.line = event.value + line[end.column :].rstrip()
        return node

    def _alias(self, event: yaml.AliasEvent, span: Span, depth: int) -> Node:
        if event.anchor not in self.anchors:
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(None, None, f"`*{event.anchor}` names no anchor", mark)
        node, values, characters, height = self.anchors[event.anchor]
        self.values += values
        self.characters += characters
        self.deepest = max(self.deepest, depth + height)
        self.last_line = -1
        self._check_limits(span, depth + height)
        return Node(node.value, node.span, node.plain, node.line, source=node.source)

    def _check_limits(self, span: Span, depth: int) -> None:
        if depth > limits.NESTING:
            raise _too_deep(span)
        if self.values > limits.YAML_VALUES or self.characters > limits.YAML_CHARACTERS:
            size = f"{limits.YAML_VALUES:,} values or {limits.YAML_CHARACTERS:,} characters"
            raise over_limit(f"this YAML, with its aliases expanded, is over {size}", span)

    def _items(self, depth: int) -> list[Node]:
        items = []
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            items.append(item := self._node(event, depth))
            self._check_limits(item.span, depth)
        self._close(event)
        return items

    def _entries(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while type(event := self.next()) is not yaml.MappingEndEvent:
            key = self._node(event, depth)
            if not isinstance(key.value, str):
                cause = "a value that starts with `{{` needs quotes"
                raise yaml.MarkedYAMLError(None, None, cause, event.start_mark)
            value = self._node(self.next(), depth)
            value.key = key.span
            if key.value == "<<" and key.plain:
                for parent in reversed(value.value) if isinstance(value.value, list) else [value]:
                    merged |= parent.value if isinstance(parent.value, dict) else {"<<": value}
            elif key.value in entries:
                raise SkillcError(repeated_key(key.value, value, entries[key.value]))
            else:
                entries[key.value] = value
            if self.values > limits.YAML_VALUES:
                self._check_limits(key.span, depth)
        self._close(event)
        return merged | entries if merged else entries

    def _close(self, event: Any) -> None:
        """Without a bracket, a collection ends with its last value, not with later comments."""
        if event.start_mark.column != event.end_mark.column:
            self.last = self.positions.span(event.start_mark, event.end_mark)


def _too_deep(span: Span) -> SkillcError:
    return over_limit(f"this YAML nests more than {limits.NESTING} deep", span)


def repeated_key(name: str, again: Node, first: Node) -> Diagnostic:
    message = f"`{name}` is already given on line {(first.key or first.span).line}"
    return error("repeated-key", message, again.key or again.span, "keep one")

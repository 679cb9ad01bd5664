"""Validates nodes against the `Key` declarations of a record, and collects every mistake."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from skillc import limits, resources, scalars
from skillc.declare import DeclaredKey, Key, Shape, declared, spellings
from skillc.diagnostics import (
    Diagnostic,
    SkillcError,
    Span,
    error,
    over_limit,
    quoted,
    suggest,
    warning,
)
from skillc.frontends.nodes import Node, as_data, as_flat_text, as_yaml, scalar
from skillc.frontends.repair import sentence_with_hash
from skillc.frontends.spans import KEY_MARK, SourceMap, stripped, through
from skillc.frontends.yaml_tree import parse_yaml, repeated_key
from skillc.glob_typing import without_comment
from skillc.ir import Passage
from skillc.text import split_outside_brackets

R = TypeVar("R", bound=Struct)
# Other tools' keys that are text, however much `[file]` looks like a list.
_TEXT_KEYS = ("argument-hint", "when_to_use", "when-to-use")
_MOST_MISTAKES = 200
_MOST_LOCATED = 500  # items in one text; past that, they share its span
_EXPECTED = {"flag": "true or false", "integer": "a whole number", "number": "a number"}


class Reader:
    """`at` is always a key path such as `steps.0.when`, and `marks` has the span of each."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.marks: dict[str, Span] = {}

    def gave_up(self) -> bool:
        """After so many errors, finding more would only take time."""
        found = self.diagnostics
        return len(found) > _MOST_MISTAKES and found[-1].severity == "error"

    def record(self, record: type[R], node: Node, at: str = "") -> R:
        return record(**self.fields(record, node, at))

    def fields(self, record: type[Struct], node: Node, at: str = "") -> dict[str, Any]:
        """The values that a node gives for a record, by attribute."""
        keys, entries = spellings(record), self._entries(record, node, at)
        values: dict[str, Any] = {}
        given: dict[str, Node] = {}
        for name, child in entries.items():
            if self.gave_up():
                break
            if (key := keys.get(name)) is None:
                self.diagnostics.append(unknown_key(name, child, record))
            elif key.name in given:
                self.diagnostics.append(repeated_key(key.name, child, given[key.name]))
            elif not child.is_null:
                given[key.name] = child
                self.field(key, child, values, f"{at}.{key.name}" if at else key.name)
        missing = [k.name for k in declared(record) if k.key.required and k.name not in given]
        if missing and entries.keys() <= keys.keys():  # an unknown key may be the one, mistyped
            message = f"`{_label(at)}` needs {quoted(missing)}"
            raise SkillcError(error("missing-key", message, node.span, "add it here"))
        return values

    def field(self, key: DeclaredKey, node: Node, values: dict[str, Any], at: str) -> None:
        try:
            values[key.attribute] = self._value(node, key.shape, key.key, at)
        except SkillcError as problem:
            self.diagnostics += problem.diagnostics

    def _entries(self, record: type[Struct], node: Node, at: str) -> dict[str, Node]:
        value = node.value
        short = next((key for key in declared(record) if key.key.short), None)
        if short and (isinstance(value, str) or (short.key.prose and _is_sentence(node, record))):
            return {short.name: node}
        if not isinstance(value, dict):
            names = quoted(key.name for key in declared(record)[:4])
            raise _wrong(node, at, f"a mapping with keys such as {names}")
        return value

    def _value(self, node: Node, shape: Shape, key: Key, at: str) -> Any:
        self.marks[at] = node.span
        kind = shape.kind
        if kind == "list":
            return self._list(node, shape, key, at)
        if kind == "map" or (kind == "text-or-map" and isinstance(node.value, dict)):
            return self._map(node, shape, key, at)
        if kind == "record":
            return self.record(shape.record, node, at)
        if kind == "data":
            return as_data(node)
        text = self._text(node, key, at, _EXPECTED.get(kind, "text"))
        try:
            return _scalar(key.check(text) if key.check else text, shape)
        except ValueError as expected:
            advice = suggest(text, shape.choices)
            raise _wrong(node, at, str(expected), advice) from None

    def _text(self, node: Node, key: Key, at: str, expected: str) -> str:
        if key.collapse == "yaml":
            return passed_on(at.rpartition(".")[2], node)
        if isinstance(node.value, str):
            if not (node.line and key.prose):
                return node.value
            text, guessed = sentence_with_hash(node.value, node.line)
            rest = text[len(node.value) :]
            line, column = node.span.end_line, node.span.end_column
            self.marks[at] = through(node.source, node.span, line, column + len(rest))
            if guessed:
                span = stripped(Span(node.span.path, line, column), rest)
                message = f"the `#` in `{_label(at)}` was read as text, but may start a comment"
                advice = "put the text in quotes, and any comment after them"
                self.diagnostics.append(warning("ambiguous-comment", message, span, advice))
            return text
        if key.prose and _is_sentence(node):
            if not node.span.end:  # what YAML took for a comment is part of it
                end_column = len(node.source[node.span.line - 1].rstrip()) + 1
                self.marks[at] = replace(node.span, length=end_column - node.span.column)
            return node.line
        if key.collapse:
            return as_flat_text(node)
        raise _wrong(node, at, expected, "if it is meant as text, put it in quotes")

    def _list(self, node: Node, shape: Shape, key: Key, at: str) -> tuple[Any, ...]:
        assert shape.item
        if key.brackets and isinstance(node.value, str):
            node = replace(node, value=scalars.unbracketed(node.value))
        items = node.value if isinstance(node.value, list) else [node]
        texts = [item.value for item in items if key.commas and isinstance(item.value, str)]
        commas = sum(text.count(",") for text in texts)
        if len(items) + commas > limits.LIST_ITEMS:
            raise over_limit(f"`{_label(at)}` has more than {limits.LIST_ITEMS:,} items", node.span)
        if key.keyed and isinstance(node.value, dict):
            items = [self._named(*entry, shape.item.record, at) for entry in node.value.items()]
        if key.check is scalars.glob:  # first, since a comment may hold commas
            items = list(map(_uncommented, items))
        if key.commas:
            items = _split_at_commas(items)
        values: list[Any] = []
        for item in items:
            if self.gave_up():
                break
            try:
                if not item.is_null:
                    values.append(self._value(item, shape.item, key, f"{at}.{len(values)}"))
            except SkillcError as problem:
                self.diagnostics += problem.diagnostics
        if key.keyed:
            self._check_names(values, at)
        return tuple(values)

    def _named(self, name: str, node: Node, record: type[Struct], at: str) -> Node:
        entries = {} if node.is_null else self._entries(record, node, at)
        span = node.key or node.span
        return Node({**entries, "name": Node(name, span)}, span)

    def _check_names(self, values: list[Any], at: str) -> None:
        seen = set()
        for number, value in enumerate(values):
            span = self.marks[f"{at}.{number}"]
            if not value.name:
                message = f"each of `{_label(at)}` needs a `name`"
                self.diagnostics.append(error("missing-key", message, span, "add it here"))
            elif value.name in seen:
                message = f"`{value.name}` is in `{_label(at)}` twice"
                self.diagnostics.append(error("repeated-key", message, span, "keep one"))
            seen.add(value.name)

    def _map(self, node: Node, shape: Shape, key: Key, at: str) -> dict[str, Any]:
        assert shape.item
        if not isinstance(node.value, dict):
            raise _wrong(node, at, "a mapping of names to values")
        values = {}
        for name, child in node.value.items():
            try:
                values[name] = self._value(child, shape.item, key, f"{at}.{name}")
                if not key.collapse:  # no diagnostic points at a key of `metadata`
                    self.marks[f"{at}.{name}{KEY_MARK}"] = child.key or child.span
            except SkillcError as problem:
                self.diagnostics += problem.diagnostics
        return values


def read_descriptor(record: type[R], path: str, name: str = "$name") -> R:
    """A YAML file that ships with skillc, with `name` in place of each `$name`."""
    reader = Reader()
    found = reader.record(record, parse_yaml(resources.read(path).replace("$name", name), path))
    if reader.diagnostics:
        raise SkillcError(*reader.diagnostics)
    return found


def unknown_key(name: str, node: Node, record: type[Struct]) -> Diagnostic:
    names = [key.name for key in declared(record)]
    others = f"the keys here are {quoted(names)}"
    if "extra" in names:
        others = "to pass it on to the tools, put it under `extra`"
    advice = suggest(name, spellings(record), others)
    return error("unknown-key", f"`{name}` is not a key here", node.key or node.span, advice)


def passed_on(name: str, node: Node) -> str:
    """The YAML that follows `name:` in a tool's frontmatter."""
    if name not in _TEXT_KEYS or not node.line:
        return as_yaml(node)
    if isinstance(node.value, str):
        return " " + scalar(sentence_with_hash(node.value, node.line)[0])
    return " " + scalar(node.line.partition(" # ")[0].rstrip())


def _is_sentence(node: Node, record: type[Struct] | None = None) -> bool:
    """`- Note: back up first` is a mapping to YAML, and one sentence to its author."""
    if not isinstance(node.value, dict) or len(node.value) != 1 or node.line[:1] in "{\"'":
        return False
    name = next(iter(node.value))
    if record is None or " " in name or name.istitle():
        return True
    return name not in spellings(record) and not suggest(name, spellings(record))


def _uncommented(item: Node) -> Node:
    if isinstance(item.value, str):
        return replace(item, value=without_comment(item.value))
    return item


def _split_at_commas(items: list[Node]) -> list[Node]:
    """Splits `a, b` into items, but keeps a version range such as `>=1.2,<2` in one."""
    pieces: list[Node] = []
    for item in items:
        if not isinstance(item.value, str) or item.is_null:
            pieces.append(item)
            continue
        texts, end = split_outside_brackets(item.value), 0
        source_map = None
        if item.source and texts != [item.value] and len(texts) <= _MOST_LOCATED:
            source_map = SourceMap(item.source, Passage(item.value, item.span))
        for text in texts:
            start = item.value.index(text, end)
            end = start + len(text)
            span = source_map.locate(start, end) if source_map else item.span
            if pieces and text.startswith(("<", ">", "=", "!=", "~=")):
                first = pieces.pop()
                text = f"{first.value},{text}"
                span = through(item.source, first.span, span.end_line, span.end_column)
            pieces.append(Node(text, span))
    return pieces


def _scalar(text: str, shape: Shape) -> Any:
    if shape.kind == "choice":
        if text.lower() not in shape.choices:
            raise ValueError(f"one of {quoted(shape.choices)}")
        return text.lower()
    if shape.kind not in _EXPECTED:
        return text
    if shape.kind == "flag" and text.lower() in scalars.FLAGS:
        return scalars.FLAGS[text.lower()]
    if shape.kind == "integer" and scalars.INTEGER.fullmatch(text):
        return int(text)
    if shape.kind == "number" and scalars.NUMBER.fullmatch(text):
        return float(text)
    raise ValueError(_EXPECTED[shape.kind])


def _label(at: str) -> str:
    return ".".join(part for part in at.split(".") if not part.isdigit()) or "this file"


def _wrong(node: Node, at: str, expected: str, advice: str = "") -> SkillcError:
    subject = f"`{_label(at)}`" if at else "this file"
    message = f"{subject} takes {expected}, but has {node.described}"
    return SkillcError(error("wrong-value", message, node.span, advice or f"write {expected}"))

"""The DSL's statements, turned into the keys that they stand for."""

from typing import Any, NamedTuple

from lark import Token, Transformer, v_args
from msgspec import Struct

from skillc.config import Combination, Workflow
from skillc.declare import spellings
from skillc.diagnostics import Diagnostic, SkillcError, Span
from skillc.equipment import Agent, Hook, Server
from skillc.frontends.dsl_text import long_text, unescape
from skillc.frontends.nodes import Node
from skillc.frontends.spans import stripped, through
from skillc.frontends.yaml_tree import repeated_key
from skillc.ir import Skill

# A list is written one item to a statement, which reads better in the singular.
SINGULARS = {
    "forbid": "forbidden",
    "pitfall": "pitfalls",
    "precondition": "preconditions",
    "trigger": "triggers",
}
# The grammar rules that only set one key: to a list of their parts, or to their one part.
_LIST_RULES = {"requires": "requires", "members": "skills", "when_files": "globs", "chain": "steps"}
_VALUE_RULES = {"description": "description", "when": "activation", "test_block": "tests"}


class Statement(NamedTuple):
    name: str
    node: Node


class Declaration(NamedTuple):
    record: type[Struct]
    entries: list[Statement]


def merge(entries: list[Statement], record: Any = None) -> tuple[dict[str, Node], list[Diagnostic]]:
    """Statements for a list add to it. Any other key may be given once."""
    keys = spellings(record) if record else {}
    merged: dict[str, Node] = {}
    repeats = []
    for name, node in entries:
        key = keys.get(SINGULARS.get(name, name))
        name = key.name if key else name
        if key and key.shape.kind == "list" and not (key.key.keyed and type(node.value) is dict):
            items = node.value if isinstance(node.value, list) else [node]
            node = Node(list(items), node.span, key=node.key)
        first = merged.setdefault(name, node)
        if first is node:
            continue
        if key and isinstance(first.value, list) and isinstance(node.value, list):
            first.value += node.value
        else:
            repeats.append(repeated_key(name, node, first))
    return merged, repeats


def _mapping(entries: list[Statement], span: Span) -> Node:
    merged, repeats = merge(entries)
    if repeats:
        raise SkillcError(*repeats)
    return Node(merged, span)


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    """Lark calls the method that is named like a rule of the grammar, or else `__default__`."""

    def __init__(self, path: str, source: list[str]) -> None:
        super().__init__(visit_tokens=False)
        self.path, self.source = path, source

    def skill(self, name: Token, version: Token | None, *entries: Statement) -> Declaration:
        return Declaration(Skill, [*self._statements(name=name, version=version), *entries])

    def combination(self, name: Token, priority: Any, text: Any, *rest: Statement) -> Declaration:
        heading = self._statements(name=name, priority=priority, description=text)
        return Declaration(Combination, [*heading, *rest])

    def workflow(self, name: Token, priority: Any, text: Any, *entries: Statement) -> Declaration:
        return self.combination(name, priority, text, *entries)._replace(record=Workflow)

    def agent(self, name: Token, *entries: Statement) -> Declaration:
        return Declaration(Agent, [*self._statements(name=name), *entries])

    def mcp(self, name: Token, *entries: Statement) -> Declaration:
        return self.agent(name, *entries)._replace(record=Server)

    def hook(self, name: Token, *entries: Statement) -> Declaration:
        return self.agent(name, *entries)._replace(record=Hook)

    def __default__(self, rule: str, children: list[Any], meta: Any) -> Any:
        if rule in _LIST_RULES:
            return Statement(_LIST_RULES[rule], self._list(tuple(children)))
        if rule in _VALUE_RULES:
            return Statement(_VALUE_RULES[rule], self._node(children[0]))
        return children  # of `start`: the declarations

    def requirement(self, name: Token, wanted: Token | None) -> Node:
        node = self._node(name)
        return Node(f"{node.value} {wanted}" if wanted else node.value, self.span(name, wanted))

    def variable(self, name: Token, kind: Any, default: Any, text: Any) -> Statement:
        node = self._record(name=name, type=kind, default=default, description=text)
        return Statement("variables", self._list((node,)))

    def step(self, name: Token | None, when: Node | None, action: Token) -> Statement:
        return Statement("steps", self._record(name=name, when=when, action=action))

    def condition(self, negated: Token | None, name: Token) -> Node:
        return Node(f"not {name}" if negated else str(name), self.span(name))

    def example(self, request: Token, answer: Token) -> Statement:
        return Statement("examples", self._record(input=request, output=answer))

    def field(self, side: Token, name: Token, kind: Token, *rest: Any) -> Statement:
        required, default, text, block = rest
        required = required and Node("true", self.span(required))
        parts = {"required": required, "default": default, "description": text}
        node = self._record(block, name=name, type=kind, **parts)
        return Statement(f"{side}s", self._list((node,)))

    def validate(self, command: Token, block: Node | None) -> Statement:
        return Statement("validation", self._record(block, command=command))

    def test(self, prompt: Token, negated: Token | None, block: Node | None) -> Statement:
        refused = Node("false", self.span(prompt)) if negated else None
        return Statement("tests", self._record(block, prompt=prompt, should_trigger=refused))

    def test_contains(self, *texts: Token) -> Statement:
        return Statement("tests", self._record(contains=self._list(texts)))

    def call(self, name: Token, block: Node | None) -> Node:
        return self._record(skill=name, **{"with": block})

    def entry(self, name: Token, *values: Token | Node) -> Statement:
        key = self._node(name)
        node = self._node(values[0]) if len(values) == 1 else self._list(values)
        node.key = key.span
        return Statement(str(key.value), node)

    def sequence(self, *parts: Token | Node) -> Node:
        return Node([self._node(value) for value in parts[1:-1]], self.span(parts[0], parts[-1]))

    def block(self, *parts: Any) -> Node:
        return _mapping([*parts[1:-1]], self.span(parts[0], parts[-1]))

    def span(self, first: Token | Node, last: Token | Node | None = None) -> Span:
        """The span of one part of a statement, or from one part to another."""
        if last is not None:
            end = self.span(last)
            return through(self.source, self.span(first), end.end_line, end.end_column)
        if isinstance(first, Node):
            return first.span
        return Span(self.path, first.line or 1, first.column or 1).within(first, 0, len(first))

    def _node(self, value: Token | Node) -> Node:
        if isinstance(value, Node):
            return value
        text, span = str(value), self.span(value)
        if value.type == "LONG_TEXT":
            quotes = len(text) - len(text.lstrip('"'))
            text, span = long_text(text), stripped(span, text[:-quotes], quotes)
        elif value.type in ("STRING", "CODE"):
            text = unescape(text[1:-1]) if value.type == "STRING" else text[1:-1]
        return Node(text, span, plain=value.type == "WORD", source=self.source)

    def _record(self, block: Node | None = None, /, **parts: Token | Node | None) -> Node:
        entries = self._statements(**parts)
        span = self.span(entries[0].node, block or entries[-1].node)
        if block and isinstance(block.value, dict):
            entries += [Statement(*entry) for entry in block.value.items()]
        return _mapping(entries, span)

    def _list(self, values: tuple[Token | Node, ...]) -> Node:
        nodes = [self._node(value) for value in values]
        return Node(nodes, self.span(nodes[0], nodes[-1]))

    def _statements(self, **parts: Token | Node | None) -> list[Statement]:
        return [Statement(key, self._node(part)) for key, part in parts.items() if part is not None]

"""Turns records into plain values for printing, in the shortest form that parses back the same."""

from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from skillc.backends.filters import number
from skillc.declare import Key, Shape, declared
from skillc.edit import Bare
from skillc.frontends.nodes import Node
from skillc.frontends.yaml_tree import parse_yaml
from skillc.ir import Skill
from skillc.scalars import INTEGER

# A tuple is a list that reads best on one line.
Value: TypeAlias = str | tuple["Value", ...] | list["Value"] | dict[str, "Value"]
# A bare `user` or `model` under `triggers` would be read as Devin's key of that name.
_AMBIGUOUS_ALONE = ("user", "model")


def skill_tree(skill: Skill) -> dict[str, Value]:
    """What an author would write. Globs imply `activation: files`."""
    implied = "files" if skill.globs else "auto"
    written = replace(skill, name=skill.spelling or skill.name)
    always = () if skill.activation == implied else ("activation",)
    tree = record_tree(written, always)
    return {name: value for name, value in tree.items() if name != "activation" or always}


def record_tree(record: Struct, always: tuple[str, ...] = ()) -> dict[str, Value]:
    """Each key that is required or differs from its default."""
    blank, tree = type(record)(), {}
    for key in declared(type(record)):
        value = getattr(record, key.attribute)
        if key.key.required or key.name in always or value != getattr(blank, key.attribute):
            tree[key.name] = _value(value, key.shape, key.key)
    return tree


def _value(value: Any, shape: Shape, key: Key) -> Value:
    if shape.item and isinstance(value, dict):
        return {name: _value(item, shape.item, key) for name, item in value.items()}
    if shape.item and shape.kind == "list":
        if key.keyed:
            return {item.name: _shortest(item, without="name") for item in value}
        items = [_value(item, shape.item, key) for item in value]
        return tuple(items) if key.commas or shape.item.kind == "data" else items
    if shape.kind == "record":
        return _shortest(value)
    if shape.kind == "number":
        return Bare(number(value))
    if key.collapse == "yaml":
        return passed_on(value)
    if shape.kind == "text" and not key.prose and _is_literal(value):
        return Bare(value)
    return from_data(value)


def _is_literal(text: str) -> bool:
    return text in ("true", "false") or bool(INTEGER.fullmatch(text) and str(int(text)) == text)


def _shortest(record: Struct, without: str = "") -> Value:
    short = next((key for key in declared(type(record)) if key.key.short), None)
    says_something = short and getattr(record, short.attribute) not in (None, "")
    tree = record_tree(record, (short.name,) if short and says_something else ())
    tree.pop(without, None)
    if short and list(tree) == [short.name] and tree[short.name] not in _AMBIGUOUS_ALONE:
        return tree[short.name]
    return tree


def from_data(value: Any) -> Value:
    if isinstance(value, dict):
        return {name: from_data(item) for name, item in value.items()}
    if isinstance(value, list):
        return [from_data(item) for item in value]
    if isinstance(value, str):
        return value
    return Bare("null" if value is None else str(value).lower())


def passed_on(yaml: str) -> Value:
    """A value of `extra`, from the text that `nodes.as_yaml` made of it."""
    entries = parse_yaml(f"key:{yaml}\n", "").value
    assert isinstance(entries, dict)
    return from_node(entries["key"])


def from_node(node: Node) -> Value:
    if isinstance(node.value, dict):
        return {name: from_node(child) for name, child in node.value.items()}
    if isinstance(node.value, list):
        return [from_node(child) for child in node.value]
    return Bare(node.value or "null") if node.plain else node.value

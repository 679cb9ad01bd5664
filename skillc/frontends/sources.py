"""The three source forms, and the configuration."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from skillc.config import Config, Personal, numbered
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, has_errors, warning
from skillc.equipment import Equipment
from skillc.frontends import frontmatter
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader
from skillc.frontends.skills import SkillBuilder, default_name, from_group, placeholder
from skillc.frontends.spans import marks_below
from skillc.frontends.typed import typed_entries
from skillc.frontends.yaml_tree import parse_yaml
from skillc.ir import Origin, Skill

Read = Callable[[str], str]
_AGENT_ENDINGS = (".agent.md", ".agent.yaml", ".agent.yml")
_SIGNS_OF_A_SKILL = ("description", "instructions", "steps")
_MANIFEST_KEYS = {
    "input": "inputs",
    "output": "outputs",
    "permissions": "permissions",
    "conflicts": "conflicts",
}


class Parsed(NamedTuple):
    skills: list[Skill]
    diagnostics: list[Diagnostic]
    equipment: tuple[Equipment, ...] = ()


def parse_source(origin: Origin, read: Read, name: str = "", manifest: str = "") -> Parsed:
    """Every skill that a source declares. `name` is the folder's, as the author reaches it."""
    try:
        return _parse(origin, read, name or default_name(origin), manifest)
    except SkillcError as problem:
        return Parsed([placeholder(origin)], list(problem.diagnostics))


def _parse(origin: Origin, read: Read, name: str, manifest: str) -> Parsed:
    path, builder = origin.path, SkillBuilder(origin, name)
    if path.lower().endswith(".skl"):
        from skillc.frontends.dsl import parse_dsl

        return Parsed(*parse_dsl(read(path), origin, name))
    if origin.folder is None and path.lower().endswith(_AGENT_ENDINGS):
        from skillc.frontends.equipment import parse_agent_file

        item, found = parse_agent_file(origin, read, name)
        return Parsed([], found, (item,))
    if is_data(path):
        text = read(path)
        if origin.folder is None and not is_skill(text, path):
            message = "this file has no `description`, `instructions` or `steps`, so it is no skill"
            advice = "add a description, or move it into the folder of the skill that uses it"
            return Parsed([], [warning("not-a-skill", message, Span(path, 1), advice)])
        builder.add(_keys(parse_yaml(text, path)), "strict")
    else:
        _add_markdown(builder, read)
    if manifest:
        entries = _keys(parse_yaml(read(manifest), manifest))
        known = {key: entries[name] for name, key in _MANIFEST_KEYS.items() if name in entries}
        builder.add(known, "lenient" if origin.companion else "strict")
    skill, diagnostics = builder.finish()
    return Parsed([skill], diagnostics)


def _add_markdown(builder: SkillBuilder, read: Read) -> None:
    path, companion = builder.origin.path, builder.origin.companion
    entries, body, header = frontmatter.parse(read(path), path)
    if header and entries:
        builder.values["typed"] = typed_entries(header, entries)
    if body.value:
        if "instructions" in entries:
            builder.extra["instructions"] = entries["instructions"]
        entries = {**entries, "instructions": body}
    builder.add(entries, "lenient")
    if companion:
        tree = parse_yaml(read(companion), companion)
        has_id = isinstance(tree.value, dict) and "id" in tree.value
        is_foreign = has_id or companion.endswith(".json")
        builder.add(_keys(tree), "lenient" if is_foreign else "companion")


def is_data(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".json"))


def is_skill(text: str, path: str) -> bool:
    """Whether a YAML or JSON file declares a skill, and is not some other program's."""
    signs = "|".join(_SIGNS_OF_A_SKILL)
    if re.search(f"^({signs}):", text, re.MULTILINE):
        return True
    try:
        tree = parse_yaml(text, path)
    except SkillcError:  # a template, say, unless it looks like a skill that is broken
        return bool(re.search(rf"^\W?({signs})\b", text, re.I | re.M))
    return isinstance(tree.value, dict) and not tree.value.keys().isdisjoint(_SIGNS_OF_A_SKILL)


def _keys(tree: Node) -> dict[str, Node]:
    if not isinstance(tree.value, dict):
        message = f"this file takes `key: value` lines, but has {tree.described}"
        raise SkillcError(error("wrong-value", message, tree.span, "start with `description: `"))
    if "id" not in tree.value:
        return tree.value
    renamed = {"id": "name", "name": "heading"}
    return {renamed.get(name, name): node for name, node in tree.value.items()}


def parse_config(text: str, path: str, inherited: Config) -> tuple[Config, Parsed]:
    """The configuration, and the items that it declares."""
    reader = Reader()
    tree = parse_yaml(text, path)
    if isinstance(tree.value, dict) and "variables" in tree.value:
        _resolve_blanks(tree.value["variables"])
    values = reader.fields(Config, tree)
    if has_errors(reader.diagnostics):
        raise SkillcError(*reader.diagnostics)
    values["variables"] = _merged(inherited.variables, values.get("variables", {}))
    if "libraries" in values:
        values["libraries"] = numbered(values["libraries"])
    config = replace(inherited, **values, origin=Origin(path, marks=reader.marks))
    parsed = Parsed([], reader.diagnostics)
    for key in ("combinations", "workflows"):
        for number, group in enumerate(getattr(config, key)):
            skill, found = from_group(group, path, reader.marks, f"{key}.{number}.")
            parsed.skills.append(skill)
            parsed.diagnostics.extend(found)
    equipment = []
    for key in ("mcp", "hooks"):
        for number, declared in enumerate(getattr(config, key)):
            from skillc.frontends.equipment import from_record

            marks = marks_below(reader.marks, f"{key}.{number}.")
            item, found = from_record(declared, Origin(path, marks=marks))
            equipment.append(item)
            parsed.diagnostics.extend(found)
    return config, parsed._replace(equipment=tuple(equipment))


def parse_personal(text: str, path: str, found: list[Diagnostic]) -> Personal:
    reader = Reader()
    values = reader.fields(Personal, parse_yaml(text, path))
    if has_errors(reader.diagnostics):
        raise SkillcError(*reader.diagnostics)
    found += reader.diagnostics
    return Personal(**values, origin=Origin(path, marks=reader.marks))


def _resolve_blanks(values: Node) -> None:
    """`channel: #ops` means that text, and `channel:` alone sets nothing."""
    if not isinstance(values.value, dict):
        return
    for name, node in list(values.value.items()):
        if not node.is_null:
            _resolve_blanks(node)
        elif not node.value and (word := re.match(r"\s*(#\S+)\s*(?:$|\s#)", node.line)):
            span = node.span.within(node.line, *word.span(1))
            values.value[name] = Node(word[1], span, key=node.key)
        else:
            del values.value[name]


Values = dict[str, str | dict[str, str]]


def _merged(outer: Values, inner: Values) -> Values:
    """A package's values win, also over those that the root sets for one skill."""
    merged = outer | inner
    for name, values in outer.items():
        own = inner.get(name, {})
        if isinstance(values, dict) and isinstance(own, dict):
            merged[name] = {key: value for key, value in values.items() if key not in inner} | own
    return merged

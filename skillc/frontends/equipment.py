"""A subagent, an MCP server or a hook, from its keys in any form to an `Equipment`."""

from collections.abc import Callable

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.declare import spellings
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, has_errors, nearest, warning
from skillc.equipment import Agent, Equipment, Hook, Server
from skillc.frontends import frontmatter
from skillc.frontends.equipment_checks import check_agent, check_hook, check_server
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader
from skillc.frontends.skills import SkillBuilder, broken
from skillc.frontends.yaml_tree import parse_yaml
from skillc.ir import EquipmentKind, Origin, Override, Skill
from skillc.names import slug

KINDS: dict[type, EquipmentKind] = {Agent: "agent", Server: "mcp", Hook: "hook"}
Found = tuple[Equipment, list[Diagnostic]]
# Tools make the names of a server's tools from it, so it is written as typed.
_PLAIN_NAME = lazy.pattern(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_NEAR_MISS = 0.8


def parse_agent_file(origin: Origin, read: Callable[[str], str], name: str) -> Found:
    """`name` is the file's, as the author reaches it, without its last ending."""
    name = (name or paths.base(origin.path).rpartition(".")[0]).rpartition(".")[0]
    try:
        text, found = read(origin.path), list[Diagnostic]()
        if origin.path.lower().endswith(".md"):
            node = _from_markdown(text, origin.path, found)
        else:
            node = parse_yaml(text, origin.path)
    except SkillcError as problem:
        return unreadable("agent", name, origin), list(problem.diagnostics)
    item, problems = from_node(Agent, node, origin, name)
    return item, [*found, *problems]


def _from_markdown(text: str, path: str, found: list[Diagnostic]) -> Node:
    """Frontmatter that skillc does not know is some tool's own."""
    entries, body, _ = frontmatter.parse(text, path)
    keys, span = spellings(Agent), Span(path, 1)
    own = {name: node for name, node in entries.items() if name in keys}
    others = {name: node for name, node in entries.items() if name not in keys}
    for name, node in others.items():
        if meant := nearest(name, keys, _NEAR_MISS):
            message = f"`{name}` is passed on as another tool's key"
            found.append(warning("foreign-key", message, node.key, f"did you mean `{meant}`?"))
    if "extra" in own and isinstance(own["extra"].value, dict):
        others |= own["extra"].value
    if others:
        own["extra"] = Node(others, span)
    if body.value:
        own["instructions"] = body
    return Node(own, span)


def unreadable(kind: EquipmentKind, name: str, origin: Origin) -> Equipment:
    written = slug(name) if kind == "agent" else name
    return Equipment(broken(Skill(name=written or origin.path, kind=kind, origin=origin)))


def from_node(record: type, node: Node, origin: Origin, default_name: str) -> Found:
    reader = Reader()
    try:
        declared: Agent | Server | Hook = reader.record(record, node)
    except SkillcError as problem:
        found = [*reader.diagnostics, *problem.diagnostics]
        return unreadable(KINDS[record], default_name, origin), found
    declared = replace(declared, name=declared.name or default_name)
    origin = replace(origin, marks=reader.marks)
    if has_errors(reader.diagnostics):
        return unreadable(KINDS[record], declared.name, origin), reader.diagnostics
    item, found = from_record(declared, origin)
    return item, [*reader.diagnostics, *found]


def from_record(declared: Agent | Server | Hook, origin: Origin) -> Found:
    """`origin` has the marks of its keys."""
    builder = SkillBuilder(origin, declared.name)
    builder.reader.marks = dict(origin.marks)
    shared = ("description", "instructions", "include", "variables", "targets", "tags", "silence")
    builder.values = {key: getattr(declared, key) for key in shared if hasattr(declared, key)}
    requires: list[str] = []
    for mark, reference in _references(declared):
        builder.reader.marks[f"requires.{len(requires)}"] = origin.span(mark)
        requires.append(reference)
    common, found = builder.finish(
        kind=KINDS[type(declared)], requires=tuple(requires), overrides=_text_overrides(declared)
    )
    if isinstance(declared, Agent):
        item = Equipment(common, agent=replace(declared, instructions=""))
        found += check_agent(declared, common.origin)
    else:
        found = [one for one in found if one.code not in ("bad-name", "long-name")]
        common = replace(common, name=declared.name, spelling="")
        if not _PLAIN_NAME.fullmatch(declared.name):
            message = f"tools take only ASCII letters, digits, `-` and `_`, not `{declared.name}`"
            found.append(error("bad-name", message, origin.span(), "choose another name"))
        if isinstance(declared, Server):
            item = Equipment(common, server=declared)
            found += check_server(declared, common.origin)
        else:
            item = Equipment(common, hook=declared)
            found += check_hook(declared, common.origin)
    return (replace(item, common=broken(common)) if has_errors(found) else item), found


def _references(declared: Agent | Server | Hook) -> list[tuple[str, str]]:
    """What it needs, each with the key that says so."""
    found = []
    for key in ("requires", "skills"):
        for number, reference in enumerate(getattr(declared, key, ())):
            found.append((f"{key}.{number}", reference))
    if isinstance(declared, Agent):
        for number, tool in enumerate(declared.tools or ()):
            if tool.startswith("mcp:"):
                found.append((f"tools.{number}", tool.partition("/")[0]))
    if isinstance(declared, Hook):
        versions = {"": declared, **{f"overrides.{n}.": o for n, o in declared.overrides.items()}}
        found += [(f"{at}skill", one.skill) for at, one in versions.items() if one.skill]
    return found


def _text_overrides(declared: Agent | Server | Hook) -> dict[str, Override]:
    """The part of each override that the machinery for a skill's text applies."""
    if not isinstance(declared, Agent):
        return {tool: Override() for tool in declared.overrides}
    pairs = declared.overrides.items()
    return {tool: Override(one.description, variables=one.variables) for tool, one in pairs}

"""The relations between skills, as data and as Mermaid or DOT."""

import re

from msgspec import Struct

from skillc.ir import EQUIPMENT_KINDS
from skillc.reporting.inventory import Conflict, Inventory, Relation
from skillc.text import one_line


class Vertex(Struct):
    id: str
    kind: str
    status: str  # a skill's, or `missing`
    description: str

    @property
    def remark(self) -> str:
        plain = ("skill", "built", *EQUIPMENT_KINDS)  # the id of those has their kind
        return ", ".join(word for word in (self.kind, self.status) if word not in plain)


class Graph(Struct):
    nodes: list[Vertex]
    edges: list[Relation]
    conflicts: list[Conflict]


def graph_of(inventory: Inventory, focus: str | None = None) -> Graph:
    """The skills of the build, or one with all that it needs and all that needs it."""
    if focus is None:
        core = [one for one, item in inventory.items.items() if item.is_selected]
        edges = [link for one in core for link in inventory.links[one]]
        chosen = set(core)
        conflicts = [c for c in inventory.conflicts if not chosen.isdisjoint(c.skills)]
    else:
        core = [*inventory.needed(focus), *inventory.needed(focus, upwards=True)[1:]]
        chosen = set(core)
        inner = (link for one in sorted(chosen) for link in inventory.links.get(one, ()))
        edges = [link for link in inner if link.target in chosen or link.source == focus]
        every = inventory.conflicts
        conflicts = [c for c in every if focus in c.skills or chosen.issuperset(c.skills)]
    chosen.update(link.target for link in edges)
    chosen.update(one for conflict in conflicts for one in conflict.skills)
    return Graph([_node(inventory, one) for one in sorted(chosen)], edges, conflicts)


def _node(inventory: Inventory, one: str) -> Vertex:
    if item := inventory.items.get(one):
        return Vertex(one, item.skill.kind, item.status, item.description)
    return Vertex(one, "skill", "missing", "")


def _label(node: Vertex) -> str:
    return f"{node.id} ({node.remark})" if node.remark else node.id


def _edge_label(link: Relation) -> str:
    return link.range or ("" if link.kind == "requires" else link.kind)


def _conflict_label(conflict: Conflict) -> str:
    return "prevails over" if conflict.outcome in ("priority", "after") else "conflicts"


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, Markdown and its own syntax in a label, but none in an entity."""
    return '"' + re.sub(r"[^\w ./,()=-]|_", lambda sign: f"#{ord(sign[0])};", text) + '"'


def as_mermaid(graph: Graph) -> str:
    keys = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    lines = ["flowchart LR"]
    for node in graph.nodes:
        label = _mermaid_text(_label(node))
        shape = f"[{label}]" if node.kind == "skill" else f"[[{label}]]"
        lines.append(f"  {keys[node.id]}{shape}")
    for link in graph.edges:
        arrow, label = "-.->" if link.kind == "after" else "-->", _edge_label(link)
        arrow += f"|{_mermaid_text(label)}|" if label else ""
        lines.append(f"  {keys[link.source]} {arrow} {keys[link.target]}")
    for conflict in graph.conflicts:
        first, second = (keys[one] for one in conflict.skills)
        lines.append(f"  {first} -.-x|{_mermaid_text(_conflict_label(conflict))}| {second}")
    return "\n".join(lines)


def _dot_text(text: str) -> str:
    """Graphviz acts on backslashes and on entities in a quoted string."""
    escapes = str.maketrans({"&": "&amp;", "\\": "\\\\", '"': '\\"'})
    return f'"{one_line(text).translate(escapes)}"'


def _dot_statement(*nodes: str, **attributes: str) -> str:
    """For one node, or for the edge between two."""
    given = ", ".join(f"{key}={_dot_text(text)}" for key, text in attributes.items() if text)
    return "  " + " -> ".join(map(_dot_text, nodes)) + (f" [{given}];" if given else ";")


def as_dot(graph: Graph) -> str:
    lines = ["digraph skills {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for node in graph.nodes:
        statement = _dot_statement(
            node.id,
            label=_label(node) if node.remark else "",
            tooltip=node.description[:1024],  # Graphviz refuses a very long string
            style="" if node.status == "built" else "rounded,dashed",
            peripheries="" if node.kind == "skill" else "2",
        )
        lines.append(statement)
    for link in graph.edges:
        style = "dotted" if link.kind == "after" else ""
        lines.append(_dot_statement(link.source, link.target, label=_edge_label(link), style=style))
    red = {"color": "red", "style": "dashed", "arrowhead": "tee"}
    for conflict in graph.conflicts:
        lines.append(_dot_statement(*conflict.skills, label=_conflict_label(conflict), **red))
    return "\n".join([*lines, "}"])

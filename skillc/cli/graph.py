"""`skillc graph`."""

import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import asdict

from skillc.cli.arguments import add_json
from skillc.cli.inspecting import conclude_in, scope_to_view
from skillc.cli.terminal import paint, printable
from skillc.edit.yaml_writer import wrapped
from skillc.reporting.graph import Graph, as_dot, as_mermaid, graph_of
from skillc.reporting.inventory import Inventory
from skillc.reporting.tree import Trees

EXAMPLES = [
    "skillc graph                                         every relation, as trees",
    "skillc graph release                                 what it needs, and what needs it",
    "skillc graph --format dot | dot -Tsvg > skills.svg   a picture, with Graphviz",
]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="only around this skill")
    formats = ("tree", "mermaid", "dot", "json")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--format", choices=formats, default="tree", help="by default, a tree")
    add_json(choice)  # type: ignore[arg-type]


def run(args: Namespace) -> int:
    args.json |= args.format == "json"
    scope = scope_to_view(args)
    inventory = Inventory(scope)
    focus = None if args.name is None else inventory.find_any(args.name).id
    graph = graph_of(inventory, focus)

    def show() -> None:
        if args.format == "tree":
            _print_trees(inventory, graph, focus)
        else:
            print(printable(as_dot(graph) if args.format == "dot" else as_mermaid(graph)))

    return conclude_in(args, scope, asdict(graph), show)


def _print_trees(inventory: Inventory, graph: Graph, focus: str | None) -> None:
    ascii_only = "utf" not in (sys.stdout.encoding or "utf").lower()
    down = Trees(graph, upwards=False, ascii_only=ascii_only)
    up = Trees(graph, upwards=True, ascii_only=ascii_only)
    sections = {"": list(down.lines([focus] if focus else down.tops()))}
    if focus in up.children:
        sections["Needed by"] = list(up.lines([focus]))
    sections["Conflicts"] = [
        f"{' / '.join(one.skills)}: {inventory.explain(one)}" for one in graph.conflicts
    ]
    if not focus:
        related = {*down.children, *up.children, *(s for c in graph.conflicts for s in c.skills)}
        alone = ", ".join(node.id for node in graph.nodes if node.id not in related)
        sections["No relations"] = wrapped(alone, 100)
    blocks = []
    for title, lines in sections.items():
        heading = [paint(title, "bold")] if title else []
        if lines:
            blocks.append("\n".join([*heading, *map(printable, lines)]))
    print("\n\n".join(blocks) or "no skills")

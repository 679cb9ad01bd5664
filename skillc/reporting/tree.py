"""A graph as trees, for a terminal. Each skill is opened once, so the size is linear."""

from collections import deque
from collections.abc import Iterable, Iterator

from skillc.reporting.graph import Graph
from skillc.reporting.inventory import Relation

# A branch this deep goes on as a tree of its own, or its margin would outgrow the screen.
DEEPEST = 12
# The branch and the margin below it: for any child but the last, and for the last.
_BRANCHES = (("├── ", "│   "), ("└── ", "    "))
_ASCII_BRANCHES = (("|-- ", "|   "), ("`-- ", "    "))


class Trees:
    def __init__(self, graph: Graph, upwards: bool = False, ascii_only: bool = False) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self.branches = _ASCII_BRANCHES if ascii_only else _BRANCHES
        self.children: dict[str, list[tuple[str, Relation]]] = {}
        for link in graph.edges:
            parent, child = (link.target, link.source) if upwards else (link.source, link.target)
            self.children.setdefault(parent, []).append((child, link))
        self.opened: set[str] = set()
        self._postponed: deque[str] = deque()

    def tops(self) -> list[str]:
        """The skills that nothing needs, and then the rest, since a cycle has no such top."""
        pairs = (pair for children in self.children.values() for pair in children)
        below = {child for child, link in pairs if link.kind != "after"}
        return sorted(self.children, key=lambda one: (one in below, one))

    def lines(self, tops: Iterable[str]) -> Iterator[str]:
        for top in tops:
            if top not in self.opened:
                self.opened.add(top)
                yield self._label(top)
                yield from self._below([top], "")
            while self._postponed:
                yield self._label(resumed := self._postponed.popleft(), "continued")
                yield from self._below([resumed], "")

    def _label(self, one: str, *remarks: str) -> str:
        said = ", ".join(filter(None, [self.nodes[one].remark, *remarks]))
        return f"{one} ({said})" if said else one

    def _below(self, path: list[str], margin: str) -> Iterator[str]:
        children = self.children.get(path[-1], [])
        for number, (child, link) in enumerate(children, 1):
            branch, indent = self.branches[1 if number == len(children) else 0]
            remark = ""
            if link.kind == "after":  # only an ordering, so it has no subtree
                remark = "comes earlier" if child == link.target else "comes later"
            elif child in self.opened:
                remark = "cycle" if child in path else "shown elsewhere"
            elif child in self.children:
                self.opened.add(child)
                if len(path) >= DEEPEST:
                    self._postponed.append(child)
                    remark = "continued below"
            yield margin + branch + self._label(child, link.range, remark)
            if not remark:
                yield from self._below([*path, child], margin + indent)

"""Resolution: which skills are built, in what order they are read, and what is wrong with that."""

from collections import deque
from itertools import pairwise

import networkx as nx

from skillc.diagnostics import Diagnostic, error, quoted, warning
from skillc.frontends.foreign import names_programs
from skillc.ir import Outline
from skillc.resolve.conflicts import Conflicts
from skillc.resolve.model import (
    NO_RELATIONS,
    Finding,
    Names,
    Relations,
    Resolution,
    requirements,
    requires_in_markdown,
)
from skillc.resolve.workflows import wire

# Past this many, a skill lists only its direct requirements, each of which lists its own.
LONGEST_READING_LIST = 20


def resolve(skills: dict[str, Outline], wanted: list[str], disabled: set[str]) -> Resolution:
    return _Resolver(skills, disabled).run(wanted)


class _Resolver:
    def __init__(self, skills: dict[str, Outline], disabled: set[str]) -> None:
        self.skills = skills
        self.disabled = disabled
        self.names = Names(skills)
        self.result = Resolution()
        self.needs: dict[str, list[str]] = {}
        self.after: dict[str, list[str]] = {}
        self.programs: dict[str, tuple[str, ...]] = {}
        self.marks: dict[tuple[str, str], str] = {}

    def run(self, wanted: list[str]) -> Resolution:
        self._gather(wanted)
        for name in self.needs:
            self._gather_after(name)
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.needs)
        graph.add_edges_from(self.marks)
        order = self._order(graph)
        conflicts = Conflicts(self.names, self.needs, self.after, order, self._report)
        self._relate(order, conflicts)
        self._spread_errors()
        self.result.needs = {name: tuple(needs) for name, needs in self.needs.items() if needs}
        return self.result

    def _report(self, name: str, mark: str, diagnostic: Diagnostic) -> None:
        self.result.findings.append(Finding(name, mark, diagnostic))
        if diagnostic.severity == "error":
            self.result.unsound.add(name)

    def _gather(self, wanted: list[str]) -> None:
        self.needs = {name: [] for name in wanted}
        waiting = deque(wanted)
        while waiting:
            name = waiting.popleft()
            for mark, reference, versions in self._skills_required(name):
                needed = self._find_requirement(name, mark, reference, versions)
                if needed is None or (name, needed) in self.marks:
                    continue
                self.marks[name, needed] = mark
                self.needs[name].append(needed)
                if needed not in self.needs:
                    self.needs[needed] = []
                    self.result.brought[needed] = name
                    waiting.append(needed)

    def _skills_required(self, name: str) -> list[tuple[str, str, str]]:
        skill = self.skills[name]
        required = list(requirements(skill))
        absent = [one for one in required if self.names.find(one[1]) is None]
        if not (absent and requires_in_markdown(skill) and names_programs(n for _, n, _ in absent)):
            return required
        self.programs[name] = tuple(f"{program} {wanted}".strip() for _, program, wanted in absent)
        message = f"`{name}` requires {quoted(self.programs[name])}, taken as the environment"
        advice = "list programs under `dependencies`, and only skills under `requires`"
        self._report(name, absent[0][0], warning("foreign-key", message, None, advice))
        return [one for one in required if self.names.find(one[1])]

    def _find_requirement(self, name: str, mark: str, reference: str, versions: str) -> str | None:
        needed = self.names.find(reference)
        if needed is None:
            message = f"`{name}` requires `{reference}`, which does not exist"
            advice = self.names.suggest(reference, "add that skill, or remove it here")
            self._report(name, mark, error("unknown-skill", message, None, advice, self._why(name)))
            return None
        if needed in self.disabled:
            message = f"`{name}` requires `{needed}`, which is disabled"
            advice = f"disable `{name}` too, or take `{needed}` out of `disable`"
            self._report(
                name, mark, error("disabled-skill", message, None, advice, self._why(name))
            )
            return None
        if versions and not self.skills[needed].origin.broken:
            from skillc.resolve.versions import range_problem

            if problem := range_problem(self.skills[needed].version, versions):
                message = f"`{name}` requires `{needed}` {versions}, but `{needed}` {problem}"
                advice = "change the range or the version"
                self._report(
                    name, mark, error("unmet-range", message, None, advice, self._why(name))
                )
        return needed

    def _why(self, name: str) -> list[str]:
        chain = [name]
        while chain[-1] in self.result.brought:
            chain.append(self.result.brought[chain[-1]])
        return [f"needed through {' -> '.join(reversed(chain))}"] if chain[1:] else []

    def _gather_after(self, name: str) -> None:
        for number, reference in enumerate(self.skills[name].after):
            mark, earlier = f"after.{number}", self.names.find(reference)
            if earlier is None:
                message = f"`{name}` comes after `{reference}`, which does not exist"
                advice = self.names.suggest(reference, "remove it")
                self._report(name, mark, warning("absent-skill", message, None, advice))
            elif earlier in self.needs:
                self.after.setdefault(name, []).append(earlier)
                self.marks.setdefault((name, earlier), mark)

    def _order(self, graph: "nx.DiGraph[str]") -> list[str]:
        """Each skill after all that it needs, leaving out those that need a cycle."""
        try:
            return list(nx.topological_sort(graph))[::-1]
        except nx.NetworkXUnfeasible:
            pass
        knots = [knot for knot in nx.strongly_connected_components(graph) if len(knot) > 1]
        knotted = set[str]().union(*knots)
        knots += [{name} for name in nx.nodes_with_selfloops(graph) if name not in knotted]
        for knot in sorted(knots, key=min):
            self._report_cycle(graph, knot)
        graph.remove_nodes_from(self._dependents(set[str]().union(*knots)))
        return self._order(graph)

    def _report_cycle(self, graph: "nx.DiGraph[str]", knot: set[str]) -> None:
        start = min(knot)
        second = next(name for name in graph[start] if name in knot)
        cycle = [start, *nx.shortest_path(graph, second, start)]
        steps = [
            f"`{one}` {'requires' if other in self.needs[one] else 'comes after'} `{other}`"
            for one, other in pairwise(cycle)
        ]
        message = f"these skills wait for each other: {' -> '.join(cycle)}"
        advice = "remove one of the links, or move what they share into a skill of its own"
        self._report(start, self.marks[start, second], error("cycle", message, None, advice, steps))
        self.result.unsound |= knot

    def _dependents(self, names: set[str]) -> set[str]:
        """These skills, and all that need one of them."""
        needed_by: nx.DiGraph[str] = nx.DiGraph()
        needed_by.add_nodes_from(names)
        needed_by.add_edges_from((need, name) for name in self.needs for need in self.needs[name])
        return set[str]().union(*nx.bfs_layers(needed_by, sorted(names)))

    def _spread_errors(self) -> None:
        broken = {name for name in self.needs if self.skills[name].origin.broken}
        if failed := self.result.unsound | broken:
            self.result.unsound = self._dependents(failed)

    def _relate(self, order: list[str], conflicts: Conflicts) -> None:
        closures: dict[str, list[str] | None] = {}
        demoted = conflicts.settle_always_on()
        for name in order:
            skill = self.skills[name]
            closures[name] = closure = self._closure(name, closures)
            conflicts.report_needed_together(name)
            candidates = self.needs[name] if closure is None else closure
            skipped = conflicts.losers(name, candidates)
            reads = self._without(name, set(skipped)) if skipped and closure else candidates
            reads = self._in_order([read for read in reads if read not in skipped])
            flow = wire(skill, self.names, skipped, self._report) if skill.flow else ()
            relations = Relations(
                reads=() if skill.flow else tuple(reads),
                skipped=tuple(skipped),
                after=tuple(other for other in self.after.get(name, ()) if other not in reads),
                rivals=conflicts.rivals(name),
                flow=flow,
                demoted=name in demoted,
                programs=self.programs.get(name, ()),
            )
            if relations != NO_RELATIONS:
                self.result.relations[name] = relations

    def _closure(self, name: str, closures: dict[str, list[str] | None]) -> list[str] | None:
        """All that a skill needs, deepest first; None if that is too much to list."""
        members: dict[str, None] = {}
        for needed in self.needs[name]:
            if (below := closures[needed]) is None:
                return None
            members |= dict.fromkeys([*below, needed])
        return list(members) if len(members) <= LONGEST_READING_LIST else None

    def _without(self, name: str, skipped: set[str]) -> list[str]:
        """What only a skipped skill needs leaves with it."""
        members: dict[str, None] = {}

        def visit(current: str) -> None:
            for needed in self.needs[current]:
                if needed not in skipped and needed not in members:
                    visit(needed)
                    members[needed] = None

        visit(name)
        return list(members)

    def _in_order(self, names: list[str]) -> list[str]:
        """The author's order, changed only as far as `requires` and `after` demand."""
        place = {name: number for number, name in enumerate(names)}
        edges = [
            (earlier, name)
            for name in names
            for earlier in (*self.needs[name], *self.after.get(name, ()))
            if earlier in place
        ]
        if all(place[earlier] < place[name] for earlier, name in edges):
            return names
        graph: nx.DiGraph[str] = nx.DiGraph(edges)
        graph.add_nodes_from(names)
        return list(nx.lexicographical_topological_sort(graph, key=place.__getitem__))

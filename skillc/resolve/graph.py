"""Resolution: which skills are built, in what order they are read, and what is wrong with that."""

from collections import deque
from itertools import pairwise

import networkx as nx

from skillc.diagnostics import Diagnostic, error, note, quoted, warning
from skillc.frontends.foreign import names_programs
from skillc.ir import EQUIPMENT_KINDS, Outline
from skillc.resolve.closure import with_requirements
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
        # Nobody reads a subagent, server or hook first, so these are in no order and no cycle.
        self.uses: dict[str, list[str]] = {}
        self.after: dict[str, list[str]] = {}
        self.programs: dict[str, tuple[str, ...]] = {}
        self.marks: dict[tuple[str, str], str] = {}  # the key path that declares each edge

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
        self.result.uses = {name: tuple(dict.fromkeys(uses)) for name, uses in self.uses.items()}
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
                if self.skills[needed].kind in EQUIPMENT_KINDS:
                    self.uses.setdefault(name, []).append(needed)
                else:
                    self.marks[name, needed] = mark
                    self.needs[name].append(needed)
                if needed not in self.needs:
                    self.needs[needed] = []
                    self.result.brought[needed] = name
                    waiting.append(needed)

    def _skills_required(self, name: str) -> list[tuple[str, str, str]]:
        skill = self.skills[name]
        required = list(requirements(skill))
        if skill.kind == "agent":
            return [one for one in required if not self._is_users_server(name, one[0], one[1])]
        absent = [one for one in required if self.names.find(one[1]) is None]
        if not (absent and requires_in_markdown(skill) and self._are_foreign(absent)):
            return required
        self.programs[name] = tuple(f"{program} {wanted}".strip() for _, program, wanted in absent)
        message = f"`{name}` requires {quoted(self.programs[name])}, taken as the environment"
        advice = "list programs under `dependencies`, and only skills under `requires`"
        self._report(name, absent[0][0], warning("foreign-key", message, None, advice))
        return [one for one in required if self.names.find(one[1])]

    def _is_users_server(self, name: str, mark: str, reference: str) -> bool:
        """A subagent may use a server that each user has set up for themselves."""
        if not reference.startswith("mcp:") or self.names.find(reference):
            return False
        self.programs[name] = (*self.programs.get(name, ()), reference)
        message = f"`{name}` uses `{reference}`, which the project does not declare"
        if advice := self.names.suggest(reference):
            self._report(name, mark, warning("undeclared-server", message, None, advice))
        else:
            advice = "each user must set it up, unless you add it under `mcp`"
            self._report(name, mark, note("undeclared-server", message, None, advice))
        return True

    def _are_foreign(self, absent: list[tuple[str, str, str]]) -> bool:
        """Published skills write `mcp:github` for a server that their users are to set up."""
        names = [name for _, name, _ in absent]
        if all(name.startswith("mcp:") for name in names):
            return not any(item.kind == "mcp" for item in self.skills.values())
        return names_programs(names)

    def _find_requirement(self, name: str, mark: str, reference: str, versions: str) -> str | None:
        def fail(code: str, what: str, advice: str) -> None:
            chain = self.result.chain_to(name)
            notes = [f"needed through {' -> '.join(chain)}"] if chain else []
            self._report(name, mark, error(code, f"`{name}` requires {what}", None, advice, notes))

        is_step = mark.startswith("steps.")
        needed = self.names.find_skill(reference) if is_step else self.names.find(reference)
        if needed is None:
            why, advice = self.names.why_no_skill(reference, "add it, or remove it here")
            fail("unknown-skill", f"`{reference}`, {why}", advice)
            return None
        if needed in self.disabled:
            advice = f"disable `{name}` too, or take `{needed}` out of `disable`"
            fail("disabled-skill", f"`{needed}`, which is disabled", advice)
            return None
        if versions and not self.skills[needed].origin.broken:
            from skillc.resolve.versions import range_problem

            if problem := range_problem(self.skills[needed].version, versions):
                advice = "change the range or the version"
                fail("unmet-range", f"`{needed}` {versions}, but `{needed}` {problem}", advice)
        return needed

    def _gather_after(self, name: str) -> None:
        for number, reference in enumerate(self.skills[name].after):
            mark, earlier = f"after.{number}", self.names.find_skill(reference)
            if earlier is None:
                why, advice = self.names.why_no_skill(reference, "remove it")
                message = f"`{name}` comes after `{reference}`, {why}"
                self._report(name, mark, warning("absent-skill", message, None, advice))
            elif earlier in self.needs:
                self.after.setdefault(name, []).append(earlier)
                self.marks.setdefault((name, earlier), mark)

    def _order(self, graph: "nx.DiGraph[str]") -> list[str]:
        """A topological order, requirements first. Cycles are reported, and left out."""
        try:
            return list(nx.topological_sort(graph))[::-1]
        except nx.NetworkXUnfeasible:
            pass
        in_cycles: set[str] = set()
        for component in sorted(nx.strongly_connected_components(graph), key=min):
            if len(component) > 1 or graph.has_edge(min(component), min(component)):
                self._report_cycle(graph, component)
                in_cycles |= component
        graph.remove_nodes_from(self._dependents(in_cycles))
        return self._order(graph)

    def _report_cycle(self, graph: "nx.DiGraph[str]", component: set[str]) -> None:
        start = min(component)
        second = next(name for name in graph[start] if name in component)
        cycle = [start, *nx.shortest_path(graph, second, start)]
        steps = [
            f"`{one}` {'requires' if other in self.needs[one] else 'comes after'} `{other}`"
            for one, other in pairwise(cycle)
        ]
        message = f"these skills wait for each other: {' -> '.join(cycle)}"
        advice = "remove one of the links, or move what they share into a skill of its own"
        self._report(start, self.marks[start, second], error("cycle", message, None, advice, steps))
        self.result.unsound |= component

    def _dependents(self, names: set[str]) -> set[str]:
        """These skills, and all that need one of them."""
        graph: nx.DiGraph[str] = nx.DiGraph(self.needs)
        graph.add_edges_from((name, used) for name, uses in self.uses.items() for used in uses)
        return with_requirements(names, graph.pred)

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
        """All that a skill needs, without the skipped skills and what only those need."""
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

"""Skills that contradict each other may share a library, but not be needed together.

Each conflict is one bit. Every skill has two masks: the conflicts whose winner is among all that
it needs, and those whose loser is. The `&` of the two gives the conflicts that it runs into.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skillc.diagnostics import Diagnostic, error, warning
from skillc.resolve.model import Names, Report, Rival

_Edges = dict[str, list[str]]
_MOST_CHAINS = 200  # a chain can be thousands of skills long
_MOST_WARNINGS_PER_CONFLICT = 3


class _Conflict(NamedTuple):
    winner: str
    loser: str
    settled_by: Literal["after", "priority", "nothing"]
    owner: str  # the skill that declares it, and where
    mark: str


class Conflicts:
    def __init__(
        self, names: Names, needs: _Edges, after: _Edges, order: list[str], report: Report
    ) -> None:
        self.names, self.skills = names, names.skills
        self.needs, self.after, self.report = needs, after, report
        self.conflicts = list(self._declared())
        self.rivalries: dict[str, list[Rival]] = {}
        self.wins: dict[str, int] = {}
        self.loses: dict[str, int] = {}
        self.ties = 0
        for number, conflict in enumerate(self.conflicts):
            self._add(1 << number, conflict)
        self.winners_needed: dict[str, int] = {}
        self.losers_needed: dict[str, int] = {}
        for name in order:
            self.winners_needed[name], self.losers_needed[name] = self._masks(needs[name], name)
        self.reported = [0] * len(self.conflicts)
        self.exhausted = 0  # the conflicts that were warned of often enough
        self.chains = 0

    def _declared(self) -> Iterator[_Conflict]:
        seen = set()
        for name in self.needs:
            for number, reference in enumerate(self.skills[name].conflicts):
                mark, other = f"conflicts.{number}", self.names.find_skill(reference)
                if other is None:
                    why, advice = self.names.why_no_skill(
                        reference, "remove it, unless it comes later"
                    )
                    message = f"`{name}` conflicts with `{reference}`, {why}"
                    self.report(name, mark, warning("absent-skill", message, None, advice))
                elif other == name:
                    message = f"`{name}` conflicts with itself"
                    self.report(name, mark, error("conflict", message, None, "remove it"))
                elif other in self.needs and frozenset((name, other)) not in seen:
                    seen.add(frozenset((name, other)))
                    yield self._judged(name, other, mark)

    def _judged(self, name: str, other: str, mark: str) -> _Conflict:
        for later, earlier in ((name, other), (other, name)):
            if earlier in self.after.get(later, ()):
                return _Conflict(later, earlier, "after", name, mark)
        lead = self.skills[name].priority - self.skills[other].priority
        winner, loser = (name, other) if lead >= 0 else (other, name)
        return _Conflict(winner, loser, "priority" if lead else "nothing", name, mark)

    def _add(self, bit: int, conflict: _Conflict) -> None:
        winner, loser, tie = conflict.winner, conflict.loser, conflict.settled_by == "nothing"
        self.rivalries.setdefault(winner, []).append(Rival(loser, "tie" if tie else "prevails"))
        self.rivalries.setdefault(loser, []).append(Rival(winner, "tie" if tie else "yields"))
        if conflict.settled_by != "after":
            self.wins[winner] = self.wins.get(winner, 0) | bit
            self.loses[loser] = self.loses.get(loser, 0) | bit
            self.ties |= bit if tie else 0

    def _masks(self, members: list[str], owner: str = "") -> tuple[int, int]:
        winners, losers = self.wins.get(owner, 0), self.loses.get(owner, 0)
        for member in members:
            winners |= self.winners_needed[member]
            losers |= self.losers_needed[member]
        return winners, losers

    def _together(self, name: str) -> int:
        return self.winners_needed[name] & self.losers_needed[name]

    def rivals(self, name: str) -> tuple[Rival, ...]:
        return tuple(sorted(self.rivalries.get(name, ()), key=lambda rival: rival.name))

    def losers(self, name: str, members: list[str]) -> list[str]:
        """The members that `name` drops, because it also needs a skill that they lose to."""
        lost = self.winners_needed[name] & ~self.ties
        return [member for member in members if self.loses.get(member, 0) & lost] if lost else []

    def report_needed_together(self, name: str) -> None:
        """Reports a conflict at the first skill that needs both sides, not at its dependents."""
        if not (met := self._together(name)):
            return
        for needed in self.needs[name]:
            met &= ~self._together(needed)
        fatal = met & (self.ties | self.loses.get(name, 0))
        if self.skills[name].kind == "skill":
            met = met & ~self.exhausted | (fatal & -fatal)  # but always the first error
        for number in _bits(met):
            self.reported[number] += 1
            if self.reported[number] >= _MOST_WARNINGS_PER_CONFLICT:
                self.exhausted |= 1 << number
            self.report(name, "name", self._diagnostic(number, f"`{name}`", [name]))

    def settle_always_on(self) -> set[str]:
        """Reports conflicts among the always-on skills. Returns the losers, which are demoted."""
        members = [name for name in self.winners_needed if self.skills[name].activation == "always"]
        members.sort()
        winners, losers = self._masks(members)
        demoted = set()
        for number in _bits(winners & losers):
            conflict = self.conflicts[number]
            if conflict.settled_by == "priority":
                demoted.add(conflict.loser)
            diagnostic = self._diagnostic(number, "the always-on set", members)
            self.report(conflict.owner, conflict.mark, diagnostic)
        return demoted.intersection(members)

    def _diagnostic(self, number: int, subject: str, members: list[str]) -> Diagnostic:
        winner, loser, settled_by, _, _ = self.conflicts[number]
        chains = []
        self.chains += 1
        if self.chains <= _MOST_CHAINS:
            sides = ((winner, self.winners_needed), (loser, self.losers_needed))
            chains = [self._chain(members, *side, 1 << number) for side in sides]
        clash = f"{subject} needs both `{winner}` and `{loser}`, which conflict"
        if settled_by == "nothing":
            advice = "give one a higher `priority`, or order them with `after`"
            return error("conflict", clash, None, advice, chains)
        if subject == f"`{loser}`":
            message = f"`{loser}` needs `{winner}`, which conflicts with it"
            message += " and has the higher priority"
            advice = "remove the requirement or the conflict, or order them with `after`"
            return error("conflict", message, None, advice, chains)
        message = f"{clash}; `{loser}` has the lower priority and is left out"
        advice = "to keep both, order them with `after`"
        return warning("conflict-settled", message, None, advice, chains)

    def _chain(self, members: list[str], goal: str, masks: dict[str, int], bit: int) -> str:
        chain: list[str] = []
        while not chain or chain[-1] != goal:
            chain.append(goal if goal in members else next(m for m in members if masks[m] & bit))
            members = self.needs[chain[-1]]
        return f"{' -> '.join(chain)} (priority {self.skills[goal].priority})"


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest

"""Every skill that can be seen from one folder, built or not, and how they relate."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from skillc import paths
from skillc.diagnostics import SkillcError, error, quoted, suggest
from skillc.engine.compile import CompiledScope, CompiledSkill
from skillc.ir import SKILL_KINDS, Outline
from skillc.resolve.model import requirements

Status = Literal["built", "broken", "disabled", "not enabled"]


class InventoryItem(NamedTuple):
    id: str  # its name; seen from the root, a package's skill is `FOLDER/NAME`
    scope: CompiledScope
    skill: Outline
    status: Status

    @property
    def entry(self) -> CompiledSkill | None:
        return self.scope.entries.get(self.skill.key) if self.status == "built" else None

    @property
    def is_selected(self) -> bool:
        return self.status in ("built", "broken")

    @property
    def package(self) -> str:
        """The folder that it is built for: the root's, if a package inherits it unchanged."""
        own, entry = self.scope.own, self.entry
        is_own = self.skill.key in own.skills or self.skill.key in own.equipment
        return self.scope.folder if is_own or (entry and not entry.inherited) else ""

    @property
    def description(self) -> str:
        """A combination or workflow may have only the one that skillc gave it."""
        return self.skill.description or (self.entry.built.listed if self.entry else "")


class Relation(Struct, frozen=True):
    source: str
    target: str  # as it was typed, where no such skill exists
    kind: Literal["requires", "member", "step", "after"]
    range: str = ""


class Conflict(Struct, frozen=True):
    """Where it is settled, the first skill prevails."""

    skills: tuple[str, str]
    outcome: Literal["priority", "after", "tie", "inactive"]

    def other(self, one: str) -> str:
        return self.skills[1] if self.skills[0] == one else self.skills[0]


class Inventory:
    """The skills of one scope, by id. At the root of a monorepo, those of the packages too."""

    def __init__(self, scope: CompiledScope) -> None:
        self.scope = scope
        self.scopes = [scope] if scope.parent else scope.compilation.scopes
        self.items = {item.id: item for one in self.scopes for item in self._items(one)}
        self.skills: dict[str, InventoryItem] = {}
        self.equipment: dict[str, InventoryItem] = {}
        for one, item in self.items.items():
            if item.skill.kind in SKILL_KINDS:
                self.skills[one] = item
            else:
                self.equipment[one] = item

    def _items(self, scope: CompiledScope) -> Iterator[InventoryItem]:
        selected = {*scope.selected, *scope.equipment}
        disabled = {*scope.choices.disabled, *scope.withheld}
        others = {key: item.common for key, item in scope.declared_equipment.items()}
        is_viewed = scope is self.scope
        for name, skill in [*sorted(scope.skills.items()), *sorted(others.items())]:
            status: Status = "disabled" if name in disabled else "not enabled"
            if name in selected:
                status = "broken" if name in scope.unsound else "built"
            shown = name if is_viewed else paths.join(scope.folder, name)
            item = InventoryItem(shown, scope, skill, status)
            if is_viewed or item.package:
                yield item

    def id_of(self, scope: CompiledScope, reference: str) -> str:
        """The id of the skill that a name refers to within a scope."""
        name = scope.all_names.find(reference) or reference
        in_package = paths.join(scope.folder, name)
        return in_package if in_package in self.items else name

    def find(self, reference: str) -> InventoryItem:
        """A skill, for a command that takes nothing else."""
        item = self.find_any(reference)
        if item.id in self.equipment:
            message, advice = f"`{item.id}` is no skill", "this command takes only skills"
            raise SkillcError(error("unknown-skill", message, None, advice))
        return item

    def find_any(self, reference: str) -> InventoryItem:
        folder, name = paths.parent(reference), paths.base(reference)
        scopes = [scope for scope in self.scopes if not folder or scope.folder == folder]
        meant = dict.fromkeys(self.id_of(scope, name) for scope in scopes)
        found = [one for one in meant if one in self.items]
        if len(found) == 1 or (found and "/" not in found[0]):
            return self.items[found[0]]
        if found:
            message = f"several packages have a skill `{reference}`"
            raise SkillcError(error("ambiguous-skill", message, None, f"name one: {quoted(found)}"))
        names = (item.skill.name for item in self.skills.values())
        advice = suggest(name, names, "`skillc list --all` shows them all")
        advice = suggest(reference, self.items, advice)
        raise SkillcError(error("unknown-skill", f"there is no skill `{reference}`", None, advice))

    @cached_property
    def links(self) -> dict[str, list[Relation]]:
        """The relations that each skill declares, in the author's order."""
        return {one: list(self._links(item)) for one, item in self.items.items()}

    def _links(self, item: InventoryItem) -> Iterator[Relation]:
        skill = item.skill
        seen = set()
        programs = item.scope.relations(skill.key).programs if item.is_selected else ()
        for mark, reference, versions in requirements(skill):
            if f"{reference} {versions}".strip() in programs:
                continue
            target = self.id_of(item.scope, reference)
            if target in seen:
                continue
            seen.add(target)
            if mark.startswith("steps"):
                yield Relation(item.id, target, "step")
            elif skill.kind == "combination":
                yield Relation(item.id, target, "member", versions)
            else:
                yield Relation(item.id, target, "requires", versions)
        for target in dict.fromkeys(self.id_of(item.scope, name) for name in skill.after):
            if target not in seen:
                yield Relation(item.id, target, "after")

    @cached_property
    def backlinks(self) -> dict[str, list[Relation]]:
        """The relations that lead to each skill."""
        found: dict[str, list[Relation]] = {}
        for links in self.links.values():
            for link in links:
                found.setdefault(link.target, []).append(link)
        return found

    def needed(self, start: str, upwards: bool = False, without: Iterable[str] = ()) -> list[str]:
        """A skill and all that it needs or, upwards, all that is in the build and needs it."""
        order, seen = [start], {start, *without}
        for current in order:
            for link in (self.backlinks if upwards else self.links).get(current, ()):
                other = link.source if upwards else link.target
                counts = not upwards or self.items[other].is_selected
                if link.kind != "after" and other not in seen and counts:
                    seen.add(other)
                    order.append(other)
        return order

    @cached_property
    def conflicts(self) -> list[Conflict]:
        found: dict[frozenset[str], Conflict] = {}
        for item in self.skills.values():
            rivals = item.scope.relations(item.skill.name).rivals
            verdicts = {rival.name: rival.verdict for rival in rivals}
            for reference in item.skill.conflicts:
                other = self.id_of(item.scope, reference)
                verdict = verdicts.get(item.scope.names.find(reference) or "")
                conflict = self._judged(item.id, other, verdict)
                found.setdefault(frozenset(conflict.skills), conflict)
        return sorted(found.values(), key=lambda conflict: conflict.skills)

    def _judged(self, one: str, other: str, verdict: str | None) -> Conflict:
        if verdict is None or verdict == "tie":
            return Conflict((one, other), "tie" if verdict else "inactive")
        first, second = (one, other) if verdict == "prevails" else (other, one)
        scope = self.skills[one].scope
        earlier = {self.id_of(scope, name) for name in self.skills[first].skill.after}
        return Conflict((first, second), "after" if second in earlier else "priority")

    @cached_property
    def conflicts_of(self) -> dict[str, list[Conflict]]:
        found: dict[str, list[Conflict]] = {}
        for conflict in self.conflicts:
            for one in dict.fromkeys(conflict.skills):
                found.setdefault(one, []).append(conflict)
        return found

    def status_of(self, one: str) -> str:
        return self.items[one].status if one in self.items else "missing"

    def explain(self, conflict: Conflict) -> str:
        first, second = conflict.skills
        if conflict.outcome == "inactive":
            states = ((one, self.status_of(one)) for one in dict.fromkeys(conflict.skills))
            idle = [f"{one} is {status}" for one, status in states if status != "built"]
            return "not in force: " + (" and ".join(idle) or "they are not built together")
        if conflict.outcome == "after":
            return f"{first} prevails: it comes after {second}"
        high, low = (self.skills[one].skill.priority for one in conflict.skills)
        if conflict.outcome == "tie":
            return f"neither prevails: both have priority {high}, so nothing may need both"
        return f"{first} prevails: priority {high} over {low}"

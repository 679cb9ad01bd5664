"""The result of resolution. It holds key paths, not spans, so moving lines keeps it valid."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, nearest
from skillc.ir import EQUIPMENT_KINDS, FlowStep, Outline, Record
from skillc.names import slug, split_requirement
from skillc.resolve.former_names import former_name, renamed_skills

Report = Callable[[str, str, Diagnostic], None]  # takes a skill's name and a key path in it


class Rival(Record, frozen=True):
    """The other side of a conflict."""

    name: str
    verdict: Literal["prevails", "yields", "tie"]  # for the skill that holds this


class Relations(Record, frozen=True):
    """The other skills that one skill's output must mention, by their names in outputs."""

    reads: tuple[str, ...] = ()  # in the order to read them
    skipped: tuple[str, ...] = ()  # needed, but lost a conflict
    after: tuple[str, ...] = ()
    rivals: tuple[Rival, ...] = ()
    flow: tuple[FlowStep, ...] = ()  # with every input that is wired
    demoted: bool = False  # lost its place in the always-on set
    programs: tuple[str, ...] = ()  # under `requires`, but the environment and not skills

    def neighbours(self) -> set[str]:
        named = (*self.reads, *self.after, *(rival.name for rival in self.rivals))
        return {*named, *(step.skill for step in self.flow)}


NO_RELATIONS = Relations()


class Finding(Record, frozen=True):
    skill: str
    mark: str
    diagnostic: Diagnostic

    def located(self, skill: Outline) -> Diagnostic:
        return replace(self.diagnostic, span=skill.origin.span(self.mark))


class Resolution(Struct, gc=False):
    brought: dict[str, str] = {}  # skills that nobody enabled, and the one that needs each
    needs: dict[str, tuple[str, ...]] = {}  # direct requirements
    uses: dict[str, tuple[str, ...]] = {}  # required subagents, servers and hooks; not in `needs`
    relations: dict[str, Relations] = {}
    findings: list[Finding] = []
    unsound: set[str] = set()  # have an error, or need a skill that has

    def all_needs(self) -> dict[str, tuple[str, ...]]:
        """`needs` and `uses` together."""
        found = dict(self.needs)
        for name, used in self.uses.items():
            found[name] = (*found.get(name, ()), *used)
        return found

    def chain_to(self, name: str) -> list[str]:
        """The requirements that lead from an enabled skill to this one; none if it is enabled."""
        chain = [name]
        while chain[-1] in self.brought:
            chain.append(self.brought[chain[-1]])
        return chain[::-1] if len(chain) > 1 else []


class Names:
    """Finds a skill by its name in outputs, by its author's spelling, or by its former name."""

    _MOST_SUGGESTIONS = 30  # each compares with every name

    def __init__(self, skills: dict[str, Outline]) -> None:
        self.skills = skills
        self.spelled = {_spelled_key(one): key for key, one in skills.items() if one.spelling}
        self.suggestions = 0

    @cached_property
    def renamed(self) -> dict[str, str]:
        return renamed_skills(self.skills)

    def find(self, reference: str) -> str | None:
        if reference in self.skills:
            return reference
        kind, colon, name = reference.rpartition(":")
        written = kind + colon + slug(name) if kind in EQUIPMENT_KINDS else slug(reference)
        if reference in self.spelled:
            return self.spelled[reference]
        return written if written in self.skills else self.renamed.get(written)

    def find_skill(self, reference: str) -> str | None:
        """None for a subagent, a server or a hook too."""
        key = self.find(reference)
        return key if key and self.skills[key].kind not in EQUIPMENT_KINDS else None

    def why_no_skill(self, reference: str, otherwise: str) -> tuple[str, str]:
        """Words to follow the reference, and advice."""
        if self.find(reference):
            return "which is not a skill", "only `requires` can name a subagent, a server or a hook"
        return "which does not exist", self.suggest(reference, otherwise)

    def found(self, references: Iterable[str]) -> list[str]:
        return [name for name in map(self.find, references) if name]

    def suggest(self, reference: str, otherwise: str = "") -> str:
        self.suggestions += 1
        if self.suggestions > self._MOST_SUGGESTIONS:
            return otherwise
        kind, _, name = reference.rpartition(":")
        kind = kind if kind in EQUIPMENT_KINDS else ""
        of_kind = {}  # by name, since the kind that they share would make all look alike
        for key, item in self.skills.items():
            if item.name == name and key != reference:
                return f"did you mean `{key}`?"
            if key.rpartition(":")[0] == kind:
                of_kind[item.name] = key
        meant = nearest(name, of_kind)
        return f"did you mean `{of_kind[meant]}`?" if meant else otherwise


def _spelled_key(item: Outline) -> str:
    return item.key.removesuffix(item.name) + item.spelling


def requirements(skill: Outline) -> Iterable[tuple[str, str, str]]:
    """Each skill that this one needs: the key that says so, the reference and the range."""
    for number, text in enumerate(skill.requires):
        yield f"requires.{number}", *split_requirement(text)
    for number, step in enumerate(skill.flow):
        yield f"steps.{number}.skill", step.skill, ""


def requires_in_markdown(skill: Outline) -> bool:
    """Whether `requires` is in frontmatter, where it may have been written for another tool."""
    return skill.origin.span("requires").path.lower().endswith(".md")


def has_relations(skill: Outline) -> bool:
    return bool(skill.requires or skill.conflicts or skill.after or skill.flow)


def relevant_part(skill: Outline, contracts: bool) -> tuple[object, ...]:
    """The cache key of resolution: everything that it reads of a skill."""
    return (
        (skill.key, skill.spelling, skill.kind, skill.version, skill.origin.broken),
        (skill.requires, skill.conflicts, skill.after, skill.flow, skill.priority),
        skill.activation == "always",
        skill.spelling and former_name(skill),
        bool(skill.requires) and requires_in_markdown(skill),
        (skill.inputs, skill.outputs) if contracts else None,
    )

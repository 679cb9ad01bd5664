"""What `match`, `search` and `run` need of a scope. A build leaves it, so they need not compile."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from msgspec import Raw, Struct, msgpack

from skillc import paths
from skillc.engine.cache.snapshot import Snapshot
from skillc.engine.request import Request
from skillc.ir import SKILL_FILE, FlowStep, Record, Skill, Texts
from skillc.routing.cards import Card

if TYPE_CHECKING:
    from skillc.engine.cache.memo import Output
    from skillc.engine.compile.scopes import CompiledScope, CompiledSkill

# Where a skill's compiled text is: a file and its digest, or no file and the text itself.
Body = tuple[str, str]


class Catalog(Record, frozen=True):
    cards: list[Card]
    bodies: list[Body]
    packages: Texts = ()  # folders with catalogues of their own


class Runnables(Record, frozen=True):
    skills: dict[str, Skill]  # outlines
    flows: dict[str, tuple[FlowStep, ...]]  # by workflow
    disabled: Texts
    max_risk_level: int
    folder: str
    packages: Texts


Kept = TypeVar("Kept", Catalog, Runnables)


class _Memos(Struct):
    """The one part of the cache that is decoded here."""

    memos: dict[str, tuple[str, Raw]] = {}


def cards_of(scope: CompiledScope) -> list[Card]:
    cards, relations = [], scope.resolution.relations
    for name, entry in scope.entries.items():
        skill, listed = entry.skill, entry.built.listed
        # The listing, without the wording that skillc adds, unless that is all there is.
        description = skill.description if 0 < len(skill.description) < len(listed) else listed
        globs = skill.globs
        if globs and entry.inherited:  # the root's globs start there
            globs = tuple(glob.removeprefix(f"{scope.folder}/") for glob in globs)
        cards.append(
            Card(
                name,
                description,
                skill.activation,
                globs,
                skill.triggers,
                skill.priority,
                relations[name].reads if name in relations else (),
                skill.spelling,
                (skill.title, *skill.tags) if skill.title else skill.tags,
            )
        )
    return cards


def catalog_of(scope: CompiledScope, cards: list[Card]) -> Catalog:
    bodies = []
    for name in scope.entries:
        entry = writer_of(scope, name).entries[name]
        output = text_output(entry)
        sections = entry.built.sections.values()
        bodies.append((output.path, output.digest) if output else ("", next(iter(sections), "")))
    return Catalog(cards, bodies, _packages(scope))


def runnables_of(scope: CompiledScope, *others: str) -> Runnables:
    """The skills with a script, the workflows with their steps, and any others that are named."""
    flows = {name: one.flow for name, one in scope.resolution.relations.items() if one.flow}
    scripts = (name for name, entry in scope.entries.items() if entry.skill.execution_strategy)
    steps = (step.skill for flow in flows.values() for step in flow)
    names = (name for name in (*scripts, *flows, *steps, *others) if name in scope.skills)
    skills = {name: scope.skills[name] for name in names}
    disabled = tuple(name for name in skills if name not in scope.entries)
    most = scope.config.max_risk_level
    return Runnables(skills, flows, disabled, most, scope.folder, _packages(scope))


def _packages(scope: CompiledScope) -> Texts:
    return tuple(one.folder for one in scope.compilation.project.scopes if one.folder)


def writer_of(scope: CompiledScope, name: str) -> CompiledScope:
    """The root, for a skill that a package finds there."""
    entry = scope.entries[name]
    return scope.parent if scope.parent and entry.inherited and not entry.built.outputs else scope


def text_output(entry: CompiledSkill) -> Output | None:
    """Texts come first among a skill's outputs, and one in a skills folder is always whole."""
    for output in entry.built.outputs:
        if output.path.endswith(SKILL_FILE) and not output.asset:
            return output
    return entry.built.outputs[0] if entry.built.outputs and not entry.built.sections else None


def keep(scope: CompiledScope, cards: list[Card]) -> None:
    for one in (catalog_of(scope, cards), runnables_of(scope)):
        scope.compilation.memos.used[type(one).__name__] = ("", Raw(msgpack.encode(one)))


def kept(kind: type[Kept], before: Snapshot, folder: str) -> Kept | None:
    """For a folder in no package, if the last build ended well and none of its inputs changed."""
    if before.request != Request().key or before.changed_inputs():
        return None
    cache = before.cache  # empty if it is damaged
    memo = msgpack.decode(cache, type=_Memos).memos.get(kind.__name__) if cache else None
    if memo is None:
        return None
    found = msgpack.decode(memo[1], type=kind)
    return None if any(paths.is_within(folder, one) for one in found.packages) else found

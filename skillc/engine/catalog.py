"""What `match`, `search` and `run` need of a scope. A build leaves it, so they need not compile."""

from collections.abc import Mapping

from skillc.engine.cache.memo import Table
from skillc.ir import Field, FlowStep, Outline, Record, Texts
from skillc.routing.cards import Card

# Where a skill's compiled text is: a file and its digest, or no file and the text itself.
Body = tuple[str, str]


class Catalog(Record, frozen=True):
    cards: list[Card]
    bodies: list[Body]
    packages: Texts = ()  # folders with catalogues of their own


class Runnables(Record, frozen=True):
    skills: dict[str, Outline]
    flows: dict[str, tuple[FlowStep, ...]]  # by workflow
    disabled: Texts
    max_risk_level: int
    folder: str
    packages: Texts


CATALOGS = Table[Catalog]("catalogs", Catalog)
RUNNABLES = Table[Runnables]("runnables", Runnables)


def member_names(flows: Mapping[str, tuple[FlowStep, ...]], name: str) -> list[str]:
    """What is run for this name, each once: itself, or the steps of its workflow."""
    seen: dict[str, None] = {}
    waiting = [name]
    while waiting:
        if (current := waiting.pop()) not in seen:
            seen[current] = None
            waiting += [step.skill for step in reversed(flows.get(current, ()))]
    return [current for current in seen if not flows.get(current)]


def files_input(skill: Outline) -> Field | None:
    """The input through which a skill learns what has changed."""
    fields = {field.name: field for field in skill.inputs}
    return fields.get("files") or fields.get("file")

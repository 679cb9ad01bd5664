"""What `match`, `search` and `run` need of a scope. A build leaves it, so they need not compile."""

from skillc.engine.cache.memo import Table
from skillc.ir import FlowStep, Outline, Record, Texts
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

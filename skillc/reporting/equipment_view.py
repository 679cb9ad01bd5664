"""A tool's subagents, servers and hooks, as `targets` and the report tell them."""

from msgspec import Struct

from skillc import paths
from skillc.view.equipment.model import Loaded
from skillc.view.equipment.wording import fact_lines


class EquipmentFacts(Struct):
    kind: str
    name: str
    folder: str
    path: str
    facts: dict[str, str]

    @classmethod
    def of(cls, item: Loaded) -> "EquipmentFacts":
        name, folder, path = map(paths.readable, (item.name, item.folder, item.path))
        return cls(item.kind, name, folder, path, item.native.facts)

    def in_words(self) -> str:
        facts = "; ".join(fact_lines(self.facts))
        return f"{self.name} in {self.path}" + (f" ({facts})" if facts else "")

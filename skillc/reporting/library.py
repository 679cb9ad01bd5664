"""What the page's library shows beyond the skills' details: the switches, and what is searched."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from skillc.authoring.switching import chosen_tools, holders_of, meant_tools
from skillc.engine.compile import CompiledScope
from skillc.reporting.costs import Cost, costs_of
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.reporting.packing import packed
from skillc.reporting.withholding import any_text_has_secret, has_secret
from skillc.routing.cards import Card
from skillc.search.exported import exported_index
from skillc.search.kept import KeptBodies
from skillc.search.opened import OpenedScope


class Switches(Struct, omit_defaults=True):
    """One item's row, as names of tools."""

    on: list[str]
    barred: list[str] = []  # its own `targets` leaves them out
    still: list[str] = []  # it is off for them, yet they find it


class Equipped(Struct):
    id: str
    kind: str
    description: str
    tags: tuple[str, ...]
    source: str


class Grid(Struct):
    tools: list[str]
    switches: dict[str, Switches]
    equipment: list[Equipped]
    costs: list[Cost]


class Searched(NamedTuple):
    cards: list[Card]
    body: Callable[[int], bytes]


def grid_of(inventory: Inventory) -> Grid:
    tools = list(dict.fromkeys(tool.name for one in inventory.scopes for tool in one.sites.tools))
    chosen = {scope: chosen_tools(scope) for scope in inventory.scopes}
    switches = {}
    for item in inventory.items.values():
        on = chosen[item.scope].get(item.skill.key, set())
        barred = set(tools) - meant_tools(item.scope, item.skill.key)
        still = _finders(item).intersection(tools) - on
        switches[item.id] = Switches(sorted(on), sorted(barred), sorted(still))
    equipment = [
        Equipped(
            item.id, item.skill.kind, item.description, item.skill.tags, item.skill.origin.path
        )
        for item in inventory.equipment.values()
    ]
    return Grid(tools, switches, equipment, costs_of(inventory.scopes))


def _finders(item: InventoryItem) -> set[str]:
    found = holders_of(item.scope, item.skill.key)
    if placement := item.scope.placements.get(item.skill.key):
        found.update(tool for tool, places in placement.layout.seen.items() if places)
    return found


def searched(inventory: Inventory, kept: KeptBodies) -> list[Searched]:
    """What `skillc search` sees and, apart so as not to change its ranking, every other row."""
    opened = OpenedScope.of(inventory.scope)
    cards = opened.catalog.cards
    names = {card.name for card in cards}
    others = [
        Card(item.id, item.description, labels=(item.skill.title, *item.skill.tags))
        for item in inventory.items.values()
        if item.id not in names
    ]
    return [Searched(cards, kept.reader(opened)), Searched(others, lambda _: b"")]


def library_for_report(scope: CompiledScope) -> dict[str, object]:
    """What the live page asks its server for."""
    inventory = Inventory(scope)
    return {"grid": grid_of(inventory), "search": _packed_indexes(inventory)}


def _packed_indexes(inventory: Inventory) -> str:
    """No word of a text that seems to hold a secret is in it."""
    indexes = []
    for cards, body in searched(inventory, KeptBodies()):
        bodies = [_without_secret(body(at)) for at in range(len(cards))]
        safe = [Card(one.name, "") if any_text_has_secret(one) else one for one in cards]
        indexes.append(exported_index(safe, bodies))
    return packed(indexes)


def _without_secret(body: bytes) -> bytes:
    """Its length stays, since the weight of every other body depends on it."""
    return b" " * len(body) if has_secret(body.decode(errors="replace")) else body

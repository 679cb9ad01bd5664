"""Prints subagents, servers and hooks, for `list` and `show`."""

from skillc.cli.inspecting import print_facts
from skillc.cli.terminal import paint, print_table, printable
from skillc.reporting.equipment import EquipmentSummary
from skillc.text import one_line


def print_equipment_table(items: list[EquipmentSummary]) -> None:
    if items:
        print()
        rows = [[one.id, one.status, one_line(one.does)] for one in items]
        print_table(rows, ["SUBAGENT, SERVER OR HOOK", "STATUS", "WHAT IT DOES"])


def print_equipment(item: EquipmentSummary, state: str, needs: list[str], users: list[str]) -> None:
    print(paint(printable(item.id), "bold"))
    if item.description:
        print(printable(item.description))
    print()
    facts = {
        "source": [f"{item.source}:{item.line}"],
        "in the build": [state],
        "does": [item.does],
        "only for": [", ".join(item.targets)],
        "needs": needs or ["nothing"],
        "needed by": users or ["nothing"],
        "written to": item.written,
    }
    print_facts(facts)

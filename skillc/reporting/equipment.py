"""Subagents, servers and hooks, for `list` and `show`."""

from msgspec import Struct

from skillc import paths
from skillc.engine.compile import CompiledScope
from skillc.equipment import Equipment
from skillc.reporting.inventory import InventoryItem


class EquipmentSummary(Struct):
    id: str
    kind: str
    status: str
    source: str
    line: int
    description: str
    does: str
    targets: list[str]  # empty: all
    written: list[str]


def equipment_summary(item: InventoryItem) -> EquipmentSummary:
    equipment = item.scope.declared_equipment[item.skill.key]
    return EquipmentSummary(
        item.id,
        equipment.common.kind,
        item.status,
        equipment.origin.path,
        item.skill.origin.span().line,
        item.skill.description,
        ""
        if equipment.origin.broken
        else _what_it_does(equipment),  # a broken one may hold a credential
        list(equipment.common.targets),
        _written(item.scope, equipment) if item.status == "built" else [],
    )


def _what_it_does(equipment: Equipment) -> str:
    if agent := equipment.agent:
        if agent.tools is None:
            return "uses any tool"
        return f"uses {', '.join(agent.tools) or 'no tool'}"
    if server := equipment.server:
        return server.url or " ".join([server.command, *server.args])
    if hook := equipment.hook:
        when = " ".join(filter(None, [hook.event, ", ".join(hook.files), hook.match]))
        action = f"skillc run {hook.skill}" if hook.skill else "deny"
        return f"{when}: {hook.run or action}"
    return ""


def _written(scope: CompiledScope, equipment: Equipment) -> list[str]:
    outputs = scope.compilation.equipment
    found = [entry.path for entry in outputs.entries if entry.item == equipment.key]
    for files in outputs.files:
        if files.source == equipment.origin.path:
            found += [file.path for file in files.files if _is_named_for(file.path, equipment)]
    return sorted(set(found))


def _is_named_for(path: str, equipment: Equipment) -> bool:
    return bool(equipment.agent) and paths.base(path).partition(".")[0] == equipment.name

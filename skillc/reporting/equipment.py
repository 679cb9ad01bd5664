"""Subagents, servers and hooks, for `list` and `show`."""

from msgspec import Struct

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


def equipment_summary(member: InventoryItem) -> EquipmentSummary:
    item, span = member.scope.declared_equipment[member.skill.key], member.skill.origin.span()
    return EquipmentSummary(
        member.id,
        item.common.kind,
        member.status,
        item.origin.path,
        span.line,
        member.skill.description,
        "" if item.origin.broken else _what_it_does(item),  # a broken one may hold a credential
        list(item.common.targets),
        _written(member.scope, item) if member.status == "built" else [],
    )


def _what_it_does(item: Equipment) -> str:
    if agent := item.agent:
        tools = "any tool" if agent.tools is None else ", ".join(agent.tools) or "no tool"
        return f"uses {tools}"
    if server := item.server:
        return server.url or " ".join([server.command, *server.args])
    if hook := item.hook:
        when = " ".join(filter(None, [hook.event, ", ".join(hook.files), hook.match]))
        return f"{when}: {hook.run or (hook.skill and f'skillc run {hook.skill}') or 'deny'}"
    return ""


def _written(scope: CompiledScope, item: Equipment) -> list[str]:
    outputs = scope.compilation.equipment
    found = [entry.path for entry in outputs.entries if entry.item == item.key]
    for files in outputs.files:
        if files.source == item.origin.path:
            found += [file.path for file in files.files if _is_named_for(file.path, item)]
    return sorted(set(found))


def _is_named_for(path: str, item: Equipment) -> bool:
    return bool(item.agent) and path.rpartition("/")[2].partition(".")[0] == item.name

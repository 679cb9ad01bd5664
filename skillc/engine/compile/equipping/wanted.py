"""Which tool is to get which subagent, server or hook, and with which keys."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillc.backends.tools import Tool
from skillc.backends.variants import reading_for
from skillc.engine.compile.resolving import ResolvedScope
from skillc.equipment import Equipment
from skillc.resolve.specialize import specialize


class Wanted(Struct, frozen=True):
    tool: Tool
    item: Equipment  # as this tool is to get it: overrides, conditions and variables are applied
    is_inherited: bool  # the root's, in a package; some tools find it there by themselves


def wanted_of(scope: ResolvedScope, item: Equipment, tools: list[Tool]) -> Iterator[Wanted]:
    registry, common = scope.project.registry, item.common
    if item.origin.in_place and item.key not in scope.own.equipment:
        return  # its original is only at the root, and so are its copies
    named = [(tool, item.origin.span(f"targets.{n}")) for n, tool in enumerate(common.targets)]
    only = registry.tools(named)
    for tool in tools:
        if (only and tool not in only) or tool.name in item.holders:
            continue
        reading = reading_for(common, tool, registry, scope.config, scope.request.variables)
        own = item.overridden(reading.override_name(common))
        own = replace(own, common=specialize(common, scope.config, reading))
        yield Wanted(tool, own, item.key not in scope.own.equipment)

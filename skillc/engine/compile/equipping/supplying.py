"""The outputs of all three kinds, for every scope."""

from skillc.diagnostics import SkillcError
from skillc.engine.compile.equipping.agents import supply_agents
from skillc.engine.compile.equipping.from_libraries import (
    is_supplied_as_usual,
    supply_from_libraries,
)
from skillc.engine.compile.equipping.hooks import supply_hooks
from skillc.engine.compile.equipping.servers import supply_servers
from skillc.engine.compile.equipping.wanted import Wanted, wanted_of
from skillc.engine.compile.outputs import Outputs
from skillc.engine.compile.shared_files import AssembledScope

_SUPPLIERS = {"agent": supply_agents, "mcp": supply_servers, "hook": supply_hooks}


def supply_equipment(scopes: list[AssembledScope]) -> Outputs:
    outputs = supply_from_libraries(scopes)
    for scope in scopes:
        by_kind: dict[str, list[Wanted]] = {}
        for key, item in scope.equipment.items():
            if not is_supplied_as_usual(scope, item):
                continue
            try:
                wanted = [] if key in scope.unsound else wanted_of(scope, item, scope.sites.tools)
                by_kind.setdefault(item.common.kind, []).extend(wanted)
            except SkillcError as problem:
                outputs.diagnostics.extend(problem.diagnostics)
        for kind, of_kind in by_kind.items():
            outputs.absorb(_SUPPLIERS[kind](scope, of_kind))
    return outputs

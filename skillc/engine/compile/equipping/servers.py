"""The MCP servers of one scope, as each tool's outputs."""

from skillc.engine.compile.equipping.wanted import Wanted
from skillc.engine.compile.outputs import Outputs
from skillc.engine.compile.shared_files import AssembledScope


def supply_servers(scope: AssembledScope, wanted: list[Wanted]) -> Outputs:
    return Outputs()

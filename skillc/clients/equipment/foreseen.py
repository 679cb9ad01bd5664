"""Which faults the build warns of. Those are a tool's known limits, and no failures."""

from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.tools import Tool
from skillc.clients.equipment.agents import ONLY_ITS_TOOLS
from skillc.clients.equipment.rehearsal import Check
from skillc.engine.compile import CompiledScope

_CODES = {"mcp": ("server-left-out", "server-differs"), "hook": ("hook-left-out",)}


def foreseen(scope: CompiledScope, tool: Tool, check: Check) -> str:
    """The code of the warning, if there is one. A silenced one is taken to be for any tool."""
    if check.test == ONLY_ITS_TOOLS:
        return "agent-not-held" if agent_formats()[tool.name].unheld else ""
    common = scope.equipment[check.key].common
    codes = _CODES.get(common.kind, ())
    for one in scope.compilation.equipment.diagnostics:
        if one.code in codes and f"`{common.name}`" in one.message and tool.title in one.message:
            return one.code
    return next((code for code in codes if code in (*common.silence, *scope.config.silence)), "")

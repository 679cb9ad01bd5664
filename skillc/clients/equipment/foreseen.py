"""Which faults the build has warned of. Those are a tool's known limits, and no failures."""

from skillc.backends.tools import Tool
from skillc.clients.equipment.rehearsal import Check
from skillc.engine.compile import CompiledScope


def foreseen(scope: CompiledScope, tool: Tool, check: Check) -> str:
    """The code of the warning, if there is one."""
    name = check.key.partition(":")[2]
    for one in scope.compilation.equipment.diagnostics:
        text = " ".join([one.message, *one.notes])
        if one.severity == "warning" and f"`{name}`" in text and tool.title in text:
            return one.code
    return ""

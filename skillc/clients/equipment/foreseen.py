"""Which faults the build warns of. Those are a tool's known limits, and no failures."""

from skillc.backends.tools import Tool
from skillc.clients.judging import Verdict
from skillc.engine.compile import CompiledScope


def foreseen(scope: CompiledScope, tool: Tool, key: str) -> str:
    """The code of what the build says of this item in this tool, or would say if not silenced."""
    folders = [scope.folder] if key in scope.own.equipment else [scope.folder, ""]
    for one in scope.compilation.equipment.shortfalls:
        if one.key == key and one.tool == tool.name and one.folder in folders:
            return one.code
    return ""


def excused(verdict: Verdict, code: str) -> Verdict:
    status, detail = verdict
    if status == "fail" and code:
        return "warn", f"{detail}, as the build warns (`{code}`)"
    return verdict

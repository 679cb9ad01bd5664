"""The `AGENTS.md` files and their kin that people wrote, and the tools that load each."""

from msgspec import Struct

from skillc.engine.compile import CompiledScope


class InstructionFile(Struct):
    path: str
    folder: str
    tokens: int
    tools: list[str]


def instruction_files(scope: CompiledScope) -> list[InstructionFile]:
    """None in a project without sources in place."""
    originals, found = scope.scan.originals, dict[str, InstructionFile]()
    if not originals:
        return []
    for tool in scope.sites.tools:
        for item in originals.views[tool.name].items:
            if item.kind == "instructions":
                new = InstructionFile(item.real, item.folder, item.tokens, [])
                if tool.name not in (tools := found.setdefault(item.real, new).tools):
                    tools.append(tool.name)
    return sorted(found.values(), key=lambda one: (one.folder, one.path))

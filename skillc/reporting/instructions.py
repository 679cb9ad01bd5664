"""The `AGENTS.md` files and their kin that people wrote, and the tools that load each."""

from msgspec import Struct

from skillc.engine.compile import CompiledScope


class InstructionFile(Struct):
    path: str
    folder: str
    tokens: int
    tools: list[str]


def instruction_files(scope: CompiledScope) -> list[InstructionFile]:
    """Empty in a project without sources in place."""
    originals = scope.scan.originals
    if not originals:
        return []
    found: dict[str, InstructionFile] = {}
    for tool in scope.sites.tools:
        for item in originals.views[tool.name].items:
            if item.kind != "instructions":
                continue
            new = InstructionFile(item.real, item.folder, item.tokens, [])
            readers = found.setdefault(item.real, new).tools
            if tool.name not in readers:
                readers.append(tool.name)
    return sorted(found.values(), key=lambda one: (one.folder, one.path))

"""What a build adds to every request of each tool, from the compilation alone.

A tool's view also counts hand-written files, but takes seconds in a large library.
"""

from msgspec import Struct

from skillc.backends.tools import Tool
from skillc.checks import reach
from skillc.engine.compile import INDEX_SECTION, CompiledScope, listed_for
from skillc.reporting.tool_view import Budget, listing_budget
from skillc.text import estimate_tokens


class Cost(Struct):
    tool: str
    package: str
    tokens: int
    budgets: list[Budget]


def costs_of(scopes: list[CompiledScope]) -> list[Cost]:
    return [_cost(scope, tool) for scope in scopes for tool in scope.sites.tools]


def _cost(scope: CompiledScope, tool: Tool) -> Cost:
    cost = Cost(tool.name, scope.folder, _always_on_tokens(scope, tool), [])
    listed = listed_for(scope, tool)
    cost.tokens += reach.listing_tokens(tool, listed)
    if tool.lists == "descriptions" and listed:
        cost.budgets.append(listing_budget(tool, reach.listing(tool, listed)))
    for path, sections in scope.blocks.items():
        local = scope.relative(path)
        if any(local in layout.seen.get(tool.name, ()) for layout in scope.layouts):
            cost.tokens += estimate_tokens(sections.get(INDEX_SECTION, ""))
            if limit := tool.limits.block:
                cost.budgets.append(Budget(local, scope.block_size(path, tool), limit, "bytes"))
    return cost


def _always_on_tokens(scope: CompiledScope, tool: Tool) -> int:
    tokens = 0
    for entry in scope.entries.values():
        if entry.skill.activation != "always":
            continue
        if tool.name in entry.layout.served or tool.name in entry.holders:
            tokens += entry.built.tokens
    return tokens

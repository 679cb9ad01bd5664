"""What the page is given. The texts of a skill are apart, and parsed only when opened."""

import os
from typing import Any

from msgspec.structs import asdict

from skillc import paths
from skillc.diagnostics import Diagnostic, as_json
from skillc.engine.compile import CompiledScope, offline_results
from skillc.engine.lint import with_lints
from skillc.reporting.details import Details, Inspector, Written
from skillc.reporting.graph import graph_of
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.reporting.losses import project_views
from skillc.reporting.texts import texts_of
from skillc.reporting.tool_view import ToolView

_MOST_ANALYSED_AT_ONCE = 200  # skills, which take about a quarter of a second


def page_data(scope: CompiledScope) -> tuple[dict[str, Any], list[object]]:
    """For a report: the whole overview, and each skill's texts in the order of its `skills`."""
    inventory = Inventory(scope)
    overview = _quick_overview(inventory) | analysis_of(scope)
    return overview, list(map(texts_of, inventory.members.values()))


def live_overview(scope: CompiledScope) -> dict[str, Any]:
    """That of a large library `is_partial`, and the page then asks for `analysis_of` it."""
    inventory = Inventory(scope)
    if len(inventory.members) > _MOST_ANALYSED_AT_ONCE:
        return _quick_overview(inventory) | {"is_partial": True}
    return _quick_overview(inventory) | analysis_of(scope)


def analysis_of(scope: CompiledScope) -> dict[str, Any]:
    """The parts of the overview for which every text is read again."""
    compilation, inventory = scope.compilation, Inventory(scope)
    views = project_views(inventory.scopes, shared_only=True)
    for view in views:  # `sees` names the skills, in a tenth of the size
        view.items = [item for item in view.items if item.kind == "instructions"]
    diagnostics = with_lints(compilation, compilation.diagnostics)
    return {"tools": views, "diagnostics": _findings(inventory, diagnostics)}


def _quick_overview(inventory: Inventory) -> dict[str, Any]:
    """What the compilation already knows. It has no lints, and of each tool only the name."""
    scope, compilation = inventory.scope, inventory.scope.compilation
    inspector, graph = Inspector(inventory, []), graph_of(inventory)
    tests = [
        asdict(result) | {"skill": inventory.id_of(owner, result.skill)}
        for owner in inventory.scopes
        for result in offline_results(owner)
        if owner is scope or paths.join(owner.folder, result.skill) in inventory.members
    ]
    tools = [
        ToolView(tool.name, tool.title, owner.folder, tool.limits.context)
        for owner in inventory.scopes
        for tool in owner.sites.tools
    ]
    folder = os.fsencode(os.path.basename(compilation.files.root)).decode(errors="replace")
    return {
        "project": paths.join(folder, scope.folder),
        "skills": [_details(inspector, member) for member in inventory.members.values()],
        "equipment": list(inventory.equipment),
        "edges": graph.edges,
        "conflicts": [asdict(one) | {"note": inventory.explain(one)} for one in graph.conflicts],
        "tools": tools,
        "diagnostics": _findings(inventory, compilation.diagnostics),
        "tests": tests,
    }


def _findings(inventory: Inventory, diagnostics: list[Diagnostic]) -> list[dict[str, Any]]:
    inspector = Inspector(inventory, [one for one in diagnostics if not _names_ignored(one)])
    found = zip(inspector.diagnostics, inspector.owners, strict=True)
    return [as_json(diagnostic) | {"skills": owners} for diagnostic, owners in found]


def _names_ignored(diagnostic: Diagnostic) -> bool:
    """A page is passed around, so it does not even name a person's own files."""
    return diagnostic.code == "left-out" and "git ignores" in diagnostic.message


def _details(inspector: Inspector, member: InventoryItem) -> Details:
    """A source in place comes first among the files that tools get."""
    details, origin = inspector.details(member), member.skill.origin
    if member.entry and origin.in_place:
        tools = [name for name in details.tools if name in member.entry.holders]
        form = "rule" if origin.folder is None else "skill"
        details.written.insert(0, Written(origin.path, form, tools, None))
    return details

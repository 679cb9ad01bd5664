"""What the page is given. The texts of a skill are apart, and parsed only when opened."""

import os
from functools import cache
from typing import Any

from msgspec.structs import asdict

from skillc import paths
from skillc.diagnostics import Diagnostic, as_json
from skillc.engine.compile import CompiledScope, offline_results
from skillc.engine.lint import with_lints
from skillc.parallel import beside, parallel_map
from skillc.reporting.costs import costs_of
from skillc.reporting.details import Inspector, received_files
from skillc.reporting.graph import graph_of
from skillc.reporting.inventory import Inventory
from skillc.reporting.library import library_for_report
from skillc.reporting.losses import project_views
from skillc.reporting.texts import SkillTexts, texts_of
from skillc.reporting.tool_view import ToolView

_MOST_ANALYSED_AT_ONCE = 200  # skills, which take about a quarter of a second


def page_data(scope: CompiledScope) -> tuple[dict[str, Any], list[SkillTexts]]:
    """For a report: the whole overview, and each skill's texts in the order of its `skills`."""
    inventory = Inventory(scope)
    overview = _quick_overview(inventory)
    items, analysis = list(inventory.skills.values()), cache(lambda: analysis_of(scope))
    # In a large library, a second process makes the index while this one makes the analysis.
    is_large = len(items) >= _MOST_ANALYSED_AT_ONCE
    library = beside(lambda: library_for_report(scope), dict[str, Any], analysis, is_large)
    texts = parallel_map(
        lambda batch: list(map(texts_of, batch)), items, _MOST_ANALYSED_AT_ONCE, SkillTexts
    )
    return overview | analysis() | library, texts


def live_overview(scope: CompiledScope) -> dict[str, Any]:
    """For a large library it is marked `is_partial`, and the page asks for the analysis later."""
    inventory = Inventory(scope)
    if len(inventory.skills) > _MOST_ANALYSED_AT_ONCE:
        return _quick_overview(inventory) | {"is_partial": True}
    return _quick_overview(inventory) | analysis_of(scope)


def analysis_of(scope: CompiledScope) -> dict[str, Any]:
    """The parts of the overview for which every text is read again."""
    compilation, inventory = scope.compilation, Inventory(scope)
    views = project_views(inventory.scopes, shared_only=True)
    for view in views:  # `sees` names the skills, in a tenth of the size
        view.items = [item for item in view.items if item.kind == "instructions"]
    diagnostics = with_lints(compilation, compilation.diagnostics)
    # `built` is the part of a tool's cost that skillc wrote. After a switch, the page adds the
    # change in that part to these figures, rather than wait for the next analysis.
    shares = zip(views, costs_of(inventory.scopes), strict=True)
    tools = [asdict(view) | {"built": cost} for view, cost in shares]
    return {"tools": tools, "diagnostics": _findings(inventory, diagnostics)}


def _quick_overview(inventory: Inventory) -> dict[str, Any]:
    """What the compilation already knows. It has no lints, and of each tool only the name."""
    scope, compilation = inventory.scope, inventory.scope.compilation
    inspector, graph = Inspector(inventory, []), graph_of(inventory)
    tests = [
        asdict(result) | {"skill": inventory.id_of(owner, result.skill)}
        for owner in inventory.scopes
        for result in offline_results(owner)
        if owner is scope or paths.join(owner.folder, result.skill) in inventory.skills
    ]
    tools = [
        ToolView(tool.name, tool.title, owner.folder, tool.limits.context)
        for owner in inventory.scopes
        for tool in owner.sites.tools
    ]
    folder = paths.readable(os.path.basename(compilation.files.root))
    return {
        "project": paths.join(folder, scope.folder),
        "skills": [
            inspector.details(one, received_files(one)) for one in inventory.skills.values()
        ],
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

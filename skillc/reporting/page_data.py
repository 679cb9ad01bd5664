"""What the report's page is given. The texts of a skill are apart, and parsed only when opened."""

import os
from typing import Any

from msgspec.structs import asdict

from skillc import paths
from skillc.diagnostics import Diagnostic, as_json
from skillc.engine.compile import CompiledScope, offline_results
from skillc.engine.lint import with_lints
from skillc.reporting.details import Details, Inspector, Written, copies
from skillc.reporting.graph import graph_of
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.reporting.losses import project_views


def page_data(scope: CompiledScope) -> tuple[dict[str, Any], list[object]]:
    """The overview, and the texts of each skill in the order of its `skills`."""
    compilation, inventory = scope.compilation, Inventory(scope)
    diagnostics = with_lints(compilation, compilation.diagnostics)
    inspector = Inspector(inventory, [one for one in diagnostics if not _names_ignored(one)])
    graph, members = graph_of(inventory), inventory.members.values()
    found = zip(inspector.diagnostics, inspector.owners, strict=True)
    tests = [
        asdict(result) | {"skill": inventory.id_of(owner, result.skill)}
        for owner in inventory.scopes
        for result in offline_results(owner)
        if owner is scope or paths.join(owner.folder, result.skill) in inventory.members
    ]
    folder = os.fsencode(os.path.basename(compilation.files.root)).decode(errors="replace")
    overview = {
        "project": paths.join(folder, scope.folder),
        "skills": [_details(inspector, member) for member in members],
        "edges": graph.edges,
        "conflicts": [asdict(one) | {"note": inventory.explain(one)} for one in graph.conflicts],
        "tools": project_views(inventory.scopes, shared_only=True),
        "diagnostics": [as_json(diagnostic) | {"skills": owners} for diagnostic, owners in found],
        "tests": tests,
    }
    return overview, [_texts(member) for member in members]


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


def _texts(member: InventoryItem) -> object:
    """Each file of `Details.written` as numbers of shared pieces, since most have one body."""
    pieces: dict[str, int] = {}
    files, rendered = [], {}
    if member.entry and member.skill.origin.in_place:
        pieces[member.scope.compilation.files.read_text(member.skill.origin.path)] = 0
        files.append([0])
    for scope, entry, place, _ in copies(member.scope, member.entry) if member.entry else ():
        if scope not in rendered:
            _, rendering = scope.render(entry.declared, entry.context)
            rendered[scope] = {text.place.path: text for text in rendering.texts}
        text = rendered[scope][place.path]
        parts = text.content.partition(text.body) if text.body else (text.content,)
        files.append([pieces.setdefault(part, len(pieces)) for part in parts if part])
    return {"pieces": list(pieces), "files": files}

"""What the report's page is given. The texts of a skill are apart, and parsed only when opened."""

import os
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from skillc import paths
from skillc.diagnostics import as_json
from skillc.engine.compile import CompiledScope, offline_results
from skillc.engine.lint import with_lints
from skillc.reporting.details import Details, Inspector, copies
from skillc.reporting.graph import graph_of
from skillc.reporting.inventory import Inventory, Member, Relation
from skillc.reporting.tool_view import ToolView, view


class Overview(Struct):
    project: str
    skills: list[Details]
    edges: list[Relation]
    conflicts: list[dict[str, Any]]
    tools: list[ToolView]
    diagnostics: list[dict[str, Any]]
    tests: list[dict[str, Any]]


class Texts(Struct):
    """One skill's files, in the order of `Details.written`. They mostly share one body."""

    pieces: list[str]
    files: list[list[int]]


class PageData(NamedTuple):
    overview: Overview
    texts: list[Texts]  # in the order of the skills


def page_data(scope: CompiledScope) -> PageData:
    compilation, inventory = scope.compilation, Inventory(scope)
    inspector = Inspector(inventory, with_lints(compilation, compilation.diagnostics))
    graph, members = graph_of(inventory), inventory.members.values()
    found = zip(inspector.diagnostics, inspector.owners, strict=True)
    tests = [
        asdict(result) | {"skill": inventory.id_of(owner, result.skill)}
        for owner in inventory.scopes
        for result in offline_results(owner)
        if owner is scope or paths.join(owner.folder, result.skill) in inventory.members
    ]
    folder = os.fsencode(os.path.basename(compilation.files.root)).decode(errors="replace")
    overview = Overview(
        paths.join(folder, scope.folder),
        [inspector.details(member) for member in members],
        graph.edges,
        [asdict(one) | {"note": inventory.explain(one)} for one in graph.conflicts],
        [view(owner, tool) for owner in inventory.scopes for tool in owner.sites.tools],
        [as_json(diagnostic) | {"skills": owners} for diagnostic, owners in found],
        tests,
    )
    return PageData(overview, [_texts(member) for member in members])


def _texts(member: Member) -> Texts:
    pieces: dict[str, int] = {}
    files, rendered = [], {}
    for scope, entry, place, _ in copies(member.scope, member.entry) if member.entry else ():
        if scope not in rendered:
            _, rendering = scope.render(entry.declared, entry.context)
            rendered[scope] = {text.place.path: text for text in rendering.texts}
        text = rendered[scope][place.path]
        parts = text.content.partition(text.body) if text.body else (text.content,)
        files.append([pieces.setdefault(part, len(pieces)) for part in parts if part])
    return Texts(list(pieces), files)

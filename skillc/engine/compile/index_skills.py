"""The files of a scope's index skills."""

from functools import partial

from skillc import paths
from skillc.backends.index import Index, IndexEntry
from skillc.backends.index_skills import render_index_skill
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.rendering import RenderedScope
from skillc.engine.compile.shelf import IndexSkill
from skillc.ir import SKILL_FILE
from skillc.markdown import encoded


def index_skill_texts(scope: RenderedScope, memo: Memo, table: Table[Index]) -> dict[str, str]:
    """By path."""
    texts, root = {}, scope.project.files.root.replace("\\", "/")
    shelf = paths.join(root, scope.sites.store.path)
    private = scope.private()
    for index in scope.shelf.indexes:
        # A broken skill keeps its last outputs, and so its line.
        listed = {
            name: scope.entries[name].built.listed
            for name in index.members
            if name in scope.entries
        }
        for folder in index.folders:
            home = paths.join(scope.folder, f"{folder}/{index.name}")
            way = encoded(paths.relative(shelf, paths.join(root, home)))
            path, inputs = f"{home}/{SKILL_FILE}", (index, listed, way, scope.settings_key)
            render = partial(_rendered, scope, index, listed, way)
            texts[path] = memo.get(table, path, (inputs, private), render).text
    return texts


def _rendered(scope: RenderedScope, index: IndexSkill, listed: dict[str, str], way: str) -> Index:
    members = []
    for name in index.members:
        description = listed.get(name, scope.skills[name].description)
        members.append(IndexEntry(name, description, f"{way}/{name}/{SKILL_FILE}"))
    own, templates = IndexEntry(index.name, index.description, ""), scope.project.templates
    return Index(render_index_skill(own, members, index.limit, templates, scope.say), 0, [])

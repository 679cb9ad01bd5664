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
    texts, private = {}, scope.private()
    for index in scope.shelf.indexes:
        for folder in index.folders:
            home = f"{folder}/{index.name}"
            way = _way_to_shelf(home, scope.sites.store.local)
            members = []
            for name in index.members:
                members.append(IndexEntry(name, _listed(scope, name), f"{way}/{name}/{SKILL_FILE}"))
            path = paths.join(scope.folder, f"{home}/{SKILL_FILE}")
            inputs = (index, members, scope.settings_key, private)
            texts[path] = memo.get(table, path, inputs, partial(_text, scope, index, members)).text
    return texts


def _way_to_shelf(home: str, shelf: str) -> str:
    """By way of the top, so that a tool which finds two copies of an index finds them equal."""
    if paths.is_absolute(shelf):
        return encoded(shelf)
    return "../" * len(home.split("/")) + shelf


def _listed(scope: RenderedScope, name: str) -> str:
    """A broken skill keeps its last outputs, and so its line."""
    built = scope.entries[name].built if name in scope.entries else scope.last_sound.get(name)
    return built.listed if built else ""


def _text(scope: RenderedScope, index: IndexSkill, members: list[IndexEntry]) -> Index:
    own, templates = IndexEntry(index.name, index.description, ""), scope.project.templates
    return Index(render_index_skill(own, members, index.limit, templates, scope.say), 0, [])

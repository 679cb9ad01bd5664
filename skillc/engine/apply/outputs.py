"""What a compilation would have on disk, and the part of that which this run may touch."""

import os
from collections.abc import Iterator

from msgspec import Struct

from skillc import paths
from skillc.engine.cache.memo import Output
from skillc.engine.compile import shared_files
from skillc.engine.compile.compilation import Compilation
from skillc.engine.compile.scopes import CompiledScope, CompiledSkill
from skillc.engine.project.record import Line
from skillc.fs.digests import loosely

INDEX_SOURCE = "all skills"


class Group(Struct, frozen=True):
    """The files of one skill, which are written together or not at all."""

    scope: CompiledScope
    entry: CompiledSkill | None  # None: the index
    source: str
    outputs: tuple[Output, ...]
    earlier: tuple[Output, ...]  # as the last build had them

    def lines(self) -> list[Line]:
        return [(loosely(output.digest), output.path, self.source) for output in self.outputs]


def groups(compilation: Compilation) -> Iterator[Group]:
    known = compilation.renderer.known
    for scope in compilation.scopes:
        for name, entry in scope.entries.items():
            if entry.built.outputs and name not in scope.unsound:
                last = known.get(paths.join(scope.folder, name))
                earlier = last.outputs if last else ()
                yield Group(scope, entry, entry.skill.origin.path, entry.built.outputs, earlier)
        if index := compilation.indexes.get(scope.folder):
            yield Group(scope, None, INDEX_SOURCE, (index,), compilation.earlier_indexes)


def places(compilation: Compilation) -> set[str]:
    """The folders and shared files that are written to."""
    found = {index.path for index in compilation.indexes.values()}
    for scope in compilation.scopes:
        local = (path for layout in shared_files.layouts(scope) for path in layout.places)
        found |= {scope.sites.store.path, *(paths.join(scope.folder, path) for path in local)}
    return found


def from_root(path: str, root: str) -> str:
    """A place of the user's may lie inside the project too."""
    return path.removeprefix(root.replace(os.sep, "/") + "/")


class Requested:
    """With `-t`, only the places that those tools read. Otherwise, every path."""

    def __init__(self, compilation: Compilation | None) -> None:
        self._places: set[str] = set()
        if not compilation or not compilation.requested:
            return
        self._places = {index.path for index in compilation.indexes.values()}
        for scope in compilation.scopes:
            self._places.add(scope.sites.store.path)
            for reads in map(scope.existing.reads, compilation.requested):
                files = [*reads.places(), *([reads.setting.file] if reads.setting else [])]
                self._places.update(paths.join(scope.folder, path) for path in files)

    def __contains__(self, path: str) -> bool:
        return not self._places or not self._places.isdisjoint((path, *paths.parents(path)))

"""Which of the items in a tool's view are a project's skills, once a build has written them."""

from collections.abc import Iterable

from msgspec.structs import replace

from skillc.backends.tools import Tool
from skillc.engine.compile import Compilation, CompiledScope, add_entries, with_shared_parts
from skillc.fs.overlay import Overlay
from skillc.view.gaps import Holdings
from skillc.view.loading import view_from
from skillc.view.model import Item
from skillc.view.tree import NativeTree


def shared_tree(compilation: Compilation) -> Overlay:
    """What a build would leave. Of settings that git ignores, only skillc's part is there."""
    tree, outputs = compilation.tree(), compilation.outputs
    written = [*(key.path for key in outputs.keys), *(entry.path for entry in outputs.entries)]
    ignored = compilation.files.ignored(written) if written else set()
    if not ignored:
        return tree
    blank = Overlay(tree)
    for path in ignored:
        blank.write(path, b"")
    rebuilt = with_shared_parts(blank, [], [key for key in outputs.keys if key.path in ignored])
    add_entries(rebuilt, [entry for entry in outputs.entries if entry.path in ignored])
    return rebuilt


def built_tree(
    compilation: Compilation, tools: Iterable[Tool], shared_only: bool = False
) -> NativeTree:
    registry = compilation.project.registry
    files = shared_tree(compilation) if shared_only else compilation.tree()
    tree = NativeTree(files, registry, tools, shared_only=shared_only)
    # Outside a repository, git's list does not name the packages.
    tree.folders = sorted({*tree.folders, *(scope.folder for scope in compilation.scopes)})
    return tree


class Arrivals:
    """What reaches a tool that is started in a project or package, by where it comes from."""

    def __init__(self, scope: CompiledScope, tree: NativeTree, tool: Tool) -> None:
        self.scope, self.view = scope, view_from(tree, tool, scope.folder)
        self.of_skills: dict[str, list[Item]] = {}  # the nearest first
        self.of_the_root: dict[str, Item] = {}  # which the package overrides or disables
        self.in_place: dict[str, Item] = {}  # the sources that it has without any output
        self.by_hand: list[Item] = []  # all that is no output, those included
        self._owners = [scope, scope.parent] if scope.parent else [scope]
        self.indexed = self.view.indexed(scope.folder)
        here = [item for item in self.view.items if item.applies_in(scope.folder)]
        for item in sorted(here, key=lambda item: -len(item.folder)):
            if not item.is_own_section:
                self._add(item)
        self._add_sources_in_place()

    def _add(self, item: Item) -> None:
        entry = self.scope.entries.get(item.name)
        for owner in self._owners:
            written = owner.entries.get(item.name)
            if not written:
                continue
            is_section = item.is_section and item.folder == owner.folder
            if is_section or any(file.path == item.real for file in written.built.outputs):
                if owner is self.scope or (entry and entry.inherited):
                    self.of_skills.setdefault(item.name, []).append(item)
                else:
                    self.of_the_root[item.name] = item
                return
        self.by_hand.append(item)

    def _add_sources_in_place(self) -> None:
        if not (originals := self.scope.scan.originals):
            return
        sources = {item.real: item for view in originals.views.values() for item in view.items}
        holdings = Holdings(replace(self.view, items=self.by_hand))
        for name, entry in self.scope.entries.items():
            source = sources.get(entry.skill.origin.path)
            if source and (item := holdings.like(source)):
                self.in_place[name] = item

    def is_meant_for_it(self, name: str) -> bool:
        named = self.scope.skills[name].targets
        return not named or self.view.tool in map(self.scope.project.registry.find, named)

"""A tool's editions, each of which reads only some of its places: what they lack, and lose."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from skillc.backends.tools import Loading, Reads, Tool
from skillc.view.comparing import Change, Comparison, Lines, compare, lines_of
from skillc.view.gaps import Holdings
from skillc.view.loading import views_of
from skillc.view.model import Item, View
from skillc.view.pointers import is_needless_pointer
from skillc.view.tree import NativeTree


def missed_by_editions(tree: NativeTree, view: View) -> Iterator[tuple[Item, str]]:
    """The root's texts that the tool has and some editions lack, with words for those editions."""
    if not view.tool.project.editions:
        return
    editions = views_of(_as_editions_read(tree, view.tool))
    missed: dict[int, list[str]] = {}  # by an item's position
    for where, edition in editions.items():
        holdings, lines = Holdings(edition), lines_of(edition.items)
        pointers = [one for one in edition.items if is_needless_pointer(one, view.items)]
        for number, item in enumerate(view.items):
            if item.folder or item.is_typed or item.is_only_imports or item.is_own_section:
                continue
            if item.activation == "always":
                is_missed = bool(lines_of([item]).keys() - lines.keys())
            else:
                is_missed = bool(edition.tool.project.files) and not holdings.like(item)
            if is_missed and not any(is_needless_pointer(one, [item]) for one in pointers):
                missed.setdefault(number, []).append(where)
    for number, places in missed.items():
        if not is_needless_pointer(view.items[number], view.items):
            yield view.items[number], ", ".join(places)


def with_losses_of_editions(whole: Comparison, old: NativeTree, new: NativeTree) -> Comparison:
    """Adds what an edition loses while the tool as a whole keeps it."""
    tool = whole.after.tool
    if not tool.project.editions:
        return whole
    removed = [change.item.identity for change in whole.changes if change.effect == "removed"]
    losses: dict[object, Change] = {}
    for edition in compare(_as_editions_read(old, tool), _as_editions_read(new, tool)):
        for change in edition.changes:
            identity = change.item.identity
            if change.effect == "removed" and identity not in removed:
                first = losses.get(identity, change)
                losses[identity] = replace(
                    first, editions=(*first.editions, edition.after.tool.name)
                )
    return replace(whole, changes=[*whole.changes, *losses.values()])


def holdings_by_place(view: View) -> dict[str, Holdings]:
    """The rules and instructions at the root, of a tool that has editions."""
    if not view.tool.project.editions:
        return {}
    found: dict[str, list[Item]] = {}
    for item in view.items:
        if not item.folder and not item.is_typed:
            found.setdefault(item.place, []).append(item)
    return {place: Holdings(replace(view, items=items)) for place, items in found.items()}


class EditionCopies:
    """Which of a tool's double texts it has so that all its editions get them."""

    def __init__(self, view: View) -> None:
        self._view, self._reads = view, view.tool.project

    def explain(self, item: Item) -> bool:
        """Whether a text comes just twice, and once is the copy that all the editions read."""
        if not self._reads.editions or item.folder or item.activation not in ("always", "files"):
            return False
        if item.activation == "always":
            overall, shared = self._all_lines, self._lines_for_all_editions
            return all(0 < overall[line] <= 2 * shared[line] for line in lines_of([item]))
        widest = self._reads.widest(self._reads.options("files")[0])
        copies = next(group for group in self._copies if item in group)
        return sorted(one.place in widest for one in copies) == [False, True]

    @cached_property
    def _copies(self) -> list[list[Item]]:
        return self._view.copies()

    @cached_property
    def _all_lines(self) -> Lines:
        return lines_of(self._view.items)

    @cached_property
    def _lines_for_all_editions(self) -> Lines:
        widest = self._reads.widest(self._reads.options("always")[0])
        return lines_of([one for one in self._view.items if one.place in widest and one.is_section])


def _as_editions_read(tree: NativeTree, tool: Tool) -> NativeTree:
    """Each edition is a tool of its own there, named by the words for it."""
    editions, reads = [], tool.project
    for where, places in reads.editions.items():
        always = {path: form for path, form in reads.always.items() if path in places}
        files = {path: form for path, form in reads.files.items() if path in places}
        others = tuple(path for path in places if path not in always)
        own = Reads(always=always, files=files, also=others)
        loading = Loading(everything=tool.loading.everything, keys=tool.loading.keys)
        editions.append(Tool(name=where, project=own, loading=loading))
    return NativeTree(tree.files, tree.registry, editions, [""], tree.shared_only)

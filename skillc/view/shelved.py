"""The skills that a tool does not list, and reaches through one of skillc's index skills."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.backends.sites import STORE
from skillc.frontends.native_dialects import NativePlace
from skillc.ir import SKILL_FILE
from skillc.routing.cards import INDEX_PREFIX
from skillc.view.items import ItemReader
from skillc.view.model import Item
from skillc.view.tree import NativeFile

_MEMBER = lazy.pattern(r"(?m)^- \[?([a-z0-9-]+)")
_SHELF = NativePlace(skills=True, path=STORE)


def shelved_items(items: list[Item], reader: ItemReader) -> Iterator[Item]:
    """Those that the index skills among the items name, unless the tool has them anyway."""
    known = {(item.folder, item.name) for item in items if item.kind == "skill"}
    for index in items:
        is_index = index.name.startswith(INDEX_PREFIX) and paths.base(STORE) in index.text
        if not is_index or not index.is_listed:
            continue
        for name in _MEMBER.findall(index.text):
            path = paths.join(index.folder, f"{STORE}/{name}/{SKILL_FILE}")
            if (index.folder, name) in known or not (real := reader.tree.shared_file(path)):
                continue
            known.add((index.folder, name))
            item = reader.read(NativeFile("skill", path, real, name), index.folder, _SHELF)
            if isinstance(item, Item):  # it is read as a plain file, so no key acts
                yield replace(item, activation="auto", globs=(), keys={}, index=index.name)

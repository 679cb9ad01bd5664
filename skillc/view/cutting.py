"""Where a tool's limits cut the texts that it loads."""

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.view.model import Item
from skillc.view.tree import NativeTree


def with_cuts(items: list[Item], tool: Tool, tree: NativeTree) -> list[Item]:
    """A folder's always-on file shares its limit with those of that name above it."""
    shared: dict[tuple[str, str], int] = {}  # sizes, by folder and place
    marked = []
    for item in items:
        room = getattr(tool.limits, item.form_kind, 0)
        skill = tree.skills.get(item.real) if item.kind == "skill" else None
        if room and not (skill and skill.size <= room):
            data = tree.files.read_bytes(item.real)
            whole = data if tool.limits.unit == "bytes" else data.decode(errors="replace")
            if item.form_kind == "block":
                shared[item.folder, item.place] = len(whole)
                above = (*paths.parents(item.folder), "") if item.folder else ()
                room -= sum(shared.get((folder, item.place), 0) for folder in above)
            if len(whole) > room:
                item = _cut(item, _as_text(whole), _as_text(whole[: max(room, 0)]))
        marked.append(item)
    return marked


def _as_text(content: bytes | str) -> str:
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return text.replace("\r\n", "\n")


def _cut(item: Item, whole: str, kept: str) -> Item:
    length = len(kept) - max(whole.find(item.text), 0)
    return item if length >= len(item.text) else replace(item, cut_at=max(length, 0))

"""What is wrong with people's subagents, servers and hooks: they never load, or copies differ."""

from collections.abc import Iterator

from skillc.backends.equipment.native import SWITCHED_OFF
from skillc.diagnostics import Diagnostic, Span, note, warning
from skillc.view.equipment.model import EquipmentView, Loaded, lacking
from skillc.view.equipment.wording import counted
from skillc.view.model import words_of


def never_loaded(views: list[EquipmentView]) -> Iterator[Diagnostic]:
    """What a tool drops from another tool's file was not meant for it."""
    titles: dict[tuple[str, str, str], list[str]] = {}
    for view in views:
        for unread in view.unread:
            titles.setdefault((unread.path, unread.path, unread.reason), []).append(view.tool.title)
        for item in view.dropped:
            if not item.is_borrowed and item.native.flaw != SWITCHED_OFF:
                fault = (item.path, f"the {item.noun} `{item.name}`", item.native.flaw)
                titles.setdefault(fault, []).append(view.tool.title)
    for (path, what, reason), tools in titles.items():
        verb = "never loads" if len(tools) == 1 else "never load"
        message = f"{', '.join(tools)} {verb} {what}: {reason}"
        yield warning("never-loads", message, Span(path), "mend it")


def drifted_copies(views: list[EquipmentView]) -> Iterator[Diagnostic]:
    versions: dict[object, dict[str, Loaded]] = {}
    items = [item for view in views for item in view.items if item.kind != "hook"]
    for item in sorted(items, key=lambda one: one.is_borrowed):
        versions.setdefault((item.folder, item.identity), {}).setdefault(item.real, item)
    for first, *others in (group.values() for group in versions.values()):
        for other in others:
            if parts := differing_parts(first, other):
                message = (
                    f"the {other.noun} `{other.name}` in {other.path} and {first.path} "
                    f"has drifted apart, in its {' and '.join(parts)}"
                )
                advice = "keep one; with that among `sources`, a build reaches the other tools"
                # People point each tool at the server, and give it the keys, that they need there.
                report = note if other.kind == "mcp" else warning
                yield report("drifted-copy", message, Span(other.path), advice)


def differing_parts(one: Loaded, other: Loaded) -> list[str]:
    """Of two tools' copies. Each tool has its own models, and limits a subagent in its own way."""
    ours, theirs = _shared_parts(one), _shared_parts(other)
    return [part for part in ours if part in theirs and ours[part] != theirs[part]]


def _shared_parts(item: Loaded) -> dict[str, object]:
    source = item.native.portable
    if source and source.server:
        keys = ("command", "args", "env", "url", "headers")
        return {key: getattr(source.server, key) for key in keys}
    if source:
        common = source.common
        return {"description": common.description, "text": words_of(common.instructions)}
    return {}


def lacked(views: list[EquipmentView]) -> dict[str, list[str]]:
    """By tool, in words."""
    return {view.tool.name: counted(lacking(view, views)) for view in views}

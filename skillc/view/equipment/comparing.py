"""The subagents, servers and hooks that a tool gains, loses or sees changed between two trees."""

from collections.abc import Callable

from msgspec.structs import replace

from skillc.fs.files import Files
from skillc.view.comparing import Comparison
from skillc.view.equipment.homes import folders_with_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import EquipmentChange, EquipmentView, Loaded
from skillc.view.equipment.wording import details, in_words


def with_equipment(comparisons: list[Comparison], before: Files, after: Files) -> list[Comparison]:
    """Of what git does not ignore."""
    tools = [comparison.after.tool for comparison in comparisons]
    folders = sorted({*folders_with_homes(before, tools), *folders_with_homes(after, tools)})
    old, new = (EquipmentTree(files, folders, shared_only=True) for files in (before, after))
    completed = []
    for comparison, tool in zip(comparisons, tools, strict=True):
        changes = changes_between(old.view(tool), new.view(tool))
        completed.append(replace(comparison, equipment=changes))
    return completed


def programs_in(comparisons: list[Comparison]) -> list[tuple[EquipmentChange, list[Comparison]]]:
    """The new and changed servers and hooks. Each comes once, with the tools that see it so."""
    found: dict[object, tuple[EquipmentChange, list[Comparison]]] = {}
    for comparison in comparisons:
        for change in comparison.equipment:
            if change.starts_program:
                words = (in_words(change, str), *details(change))
                found.setdefault(words, (change, []))[1].append(comparison)
    return list(found.values())


def changes_between(before: EquipmentView, after: EquipmentView) -> list[EquipmentChange]:
    gone, come = list(before.items), list(after.items)
    changes = []
    for is_pair in (_is_unchanged, _has_one_name, _has_one_trigger):
        for old, new in _take_pairs(gone, come, is_pair):
            if aspects := aspects_of(old, new):
                changes.append(EquipmentChange("changed", new, old, aspects))
    added = [EquipmentChange("added", item) for item in come]
    return [*added, *(EquipmentChange("removed", item) for item in gone), *changes]


def _take_pairs(
    gone: list[Loaded], come: list[Loaded], is_pair: Callable[[Loaded, Loaded], bool]
) -> list[tuple[Loaded, Loaded]]:
    pairs = []
    for old in list(gone):
        if new := next((one for one in come if is_pair(old, one)), None):
            gone.remove(old)
            come.remove(new)
            pairs.append((old, new))
    return pairs


def _has_one_name(old: Loaded, new: Loaded) -> bool:
    return (old.folder, old.kind, old.name) == (new.folder, new.kind, new.name)


def _has_one_trigger(old: Loaded, new: Loaded) -> bool:
    """A person's hook has no name of its own, so an edit gives it another."""
    ours, theirs = old.native.facts, new.native.facts
    is_alike = all(ours.get(label) == theirs.get(label) for label in ("event", "matcher"))
    is_nameless = "by" not in ours and "by" not in theirs
    return old.kind == new.kind == "hook" and old.path == new.path and is_alike and is_nameless


def _is_unchanged(old: Loaded, new: Loaded) -> bool:
    """Several hooks may have one name."""
    return _has_one_name(old, new) and not aspects_of(old, new)


def aspects_of(old: Loaded, new: Loaded) -> tuple[str, ...]:
    ours, theirs = old.native.facts, new.native.facts
    aspects = [label for label in theirs | ours if ours.get(label) != theirs.get(label)]
    if old.prompt != new.prompt:
        aspects.append("text")
    if not aspects and (old.meaning, old.extras) != (new.meaning, new.extras):
        aspects.append("settings")
    return tuple(aspects)

"""The subagents, servers and hooks that a tool gains, loses or sees changed between two trees."""

from collections.abc import Callable

from skillc.view.equipment.model import EquipmentChange, EquipmentView, Loaded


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


def _in_any_order(item: Loaded) -> dict[str, str]:
    """Its facts. The order of a subagent's tools means nothing."""
    facts = dict(item.native.facts)
    if "tools" in facts:
        facts["tools"] = ", ".join(sorted(facts["tools"].split(", ")))
    return facts


def aspects_of(old: Loaded, new: Loaded) -> tuple[str, ...]:
    ours, theirs = _in_any_order(old), _in_any_order(new)
    aspects = [label for label in theirs | ours if ours.get(label) != theirs.get(label)]
    if old.prompt != new.prompt:
        aspects.append("text")
    if not aspects and (old.meaning, old.extras) != (new.meaning, new.extras):
        aspects.append("settings")
    return tuple(aspects)

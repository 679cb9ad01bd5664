"""Comparisons of two trees that cover subagents, servers and hooks too."""

from msgspec.structs import replace

from skillc.fs.files import Files
from skillc.view.comparing import Comparison
from skillc.view.equipment.comparing import changes_between
from skillc.view.equipment.homes import folders_with_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import EquipmentChange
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

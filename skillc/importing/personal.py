"""Originals that git ignores. Sources and outputs are shared, so these stay out."""

from skillc.fs.files import Files
from skillc.importing.reading import Find


def personal(finds: list[Find], files: Files) -> dict[Find, str]:
    """Each with the rule that ignores it. A generator's copy of a shared text is not among them."""
    mains = {find: find.skill.origin.path for find in finds}
    rules = files.repositories.ignored(list(mains.values()))
    shared = {find.skill.instructions for find in finds if mains[find] not in rules}
    return {
        find: rules[mains[find]]
        for find in finds
        if mains[find] in rules and (find.skill.instructions not in shared or find.skill.assets)
    }

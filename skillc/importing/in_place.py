"""Originals as sources in place: which had better stay, and what the others take along."""

from msgspec.structs import replace

from skillc import paths
from skillc.backends.body import MOST_COPIED
from skillc.diagnostics import error
from skillc.engine.compile import Compilation
from skillc.engine.project import Project
from skillc.frontends.native import NOT_CARRIED
from skillc.importing.edits import Edits
from skillc.importing.proof import NAME_IT, would_change
from skillc.importing.reading import Find
from skillc.importing.rehearsal import Causes


def better_in_place(finds: list[Find], project: Project) -> Causes:
    """Where an import does no good, unless someone asks for just that."""
    causes: Causes = {}
    for find in finds:
        if reason := _reason_to_stay(find, project):
            causes[find] = replace(would_change(reason), help=NAME_IT)
    return causes


def _reason_to_stay(find: Find, project: Project) -> str:
    for one in (one for one in (find, *find.copies) if one.spot.is_ours):
        if not all(paths.is_within(real, one.spot.path) for real in one.files.values()):
            return "it is shared through a link, which the build would replace by copies"
        if top := _other_repository_of(one, project):
            return f"it belongs to the repository at {top}, which the build would change"
        if one.spot.place.stays and not find.is_generators_source:
            return one.spot.place.stays
    around = [entry for entry in project.in_place if _lies_in(find, entry.path)]
    if any(entry.excludes(find.spot.real) for entry in around):
        return "`sources` passes over it"
    if around and len(find.skill.assets) > MOST_COPIED and not find.is_generators_source:
        return "it has many files, which would be copied for each tool and its source"
    return ""


def _other_repository_of(find: Find, project: Project) -> str:
    """The top of the submodule or clone that holds it. Empty if there is none."""
    folders = paths.parents(find.skill.origin.path)
    return next(filter(project.files.repositories.has_git, folders), "")


def _lies_in(find: Find, folder: str) -> bool:
    spots = (one.spot for one in (find, *find.copies))
    return any(paths.is_within(path, folder) for one in spots for path in (one.path, one.real))


def with_edited_copies(finds: list[Find], edits: Edits) -> Causes:
    """The edit goes into the source where it lies, so that cannot move at the same time."""
    edited = {edit.source: edit for edit in edits.all}
    causes: Causes = {}
    for find in finds if edited else ():
        reals = (real for one in (find, *find.copies) for real in one.files.values())
        if edit := next(filter(None, map(edited.get, reals)), None):
            reason = f"its copy {edit.path} has a hand edit, which must reach it first"
            causes[find] = error(NOT_CARRIED, reason, None, "then build, and import it again")
    return causes


def keep_audiences(finds: list[Find], before: Compilation) -> None:
    """An entry's `targets` go into the new source, with the tools that read the original."""
    originals, registry = before.scan.originals, before.project.registry
    for find in finds:
        # The first in `sources` stands for all the copies.
        entry = next((one for one in before.project.in_place if _lies_in(find, one.path)), None)
        if not originals or not entry or not entry.entry.targets:
            continue
        if find.exists or find.skill.targets or find.is_generators_source:
            continue
        names = [tool.name for tool in registry.named(entry.entry.targets)]
        targets = before.scope_at(find.spot.scope).sites.tools
        for one in (find, *find.copies):
            holders = originals.holders.get(one.skill.origin.path)
            names += [tool.name for tool in targets if holders and tool.name in holders.names]
            names += filter(None, [one.spot.place.tool])
        find.keys["targets"] = find.audience = tuple(dict.fromkeys(names))

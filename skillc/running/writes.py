"""Holding a step to the `writes` of its skill."""

from collections.abc import Iterator

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.ir import Outline
from skillc.routing.glob_overlap import can_match_below
from skillc.running import tree
from skillc.running.file_globs import FileGlobs
from skillc.running.stage import StagingArea
from skillc.running.tree import MISSING
from skillc.text import count

_SHOWN = 10


def check_last_layer(stage: StagingArea, skill: Outline, folder: str) -> None:
    globs = FileGlobs(skill.writes, folder)
    changes = list(_changes(stage))
    parents = paths.folders_above(path for path, _, _ in changes)
    outside = []
    for path, before, after in changes:
        if not tree.are_only_folders(before, after):
            is_allowed = globs.covers(path)
        elif before != after and path in parents:
            is_allowed = True  # the folder comes or goes with its files, which are judged instead
        elif before == MISSING and paths.is_within(path, folder):
            is_allowed = can_match_below(skill.writes, paths.relative(path, folder))
        else:
            is_allowed = globs.covers(f"{path}/")
        if not is_allowed:
            action = tree.action_between(before, after)
            outside.append(f"it would {action} {paths.readable(path)}")
    if outside:
        message = f"the run changed {count(len(outside), 'file')} that `{skill.name}` may not write"
        notes = [*outside[:_SHOWN], f"its `writes` are: {', '.join(skill.writes)}"]
        advice = "have the script keep to these, or ask the skill's owner to widen them"
        span = skill.origin.span("writes")
        raise SkillcError(error("permission-denied", message, span, advice, notes))


def _changes(stage: StagingArea) -> Iterator[tuple[str, str, str]]:
    """With the states before and after. A layer also holds what was only touched."""
    for path, source in sorted(stage.layers[-1].items()):
        earlier = stage.source(path, len(stage.layers) - 1)
        before = tree.describe(earlier) if earlier else MISSING
        after = tree.describe(source) if source else MISSING
        has_new_mode = earlier and source and tree.mode_of(earlier) != tree.mode_of(source)
        if before != after or has_new_mode:
            yield path, before, after

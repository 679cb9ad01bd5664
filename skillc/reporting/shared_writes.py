"""The skills whose `writes` let them change the same files."""

import os
from itertools import combinations
from typing import NamedTuple

from skillc import paths
from skillc.engine.compile import CompiledScope, runnables_of
from skillc.ir import Record


class Overlap(Record, frozen=True):
    skills: tuple[str, str]
    example: str  # a path that both may write; empty if their globs are too intricate to tell


class SharedWrites(NamedTuple):
    overlaps: list[Overlap]
    anywhere: list[str]  # the scripts that may write, and have no `writes`


def shared_writes(scope: CompiledScope) -> SharedWrites:
    from skillc.routing.glob_overlap import common_path  # a plain `list` does not load it

    names = sorted(name for name in scope.entries if "write_file" in scope.skills[name].permissions)
    skills = runnables_of(scope, *names).skills
    limited = [name for name in names if skills[name].writes and name not in scope.unsound]
    folder = os.path.join(scope.compilation.files.root, scope.folder)

    def names_file(glob: str) -> bool:
        if glob.endswith("/"):
            return False
        full = os.path.join(folder, glob.lstrip("/"))
        return os.path.isfile(full) if os.path.exists(full) else "." in paths.base(glob)[1:]

    overlaps = []
    for first, second in combinations(limited, 2):
        example = common_path(skills[first].writes, skills[second].writes, names_file)
        if example is not None:
            overlaps.append(Overlap((first, second), example))
    scripts = (name for name in names if skills[name].execution_strategy)
    return SharedWrites(overlaps, [name for name in scripts if not skills[name].writes])

"""Which skills a change starts."""

from typing import NamedTuple

from skillc import paths
from skillc.engine.compile import Compilation, CompiledScope
from skillc.glob_meaning import from_folder, without_exclusions
from skillc.running.file_globs import FileGlobs


class DueSkill(NamedTuple):
    scope: CompiledScope
    name: str
    hooks: list[str]
    files: set[str]  # from the project's root


def due_skills(compilation: Compilation, changed: list[str]) -> list[DueSkill]:
    """Each once for the root or a package, however many hooks name it."""
    due: dict[tuple[str, str], DueSkill] = {}
    homes = {path: compilation.scope_at(paths.parent(path)) for path in changed}
    for scope in compilation.scopes:
        for key, item in scope.equipment.items():
            hook = item.hook
            if not (hook and hook.skill and hook.event == "after_edit"):
                continue
            globs = hook.files if without_exclusions(hook.files) else ("**", *hook.files)
            if key not in scope.own.equipment:
                globs = from_folder(globs, scope.folder)
            matcher = FileGlobs(globs, scope.folder)
            own = [path for path in changed if _handler(homes[path], key) is scope]
            if files := list(filter(matcher.covers, own)):
                name = scope.names.find(hook.skill) or hook.skill
                skill = due.setdefault((scope.folder, name), DueSkill(scope, name, [], set()))
                skill.hooks.append(item.name)
                skill.files.update(files)
    return list(due.values())


def _handler(home: CompiledScope, key: str) -> CompiledScope | None:
    """Where a hook runs for a file of `home`. A package may replace or disable the root's."""
    if key not in home.equipment:
        return None
    if home.parent and key in home.parent.equipment and key not in home.own.equipment:
        return home.parent
    return home

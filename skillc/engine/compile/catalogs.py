"""A compiled scope, as the little that `match`, `search` and `run` need of it."""

from msgspec.structs import replace

from skillc.engine.catalog import Catalog, Runnables
from skillc.engine.compile.compilation import CompiledScope
from skillc.engine.compile.outputs import File
from skillc.engine.compile.rendering import CompiledSkill
from skillc.glob_meaning import from_folder
from skillc.ir import SKILL_FILE, Outline, Texts


def catalog_of(scope: CompiledScope) -> Catalog:
    bodies = []
    for name in scope.entries:
        entry = writer_of(scope, name).entries[name]
        if entry.skill.origin.in_place:
            bodies.append((entry.skill.origin.path, ""))
            continue
        output = text_output(entry)
        sections = entry.built.sections.values()
        bodies.append((output.path, output.digest) if output else ("", next(iter(sections), "")))
    return Catalog(scope.cards, bodies, _packages(scope))


def runnables_of(scope: CompiledScope, *others: str) -> Runnables:
    """The skills with a script, the workflows with their steps, and any others that are named."""
    flows = {name: one.flow for name, one in scope.resolution.relations.items() if one.flow}
    scripts = (name for name, entry in scope.entries.items() if entry.skill.execution_strategy)
    steps = (step.skill for flow in flows.values() for step in flow)
    names = (name for name in (*scripts, *flows, *steps, *others) if name in scope.skills)
    skills = {name: _as_run(scope, name) for name in names}
    disabled = tuple(name for name in skills if name not in scope.entries)
    most = scope.config.max_risk_level
    return Runnables(skills, flows, disabled, most, scope.folder, _packages(scope))


def _as_run(scope: CompiledScope, name: str) -> Outline:
    skill = scope.skills[name]
    if skill.writes and scope.folder and name not in scope.own.skills:
        return replace(skill, writes=from_folder(skill.writes, scope.folder))
    return skill


def _packages(scope: CompiledScope) -> Texts:
    return tuple(
        one.folder for one in scope.compilation.project.scopes if one.folder and one.is_package
    )


def writer_of(scope: CompiledScope, name: str) -> CompiledScope:
    """The root, for a skill that a package finds there."""
    entry = scope.entries[name]
    return scope.parent if scope.parent and entry.inherited and not entry.built.outputs else scope


def text_output(entry: CompiledSkill) -> File | None:
    """Texts come first among a skill's outputs, and one in a skills folder is always whole."""
    for output in entry.built.outputs:
        if output.path.endswith(SKILL_FILE) and not output.asset:
            return output
    return entry.built.outputs[0] if entry.built.outputs and not entry.built.sections else None

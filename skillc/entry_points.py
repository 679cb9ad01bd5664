"""A skill's script and its engine, as far as the sources tell."""

import os

from skillc import paths
from skillc.diagnostics import SkillcError, error, suggest
from skillc.ir import Asset, Execution, Outline

_ENGINES = {
    **dict.fromkeys(("python", "python3", ".py"), "python"),
    **dict.fromkeys(("node", "nodejs", "javascript", ".js", ".mjs", ".cjs"), "node"),
    **dict.fromkeys(("shell", "sh", "bash", ".sh"), "shell"),
    **dict.fromkeys(("executable", "binary"), "executable"),
}


def engine_of(execution: Execution) -> str | None:
    if execution.engine:
        return _ENGINES.get(execution.engine.lower())
    return _ENGINES.get(os.path.splitext(execution.entry_point)[1], "executable")


def not_runnable(skill: Outline, reason: str, advice: str, key: str = "") -> SkillcError:
    span = skill.origin.span(key)
    return SkillcError(error("not-runnable", f"`{skill.name}` {reason}", span, advice))


def entry_point_of(skill: Outline) -> tuple[Execution, str, Asset]:
    """With its engine and its script. Raises if no machine could start it."""
    execution = skill.execution_strategy
    if not execution or not execution.entry_point:
        advice = "it is for an agent to follow; to run it, give it an `execution_strategy`"
        raise not_runnable(skill, "has nothing to execute", advice, "execution_strategy")
    if not (engine := engine_of(execution)):
        message = f"skillc cannot start the engine `{execution.engine}` of `{skill.name}`"
        advice = "use python, node, shell or executable"
        span = skill.origin.span("execution_strategy.engine")
        raise SkillcError(error("not-runnable", message, span, advice))
    span = skill.origin.span("execution_strategy.entry_point")
    assets = {asset.path: asset for asset in skill.assets}
    asset = assets.get(paths.normal("", execution.entry_point.replace("\\", "/")))
    if asset is None:
        message = f"`{execution.entry_point}` is not among the files of `{skill.name}`"
        advice = suggest(execution.entry_point, assets, "put it in the skill's folder")
        raise SkillcError(error("not-runnable", message, span, advice))
    return execution, engine, asset

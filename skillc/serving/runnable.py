"""Skills that run, as tools. Their names have no underscore, so none hides a built-in tool."""

from typing import Any

from mcp import types

from skillc.diagnostics import SkillcError
from skillc.engine.catalog import Runnables
from skillc.entry_points import engine_of
from skillc.paths import readable
from skillc.running import jobs
from skillc.running.runner import RunOptions, execute, members
from skillc.running.schemas import Contract
from skillc.running.values import as_text
from skillc.serving.current import Current
from skillc.serving.reading import text


def is_offered(runnables: Runnables, name: str, confirmed: bool) -> bool:
    """A model may start a manual skill only if the user said so. A risky skill is manual."""
    if name not in runnables.skills or name in runnables.disabled:
        return False
    skills = members(runnables, name)
    is_manual = any(skill.activation == "manual" for skill in (runnables.skills[name], *skills))
    strategies = [skill.execution_strategy for skill in skills]
    can_start = all(one and one.entry_point and engine_of(one) for one in strategies)
    return can_start and (confirmed or not is_manual)


def tool(current: Current, name: str, sandboxed: bool) -> types.Tool:
    skill = current.runnables.skills[name]
    rights = [jobs.script_access(one) for one in members(current.runnables, name)]
    reaches_out = not sandboxed or any(access.network for access in rights)
    return types.Tool(
        name=name,
        description=skill.description or current.library.get(name).description,
        input_schema=Contract.of_inputs(skill).schema(),
        output_schema=Contract.of_outputs(skill).schema() if skill.outputs else None,
        annotations=types.ToolAnnotations(
            read_only_hint=not (reaches_out or any(access.write for access in rights)),
            open_world_hint=reaches_out,
        ),
    )


def call(
    root: str, runnables: Runnables, name: str, inputs: dict[str, Any], options: RunOptions
) -> types.CallToolResult:
    outcome = execute(root, runnables, name, inputs, options)
    if not outcome.ok:
        raise SkillcError(*outcome.diagnostics)
    content: list[types.ContentBlock] = [text(as_text(outcome.outputs))]
    if changes := [f"{change.action} {readable(change.path)}" for change in outcome.changes]:
        content.append(text("\n".join(["Files:", *changes])))
    return types.CallToolResult(
        content=content,
        structured_content=outcome.outputs if isinstance(outcome.outputs, dict) else None,
    )

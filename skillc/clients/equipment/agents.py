"""A subagent must start with its prompt, with the tools that it lists, and with no others."""

from collections.abc import Iterator
from functools import partial

from skillc.clients.equipment.foreseen import excused
from skillc.clients.equipment.rehearsal import Check, Rehearsal
from skillc.clients.equipment.stand_ins import PING
from skillc.clients.judging import PASS, Verdict
from skillc.clients.matching import passages
from skillc.clients.recipes import filled
from skillc.equipment import Agent, Equipment
from skillc.frontends.tool_names import Ability, McpTool, vocabulary

STARTS, ONLY_ITS_TOOLS = "starts with its prompt", "has only its tools"


def agent_tests(agent: Agent) -> list[str]:
    return [STARTS] if agent.tools is None else [STARTS, ONLY_ITS_TOOLS]


def abilities_of(agent: Agent) -> set[Ability]:
    found: set[Ability] = set()
    for name in agent.tools or ():
        bare = name.partition("(")[0]
        found.update(vocabulary("portable").abilities(bare) or vocabulary("claude").abilities(bare))
    return found


def agent_checks(
    rehearsal: Rehearsal, item: Equipment, agent: Agent, excuse: str
) -> Iterator[Check]:
    """`excuse` is the code of the build's warning that it gets other tools too, if any."""
    task = f"skillc-task-of-{item.name}."
    step = rehearsal.act(rehearsal.recipe.delegate, name=item.name, task=task)
    rehearsal.model.expect(task, rehearsal.recipe.delegates_in_background)
    yield Check(item.key, STARTS, partial(_starts, rehearsal, item, task, step), step)
    if agent.tools is not None:
        yield Check(
            item.key,
            ONLY_ITS_TOOLS,
            partial(_has_only_its_tools, rehearsal, agent, task, excuse),
            step,
        )


def _starts(rehearsal: Rehearsal, item: Equipment, task: str, step: int) -> Verdict:
    briefing = rehearsal.model.briefings[task]
    if not briefing:
        return "fail", f"it does not start: {rehearsal.quoted_outcome(step)}"
    for text in (item.common.instructions, *(part.text for part in item.common.fragments)):
        # A tool may fill in a variable or an import, and a link is made to lead from the output.
        fixed = passages(text, lambda line: any(sign in line for sign in ("$", "@", "](", "{{")))
        for line in "\n".join(fixed).splitlines():
            if line not in briefing.sent.text:
                return "fail", f"its model does not get `{line[:80]}`"
    return PASS


def _has_only_its_tools(rehearsal: Rehearsal, agent: Agent, task: str, excuse: str) -> Verdict:
    briefing = rehearsal.model.briefings[task]
    if not briefing:
        return "not run", "it does not start"
    allowed = {*rehearsal.recipe.harmless, *(agent.tools or ())}
    missing: list[str] = []
    for ability in abilities_of(agent):
        names = _names_for(rehearsal, ability)
        allowed |= names
        # What the main agent lacks too may be missing for want of an account or a network.
        if names.isdisjoint(briefing.tools):
            missing += names & rehearsal.model.main_tools
    if missing:
        return "fail", f"it does not get {', '.join(sorted(set(missing)))}"
    if extra := sorted(set(briefing.tools) - allowed):
        return excused(("fail", f"it also gets {', '.join(extra)}"), excuse)
    return PASS


def _names_for(rehearsal: Rehearsal, ability: Ability) -> set[str]:
    recipe = rehearsal.recipe
    if not isinstance(ability, McpTool):
        return {name for name, actions in recipe.offers.items() if ability in actions}
    tools = {ability.tool or PING}
    for stand_in in (*rehearsal.stand_ins.programs, *rehearsal.stand_ins.addresses):
        if stand_in.key == f"mcp:{ability.server}" and not ability.tool:
            tools.update(stand_in.tools)
    server = rehearsal.server_name(ability.server)
    return {filled(recipe.server_tool, {"server": server, "tool": tool}) for tool in tools}

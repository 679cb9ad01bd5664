"""Checks between the keys of one subagent."""

from skillc.diagnostics import Diagnostic
from skillc.equipment import Agent
from skillc.ir import Origin


def check_agent(agent: Agent, origin: Origin) -> list[Diagnostic]:
    return []

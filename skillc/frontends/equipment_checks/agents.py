"""Checks between the keys of one subagent."""

from skillc import lazy
from skillc.diagnostics import Diagnostic, error, nearest, quoted
from skillc.equipment import Agent
from skillc.frontends.tool_names import SOURCE_VOCABULARIES, in_a_source, vocabulary
from skillc.ir import Origin

# Claude Code keeps gaining tools, so any name of this shape may be one of them.
_MAYBE_CLAUDES = lazy.pattern(r"\*|[A-Z]\w*(?:\(.*\))?|mcp__\S+")
_NEAR_MISS = 0.8


def check_agent(agent: Agent, origin: Origin) -> list[Diagnostic]:
    found = []
    for number, name in enumerate(agent.tools or ()):
        if not origin.in_place and not in_a_source(name) and (advice := _advice_on(name)):
            message = f"`{name}` is not a tool that a subagent can have"
            found.append(error("unknown-tool", message, origin.span(f"tools.{number}"), advice))
    return found


def _advice_on(name: str) -> str:
    known: dict[str, str] = {}
    for words in map(vocabulary, reversed(SOURCE_VOCABULARIES)):
        known |= {one.lower(): one for one in words.names}
    if "(" not in name and (meant := nearest(name.lower(), known, _NEAR_MISS)):
        return f"did you mean `{known[meant]}`?"
    if _MAYBE_CLAUDES.fullmatch(name):
        return ""
    choices = quoted([*vocabulary("portable").names, "mcp:SERVER", "mcp:SERVER/TOOL"])
    return f"use {choices} or Claude Code's names; another tool's go under its `overrides`"

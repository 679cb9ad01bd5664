"""What tools cannot do for a scope's subagents, gathered so that each is said once."""

from collections.abc import Iterator
from typing import Literal

from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, Severity, Span, quoted
from skillc.ir import Outline
from skillc.text import count

Code = Literal["agent-not-held", "agent-seen-by-others", "agent-lacks", "agent-changed"]
_HEADLINES: dict[Code, tuple[Severity, str, str]] = {
    "agent-not-held": (
        "note",  # no source can mend it
        "{tools} cannot hold {agents} to the tools that are listed",
        "leave such a tool out with `targets`, or accept it with `silence: [agent-not-held]`",
    ),
    "agent-seen-by-others": (
        "warning",
        "outside `targets`, {tools} will find {agents} in another tool's folder",
        "add them to `targets`, so that they get a file of their own",
    ),
    "agent-lacks": (
        "warning",
        "in {tools}, a skill, a server or part of the prompt is missing for {agents}",
        "give it other keys for such a tool under `overrides`, or leave that out with `targets`",
    ),
    "agent-changed": (
        "note",
        "some tools cannot carry all of {agents}",
        "a tool's own keys, models and names of tools go under its `overrides`",
    ),
}
_MOST_NOTES = 12


class Losses:
    def __init__(self) -> None:
        # By code, by what is lost and by the title of the tool: the names of the subagents.
        self._found: dict[Code, dict[str, dict[str, set[str]]]] = {}
        self._spans: dict[Code, Span] = {}

    def add_loss(
        self, code: Code, agent: Outline, tool: Tool, what: str, mark: str = "name"
    ) -> None:
        if code not in agent.silence:
            self._spans.setdefault(code, agent.origin.span(mark))
            by_tool = self._found.setdefault(code, {}).setdefault(what, {})
            by_tool.setdefault(tool.title, set()).add(agent.name)

    def diagnostics(self) -> Iterator[Diagnostic]:
        for code, by_loss in self._found.items():
            severity, headline, advice = _HEADLINES[code]
            alike: dict[tuple[str, frozenset[str]], list[str]] = {}
            for what, by_tool in by_loss.items():
                for title, losers in by_tool.items():
                    alike.setdefault((what, frozenset(losers)), []).append(title)
            everyone = frozenset(name for _, names in alike for name in names)
            tools = {title for by_tool in by_loss.values() for title in by_tool}
            notes = []
            for (what, names), titles in alike.items():
                whose = "" if len(everyone) == 1 else f" ({_which(names)})"
                notes.append(f"{', '.join(titles)}: {what}{whose}")
            if len(notes) > _MOST_NOTES:
                notes[_MOST_NOTES:] = [f"and {len(notes) - _MOST_NOTES} more"]
            message = headline.format(tools=", ".join(sorted(tools)), agents=_which(everyone))
            yield Diagnostic(severity, code, message, self._spans[code], advice, tuple(notes))


def _which(names: frozenset[str]) -> str:
    return quoted(names) if len(names) == 1 else count(len(names), "subagent")

"""The lint on a name that a tool has a slash command of its own for."""

from collections.abc import Iterator

from skillc.checks.lints.built_ins import Commands
from skillc.diagnostics import Diagnostic, note, warning
from skillc.ir import Outline


def check_name(skill: Outline, name: str, tools: dict[str, Commands]) -> Iterator[Diagnostic]:
    """`tools`, by title, are those in which people would call the skill as `/name`."""
    hiding, hidden, is_serious = [], [], False
    for title, commands in tools.items():
        if name not in commands.names and name not in commands.minor:
            continue
        if commands.winner == "project":
            hiding.append(title)
            is_serious |= name in commands.names
        else:
            hidden.append(title)
            is_serious |= skill.activation == "manual"  # a model can still choose any other
    effects = []
    if hiding:
        effects.append(f"hides the built-in `/{name}` of {', '.join(hiding)}")
    if hidden:
        effects.append(f"is hidden by the built-in `/{name}` of {', '.join(hidden)}")
    if effects:
        report = warning if is_serious else note
        advice = f"unless you mean that, run `skillc rename {skill.name} NEW`"
        message = f"`{name}` {', and '.join(effects)}"
        yield report("built-in-name", message, skill.origin.span(), advice)

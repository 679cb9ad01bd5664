"""What the shell offers for an argument that is neither an option nor a file."""

from argparse import Action, Namespace
from collections.abc import Callable

from skillc.backends.registry import Registry
from skillc.cli.inspecting import scope_to_view
from skillc.diagnostics import SkillcError
from skillc.explanations import explanations
from skillc.reporting.inventory import Inventory


def _skills(parsed_args: Namespace, **_: object) -> list[str]:
    try:
        return list(Inventory(scope_to_view(parsed_args)).members)
    except SkillcError:
        return []


def _tools(prefix: str, **_: object) -> list[str]:
    """Completes the last name of a list such as `claude,cu`."""
    typed = prefix[: prefix.rfind(",") + 1]
    return [typed + name for name in Registry({}).names()]


def completer_for(command: str, argument: Action) -> Callable[..., list[str]] | None:
    if argument.dest in ("targets", "clients") or (command, argument.dest) == ("targets", "name"):
        return _tools
    if argument.option_strings or command in ("add", "new"):  # these name no skill of the project
        return None
    if argument.dest in ("name", "names", "skill", "skills"):
        return _skills
    return (lambda **_: list(explanations())) if command == "explain" else None

"""What the shell offers for an argument that is neither an option nor a file."""

from argparse import Namespace
from collections.abc import Callable

from skillc.backends.registry import Registry
from skillc.cli.viewing import scope_to_view
from skillc.diagnostics import SkillcError
from skillc.explanations import explanations
from skillc.reporting.inventory import Inventory

Completer = Callable[..., list[str]]


def _skills(parsed_args: Namespace, **_: object) -> list[str]:
    try:
        return list(Inventory(scope_to_view(parsed_args)).members)
    except SkillcError:
        return []


def _tools(prefix: str, **_: object) -> list[str]:
    """Also after a comma."""
    typed = prefix[: prefix.rfind(",") + 1]
    return [typed + name for name in Registry({}).names()]


def _codes(**_: object) -> list[str]:
    return list(explanations())


# By command, and the argument's name in its namespace.
COMPLETERS: dict[tuple[str, str], Completer] = {
    ("build", "targets"): _tools,
    ("init", "targets"): _tools,
    ("targets", "name"): _tools,
    ("test", "clients"): _tools,
    ("convert", "names"): _skills,
    ("graph", "name"): _skills,
    ("pack", "skills"): _skills,
    ("remove", "names"): _skills,
    ("run", "skill"): _skills,
    ("show", "name"): _skills,
    ("test", "skills"): _skills,
    ("verify", "skill"): _skills,
    ("explain", "code"): _codes,
}

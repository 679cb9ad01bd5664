"""What the shell offers for an argument that is neither an option nor a file."""

from argparse import Action, Namespace
from collections.abc import Callable

from skillc.backends.registry import Registry
from skillc.cli.inspecting import scope_to_view
from skillc.config import NO_PROFILE
from skillc.diagnostics import SkillcError
from skillc.engine.project import Project
from skillc.engine.root import find_root
from skillc.explanations import explanations
from skillc.fs.disk import Disk
from skillc.reporting.inventory import Inventory


def _skills(parsed_args: Namespace, **_: object) -> list[str]:
    try:
        return list(Inventory(scope_to_view(parsed_args)).skills)
    except SkillcError:
        return []


def _patterns(parsed_args: Namespace, **_: object) -> list[str]:
    try:
        items = Inventory(scope_to_view(parsed_args)).items
    except SkillcError:
        return []
    tags = {f"tag:{tag}" for item in items.values() for tag in item.skill.all_tags}
    return [*items, *sorted(tags)]


def _profiles(parsed_args: Namespace, **_: object) -> list[str]:
    try:
        project = Project(Disk(find_root(parsed_args.directory)))
    except SkillcError:
        return []
    return [*project.scopes[0].config.profiles, NO_PROFILE]


def _tools(prefix: str, **_: object) -> list[str]:
    """Completes the last name of a list such as `claude,cu`."""
    typed = prefix[: prefix.rfind(",") + 1]
    return [typed + name for name in Registry({}).names()]


def _codes(**_: object) -> list[str]:
    return list(explanations())


def completer_for(command: str, argument: Action) -> Callable[..., list[str]] | None:
    if argument.dest in ("targets", "clients") or (command, argument.dest) == ("targets", "name"):
        return _tools
    if argument.option_strings or command in ("add", "new"):  # these name no skill of the project
        return None
    if argument.dest == "patterns":
        return _patterns
    if argument.dest == "profile":
        return _profiles
    if argument.dest in ("name", "names", "skill", "skills"):
        return _skills
    return _codes if command == "explain" else None

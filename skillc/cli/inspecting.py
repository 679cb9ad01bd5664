"""For the commands that only read a project: compiling it, and printing despite its errors."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.cli.arguments import started_in
from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_in_full
from skillc.cli.terminal import Progress, paint, print_json_report, printable
from skillc.diagnostics import Diagnostic, SkillcError, as_json_in_order, error
from skillc.engine.compile import Compilation, CompiledScope
from skillc.engine.request import Request
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.text import count

_MOST_ERRORS = 10


def compiled(args: Namespace, targets: Iterable[str] = ()) -> Compilation:
    """The whole project. Errors in its skills are among its diagnostics."""
    with Progress() as progress:
        return Workspace(find_root(args.directory), Request(targets, progress=progress)).compile()


def current_scope(args: Namespace) -> CompiledScope:
    """The package that the command was started in, or else the root. Errors stop the command."""
    compilation = compiled(args)
    if compilation.errors:
        raise SkillcError(*compilation.errors)
    return scope_here(compilation, args)


def scope_here(compilation: Compilation, args: Namespace) -> CompiledScope:
    return compilation.scope_at(started_in(args, compilation.files.root))


def skill_name(scope: CompiledScope, reference: str) -> str:
    if name := scope.names.find(reference):
        return name
    advice = scope.names.suggest(reference, "`skillc list` shows them all")
    folder, _, bare = reference.rpartition("/")
    for other in scope.compilation.scopes:
        name = other.names.find(bare)
        if other.parent and name in other.own.skills and folder in ("", other.folder):
            message = f"`{name}` is a skill of the package {other.folder}"
            advice = f"start there, or pass `-C {other.folder}`, and name it as `{name}`"
            raise SkillcError(error("unknown-skill", message, None, advice))
    raise SkillcError(error("unknown-skill", f"there is no skill `{reference}`", None, advice))


def scope_to_view(
    args: Namespace, targets: Sequence[str] = (), personal: bool = False
) -> CompiledScope:
    """This works in a repository that is no project, too."""
    with Progress() as progress:
        request = Request(targets, personal=personal, progress=progress)
        workspace = workspace_to_read(args.directory, request)
        return scope_here(workspace.compile(), args)


def conclude(
    args: Namespace,
    root: str,
    diagnostics: Iterable[Diagnostic],
    data: dict[str, Any],
    show: Callable[[], None],
) -> int:
    """Print a report, as JSON or by `show`, and then the project's errors."""
    errors = as_json_in_order(one for one in diagnostics if one.severity == "error")
    if args.json:
        print_json_report(not errors, errors, **data)
    else:
        show()
        sys.stdout.flush()
        print_in_full(errors[:_MOST_ERRORS], root, sys.stderr)
        if errors:
            said = f"the project has {count(len(errors), 'error')}, which `skillc check` shows"
            print(paint(said, "error", sys.stderr), file=sys.stderr)
    return FAILED if errors else OK


def conclude_in(
    args: Namespace, scope: CompiledScope, data: dict[str, Any], show: Callable[[], None]
) -> int:
    return conclude(args, scope.compilation.files.root, scope.compilation.diagnostics, data, show)


def print_facts(facts: Mapping[str, Sequence[str]]) -> None:
    """Each label with its lines beside it. One that has none is left out."""
    margin = max(map(len, facts)) + 2
    for label, lines in facts.items():
        for number, line in enumerate(filter(None, lines)):
            lead = " " * margin if number else paint(label.ljust(margin), "dim")
            print(lead + printable(line).replace("\n", " "))


def some(names: Sequence[str], most: int = 8) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def kept_copies(backups: Sequence[str]) -> str:
    """One command's copies share a folder, `.skillc/backups/TIME`."""
    folder = "/".join(backups[0].split("/")[:3])
    return f"kept copies in {folder}/"

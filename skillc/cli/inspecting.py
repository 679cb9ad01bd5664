"""What the commands that only look at a project share."""

import os
from argparse import Namespace
from collections.abc import Iterable

from skillc.cli.terminal import Progress
from skillc.diagnostics import SkillcError, error
from skillc.engine.compile import Compilation, CompiledScope
from skillc.engine.request import Request
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace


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
    here = os.path.relpath(os.path.realpath(args.directory), compilation.files.root)
    return compilation.scope_at(here.replace(os.sep, "/"))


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

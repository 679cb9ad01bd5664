"""A plain `skillc check`, on which the other kinds build. A repeated one loads no stage."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.cli.check_report import Checked
from skillc.cli.terminal import Progress
from skillc.engine.request import Request

if TYPE_CHECKING:
    from skillc.diagnostics import Diagnostic
    from skillc.engine.workspace import Workspace


def check_all(args: Namespace) -> Checked:
    def describe(diagnostics: list[Diagnostic]) -> dict[str, Any]:
        from skillc.authoring.fixing import count_fixable

        fixable = count_fixable(workspace.compilation, diagnostics)
        return checked(workspace, diagnostics)._asdict() | {"fixable": fixable}

    with Progress() as progress:
        workspace = _workspace(args, progress)
        return Checked(**workspace.check(describe))


def lint(args: Namespace) -> tuple[Workspace, list[Diagnostic]]:
    with Progress() as progress:
        workspace = _workspace(args, progress)
        return workspace, workspace.lint()


def checked(workspace: Workspace, diagnostics: list[Diagnostic]) -> Checked:
    from skillc.diagnostics import as_json
    from skillc.engine.compile import own_skills

    scopes = workspace.compilation.scopes if workspace.compilation else []
    skills = sum(len(own_skills(scope)) for scope in scopes)
    return Checked(workspace.root, [as_json(one) for one in diagnostics], skills)


def _workspace(args: Namespace, progress: Callable[[str], None]) -> Workspace:
    request = Request(args.targets, dict(args.var), dry_run=True, progress=progress)
    return workspace_to_read(args.directory, request)

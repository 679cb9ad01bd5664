"""A plain `skillc check`, on which the other kinds build."""

from argparse import Namespace

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.authoring.fixing import count_fixable
from skillc.cli.check_report import Checked
from skillc.cli.terminal import Progress
from skillc.diagnostics import Diagnostic, as_json
from skillc.engine.compile import own_skills
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace


def check_all(args: Namespace) -> Checked:
    workspace, diagnostics = lint(args)
    fixable = count_fixable(workspace.compilation, diagnostics)
    return checked(workspace, diagnostics)._replace(fixable=fixable)


def lint(args: Namespace) -> tuple[Workspace, list[Diagnostic]]:
    with Progress() as progress:
        request = Request(args.targets, dict(args.var), dry_run=True, progress=progress)
        workspace = workspace_to_read(args.directory, request)
        return workspace, workspace.lint()


def checked(workspace: Workspace, diagnostics: list[Diagnostic]) -> Checked:
    scopes = workspace.compilation.scopes if workspace.compilation else []
    skills = sum(len(own_skills(scope)) for scope in scopes)
    return Checked(workspace.root, [as_json(one) for one in diagnostics], skills)

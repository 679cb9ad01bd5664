"""Fixing until nothing is left to fix: a tool reports only the first of a file's faults."""

from copy import copy

from skillc.authoring.as_it_lies import with_assumed_config
from skillc.authoring.fixing import Fixes
from skillc.diagnostics import Diagnostic
from skillc.engine.workspace import Workspace
from skillc.fs.disk import Disk


def fix_all(
    workspace: Workspace, findings: list[Diagnostic]
) -> tuple[Fixes, Workspace, list[Diagnostic]]:
    """The fixes, and the project as it would be with them, and its findings. Nothing is written."""
    fixes, request = Fixes(Disk(workspace.root)), copy(workspace.request)
    request.progress = lambda stage: None
    while workspace.compilation:
        before = len(fixes.made)
        for finding in findings:
            fixes.attempt(finding, workspace.compilation)
        if len(fixes.made) == before:
            break
        files = with_assumed_config(fixes.overlay) if request.as_it_lies else fixes.overlay
        workspace = Workspace(workspace.root, request, files)
        findings = workspace.lint()
    return fixes, workspace, findings

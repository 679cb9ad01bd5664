"""`skillc check --fix`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.fixing import Fixes
from skillc.authoring.fixing_rounds import fix_all
from skillc.cli.check_all import checked, lint
from skillc.cli.check_report import Checked
from skillc.cli.terminal import printable
from skillc.credentials import credential_in, tokens_in
from skillc.diagnostics import Diagnostic, UsageError, error
from skillc.fs.diff import file_diff
from skillc.fs.lock import Lock
from skillc.text import count


def check_and_fix(args: Namespace) -> Checked:
    if not args.fix:
        raise UsageError(error("usage", "`--dry-run` goes with `--fix`"))
    fixes, workspace, remaining = fix_all(*lint(args))
    diff = ""
    backups: list[str] = []
    if args.dry_run:
        diff = "".join(_diff(fixes))
        remaining = [_unquoted_if_changed(one, fixes) for one in remaining]
    elif fixes.made:
        with Lock(workspace.root):
            backups = workspace.commit(fixes.overlay)
        workspace, remaining = lint(args)
    if not args.json:
        stream = sys.stderr if args.format == "sarif" else sys.stdout
        for line in _account(fixes, diff, backups, args.dry_run):
            print(printable(line), file=stream)
    made = [fix._replace(path=paths.readable(fix.path))._asdict() for fix in fixes.made]
    facts = {"applied": not args.dry_run, "fixes": made, "backups": backups, "diff": diff}
    return checked(workspace, remaining)._replace(remark=_remark(fixes, args.dry_run), facts=facts)


def _account(fixes: Fixes, diff: str, backups: list[str], is_trial: bool) -> Iterator[str]:
    for line in diff.split("\n")[:-1]:
        yield line.rstrip("\r")
    verb = "would fix" if is_trial else "fixed"
    for fix in fixes.made:
        yield f"{verb} {fix.path}: {fix.what}"
    if backups:
        yield f"kept copies in {'/'.join(backups[0].split('/')[:3])}/"


def _remark(fixes: Fixes, is_trial: bool) -> str:
    if not fixes.made:
        return ""
    files = count(len({fix.path for fix in fixes.made}), "file")
    return f"after a trial of fixing {files}" if is_trial else f"after fixing {files}"


def _unquoted_if_changed(finding: Diagnostic, fixes: Fixes) -> Diagnostic:
    """Its line is that of the fixed text, which is not on the disk."""
    is_changed = finding.span and finding.span.path in fixes.overlay.written
    return replace(finding, quotable=False) if is_changed else finding


def _diff(fixes: Fixes) -> Iterator[str]:
    """Of the texts that change. `check` prints no secret, so not of a text that has one."""
    overlay = fixes.overlay
    for path, new in sorted(overlay.written.items()):
        old = overlay.base.read_bytes(overlay.old_path(path))
        diff = "".join(file_diff(paths.readable(path), old, new, False, False))
        if not tokens_in(old.decode()) and not credential_in(diff):
            yield diff

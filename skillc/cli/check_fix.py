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
    diff, backups = "".join(_diff(fixes)) if args.dry_run else "", []
    if fixes.made and not args.dry_run:
        with Lock(workspace.root):
            backups = workspace.commit(fixes.overlay)
        workspace, remaining = lint(args)
    else:
        remaining = [_unquoted_if_changed(one, fixes) for one in remaining]
    if not args.json:
        lines = [line.rstrip("\r") for line in diff.split("\n")[:-1]]
        verb = "would fix" if args.dry_run else "fixed"
        lines += [f"{verb} {fix.path}: {fix.what}" for fix in fixes.made]
        if backups:
            lines.append(f"kept copies in {'/'.join(backups[0].split('/')[:3])}/")
        for line in lines:
            print(printable(line), file=sys.stderr if args.format == "sarif" else sys.stdout)
    made = [fix._replace(path=paths.readable(fix.path))._asdict() for fix in fixes.made]
    facts = {"applied": not args.dry_run, "fixes": made, "backups": backups, "diff": diff}
    files = count(len({fix.path for fix in fixes.made}), "file")
    remark = f"after {'a trial of ' if args.dry_run else ''}fixing {files}" if made else ""
    return checked(workspace, remaining)._replace(remark=remark, facts=facts)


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

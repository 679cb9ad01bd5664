"""`skillc check --since REF`."""

import sys
from argparse import Namespace

from skillc.cli.check_all import checked, lint
from skillc.cli.check_report import Checked
from skillc.cli.terminal import printable
from skillc.reporting.findings_since import findings_since


def check_since(args: Namespace) -> Checked:
    workspace, diagnostics = lint(args)
    since = findings_since(args.since, workspace, diagnostics, _announce)
    remark = f"since {printable(args.since)}"
    if since.older:
        remark += f", and {since.older:,} older"
    facts = {"since": {"ref": args.since, "commit": since.commit, "older": since.older}}
    return checked(workspace, since.new)._replace(remark=remark, facts=facts)


def _announce(text: str) -> None:
    print(printable(text), file=sys.stderr)

"""`skillc check`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.cli import annotations
from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_grouped, print_in_full
from skillc.cli.terminal import Progress, paint, print_json, print_json_report
from skillc.diagnostics import as_json
from skillc.engine.compile import own_skills
from skillc.engine.request import Request
from skillc.text import count

EXAMPLES = [
    "skillc check                                 every error, warning and lint",
    "skillc check --strict --format github        in CI: annotate, and fail on warnings",
    "skillc check --format sarif > skillc.sarif   for code scanning",
]
_KINDS = ("error", "warning", "note")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--strict", action="store_true", help="fail on warnings too")
    add("--all", action="store_true", help="show each warning, however many are alike")
    formats = ("text", "json", "sarif", "github")
    add("--format", choices=formats, default="text", help="by default, text")


def run(args: Namespace) -> int:
    args.json = args.json or args.format == "json"
    with Progress() as progress:
        workspace = workspace_to_read(args.directory, Request(dry_run=True, progress=progress))
        root, diagnostics = workspace.root, workspace.lint()
    scopes = workspace.compilation.scopes if workspace.compilation else []
    skills = sum(len(own_skills(scope)) for scope in scopes)
    findings = [as_json(one) for one in diagnostics]
    severities = [one.severity for one in diagnostics]
    ok = "error" not in severities and not (args.strict and "warning" in severities)
    if args.json:
        print_json_report(ok, findings, skills=skills)
    elif args.format == "sarif":
        print_json(annotations.sarif(findings, root))
    else:
        if args.format == "github":
            print(*annotations.github(findings, root), sep="", end="")
        elif args.all:
            print_in_full(findings, root, sys.stdout)
        else:
            print_grouped(findings, root, sys.stdout)
        totals = [count(severities.count(kind), kind) for kind in _KINDS if kind in severities]
        subject = paint(count(skills, "skill"), "good" if ok else "error")
        hint = "; `skillc explain CODE` says more" if totals else ""
        print(f"{subject} checked: {', '.join(totals) or 'nothing found'}{hint}")
    return OK if ok else FAILED

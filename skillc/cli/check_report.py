"""What `skillc check` prints. Nothing of the engine is imported here."""

import sys
from argparse import Namespace
from typing import Any, NamedTuple

from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_grouped, print_in_full
from skillc.cli.terminal import paint, print_json, print_json_report
from skillc.text import count

_KINDS = ("error", "warning", "note")


class Checked(NamedTuple):
    root: str
    findings: list[dict[str, Any]]  # in their JSON form
    skills: int
    fixable: int = 0  # how many of the findings `--fix` would mend
    remark: str = ""  # an option's words for the last line
    facts: dict[str, Any] | None = None  # and its keys for the JSON report


def report(checked: Checked, args: Namespace) -> int:
    root, findings = checked.root, checked.findings
    severities = [one["severity"] for one in findings]
    ok = "error" not in severities and not (args.strict and "warning" in severities)
    if args.json:
        facts = checked.facts or {}
        print_json_report(ok, findings, skills=checked.skills, fixable=checked.fixable, **facts)
    elif args.format == "sarif":
        from skillc.cli.sarif import sarif

        print_json(sarif(findings, root))
    else:
        if args.format == "github":
            from skillc.cli.annotations import github

            print(*github(findings, root), sep="", end="")
        elif args.all:
            print_in_full(findings, root, sys.stdout)
        else:
            print_grouped(findings, root, sys.stdout)
        print(_summary(checked, severities, ok))
    return OK if ok else FAILED


def _summary(checked: Checked, severities: list[str], ok: bool) -> str:
    totals = [count(severities.count(kind), kind) for kind in _KINDS if kind in severities]
    parts = [", ".join(totals) or "nothing found"]
    if not checked.skills and not totals and not checked.remark:
        parts = ["none was found outside fixtures, samples and what git ignores"]
    if checked.remark:
        parts[0] += f" {checked.remark}"
    if checked.fixable:
        parts.append(f"`skillc check --fix` mends {checked.fixable:,}")
    if totals:
        parts.append("`skillc explain CODE` says more")
    subject = paint(count(checked.skills, "skill"), "good" if ok else "error")
    return f"{subject} checked: {'; '.join(parts)}"

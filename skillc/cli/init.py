"""`skillc init`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from skillc.authoring.start import project_at, start_project
from skillc.cli.arguments import add_targets
from skillc.cli.commands import OK
from skillc.cli.findings import print_in_full
from skillc.cli.imports import imported, print_report
from skillc.cli.terminal import print_json_report, printable
from skillc.diagnostics import as_json
from skillc.fs.lock import Lock
from skillc.importing.detect import tools_in_use

EXAMPLES = [
    "skillc init                    for the tools that this repository shows signs of",
    "skillc init -t claude,cursor   for these tools",
    "skillc init --import           and import the rules and skills that are here",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_targets(parser, "the tools to build for")
    add("--import", dest="imports", action="store_true", help="import what is here, without asking")


def run(args: Namespace) -> int:
    root, here = project_at(args.directory)
    with Lock(root):
        detected = tools_in_use(root)
        started = start_project(root, args.targets, detected)
    found = imported(root, None, here, dry_run=not args.imports)
    findings = [as_json(one) for one in started.diagnostics]
    if args.json:
        facts = {"detected": detected, **started._asdict(), "import": found}
        del facts["diagnostics"]
        print_json_report(True, findings, **facts)
        return OK
    print_in_full(findings, root, sys.stderr)
    lines = [f"wrote {path}" for path in started.written] or [f"{root} is a project already"]
    lines.append(f"targets: {', '.join(started.targets)}")
    if started.packages:
        lines.append(f"packages: {', '.join(started.packages)}")
    if missing := [name for name in args.targets or detected if name not in started.targets]:
        lines.append(f"not among the targets in skillc.yaml: {', '.join(missing)}")
    print(printable("\n".join(lines)))
    offer = f"rules and skills found in the tools' folders: {len(found['imported']):,}"
    if args.imports:
        print_report(found, root)
    elif not found["imported"]:
        print("next: `skillc build`, or `skillc new NAME` for a skill of your own")
    elif _agrees(f"{offer}. Import them now, keeping backups?"):
        print_report(imported(root, None, here, dry_run=False), root)
    else:
        print(f"{offer}\nnext: `skillc import` to make sources of them, then `skillc build`")
    return OK


def _agrees(question: str) -> bool:
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(EOFError):
            return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    return False

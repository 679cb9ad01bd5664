"""`skillc init`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.authoring.first_project import NewProject, start_project
from skillc.authoring.start import project_at
from skillc.cli.arguments import add_targets
from skillc.cli.commands import OK
from skillc.cli.findings import print_in_full
from skillc.cli.imports import imported, print_report
from skillc.cli.inspecting import print_facts, some
from skillc.cli.terminal import paint, print_json_report, printable
from skillc.diagnostics import as_json
from skillc.fs.lock import Lock
from skillc.text import count

EXAMPLES = [
    "skillc init                    for the tools that this repository shows signs of",
    "skillc init -t claude,cursor   for these tools",
    "skillc init --import           and move the rules and skills that are here to skill-src/",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_targets(parser, "the tools to build for")
    add("--import", dest="imports", action="store_true", help="also run `skillc import`")


def run(args: Namespace) -> int:
    root, here = project_at(args.directory)
    with Lock(root):
        started = start_project(root, args.targets)
    found = imported(root, None, here, dry_run=False) if args.imports else None
    findings = [as_json(one) for one in started.diagnostics]
    if args.json:
        facts = started.facts() | {"import": found}
        print_json_report(True, findings, **facts)
        return OK
    print_in_full(findings, root, sys.stderr)
    _print_configuration(started, root, args.targets)
    if found:
        print_report(found, root)
    else:
        _print_outlook(started)
    return OK


def _print_configuration(started: NewProject, root: str, chosen: list[str]) -> None:
    lines = [f"wrote {path}" for path in started.written] or [f"{root} is a project already"]
    lines.append(f"targets: {', '.join(started.targets)}")
    if started.sources:
        lines.append(f"sources in place: {some(started.sources)}")
    if started.packages:
        lines.append(f"packages: {', '.join(started.packages)}")
    if missing := [name for name in chosen or started.detected if name not in started.targets]:
        lines.append(f"not among the targets in skillc.yaml: {', '.join(missing)}")
    print(printable("\n".join(lines)))


def _print_outlook(started: NewProject) -> None:
    if started.gains and not started.outputs:
        print("\nA build has nothing to write yet.")
    elif started.gains:
        files, lines = count(len(started.outputs), "file"), count(started.lines, "line")
        print(paint(f"\nA build writes {files}, with {lines} to commit:", "bold"))
        print_facts(
            {
                f"  {title}": ["; ".join(said) or "no change"]
                for title, said in started.gains.items()
            }
        )
    if started.ignored:
        print(printable(f"  git ignores {some(started.ignored, 3)}, so each clone builds its own"))
    if started.unmanaged:
        print(paint("\nLeft unmanaged:", "bold"))
        by_reason: dict[str, list[str]] = {}
        for path, reason in started.unmanaged:
            by_reason.setdefault(reason, []).append(path)
        for reason, group in by_reason.items():
            print(printable(f"  {some(group, 4)}: {reason}"))
    print("\nnext: `skillc build`; `skillc new NAME` starts a skill; `targets` takes more tools")

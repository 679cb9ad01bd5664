"""`skillc run`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.cli import executing
from skillc.cli.commands import FAILED, OK
from skillc.cli.terminal import paint, print_json, printable
from skillc.running.values import as_text
from skillc.text import count

EXAMPLES = [
    "skillc run bump-version --input level=minor   the result is JSON on standard output",
    "skillc run release --dry-run                  show the diff, and change nothing",
    "skillc run report --input-file inputs.json",
]


def configure(parser: ArgumentParser) -> None:
    executing.configure(parser)
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")


def run(args: Namespace) -> int:
    outcome = executing.carry_out(args, "dry-run" if args.dry_run else "run")
    if not (outcome.ok or args.json or args.no_sandbox):
        print("The project was not changed.", file=sys.stderr)
    if args.json or not outcome.ok:
        return OK if outcome.ok else FAILED
    if args.dry_run:
        print(printable(outcome.diff) if sys.stdout.isatty() else outcome.diff, end="")
        summary = f"Dry run: {count(len(outcome.changes), 'file')} would change. The result:"
        print(summary, printable(as_text(outcome.outputs)), file=sys.stderr)
    else:
        for change in outcome.changes:
            action = paint(f"{change.action:>7}", "dim", sys.stderr)
            print(action, printable(change.path), file=sys.stderr)
        print_json(outcome.outputs)
    return OK

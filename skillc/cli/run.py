"""`skillc run`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.cli import executing
from skillc.cli.commands import FAILED, OK
from skillc.cli.terminal import print_json, printable
from skillc.running.audit import Mode
from skillc.running.values import as_text
from skillc.text import count

EXAMPLES = [
    "skillc run bump-version --input level=minor   the result is JSON on standard output",
    "skillc run release --dry-run                  show the diff, and change nothing",
    "skillc run report --input-file inputs.json",
    "skillc run --changed                          before a commit: fail if a skill changes files",
    "skillc run --changed origin/main --dry-run    in CI",
]


def configure(parser: ArgumentParser) -> None:
    executing.configure(parser, needs_name=False)
    add = parser.add_argument
    add("--dry-run", action="store_true", help="show the diff, and change nothing")
    about = "run the hooks' skills for what has changed in git, since HEAD or the fork from REF"
    add("--changed", nargs="?", const="HEAD", metavar="REF", help=about)
    add("--hook", metavar="HOOK", help="the hook that starts this run, for the log")
    about = "a changed file, for the skill's input `files` or `file`"
    add("--file", action="append", default=[], metavar="PATH", help=about)
    parser.set_defaults(refuse=parser.error)


def run(args: Namespace) -> int:
    mode: Mode = "dry-run" if args.dry_run else "run"
    if args.changed is not None:
        if args.skill or args.input or args.input_file or args.hook or args.file:
            args.refuse("`--changed` takes the skills and their inputs from the hooks")
    elif args.skill is None:
        args.refuse("name a skill, or pass `--changed`")
    if args.changed is not None or args.hook or args.file:
        from skillc.cli import run_on_change

        if args.changed is not None:
            return run_on_change.run_changed(args, mode)
        return run_on_change.run_for_files(args, mode)
    outcome = executing.carry_out(args, mode)
    if not (outcome.ok or args.json or args.no_sandbox):
        print("The project was not changed.", file=sys.stderr)
    if args.json or not outcome.ok:
        return OK if outcome.ok else FAILED
    executing.print_changes(outcome, mode)
    if args.dry_run:
        summary = f"Dry run: {count(len(outcome.changes), 'file')} would change. The result:"
        print(summary, printable(as_text(outcome.outputs)), file=sys.stderr)
    else:
        print_json(outcome.outputs)
    return OK

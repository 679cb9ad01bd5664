"""`skillc check`. Each option has a module of its own, which loads only when it is used."""

from argparse import ArgumentParser, Namespace

from skillc.cli.arguments import add_targets, add_variables
from skillc.cli.check_report import Checked, report

EXAMPLES = [
    "skillc check                                 every error, warning and lint",
    "skillc check --fix                           mend what has only one right fix",
    "skillc check --strict --since origin/main    fail on the warnings that this branch adds",
    "skillc check --strict --format github        in CI: annotate, and fail on warnings",
    "skillc check --format sarif > skillc.sarif   for code scanning",
]


def configure(parser: ArgumentParser) -> None:
    add, add_mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--strict", action="store_true", help="fail on warnings too")
    add("--all", action="store_true", help="show each warning, however many are alike")
    formats = ("text", "json", "sarif", "github")
    add("--format", choices=formats, default="text", help="by default, text")
    add_mode("--since", metavar="REF", help="only what is new since this branch left REF")
    add_mode("--fix", action="store_true", help="apply the fixes that are certain, keeping copies")
    add("--dry-run", action="store_true", help="show what `--fix` would change, and write nothing")
    add_targets(parser, "check what `build -t` would do for these tools")
    add_variables(parser)


def run(args: Namespace) -> int:
    args.json = args.json or args.format == "json"
    return report(_checked(args), args)


def _checked(args: Namespace) -> Checked:
    if args.since is not None and not args.dry_run:
        from skillc.cli.check_since import check_since

        return check_since(args)
    if args.fix or args.dry_run:
        from skillc.cli.check_fix import check_and_fix

        return check_and_fix(args)
    from skillc.cli.check_all import check_all

    return check_all(args)

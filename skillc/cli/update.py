"""`skillc update`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.arguments import comma_list
from skillc.cli.library_report import report
from skillc.diagnostics import UsageError, error
from skillc.engine.root import find_root
from skillc.libraries.operations import restore, update

EXAMPLES = [
    "skillc update                         move every library to what its `ref` names now",
    "skillc update acme/skills             only this one",
    "skillc update --check                 show what would change",
    "skillc update --consent mcp:tracker   allow its changed command",
    "skillc update --locked                in a fresh clone: fetch what skillc.lock pins",
]


def configure(parser: ArgumentParser) -> None:
    about = "its address, its repository's name or one of its skills; by default, all"
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY", help=about)
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--check", action="store_true", help="change nothing, and exit 1 if the lock would change")
    mode("--locked", action="store_true", help="restore exactly what the lock pins")
    about = "allow what this server, hook or skill runs now"
    option = parser.add_argument
    option("--consent", type=comma_list, action="extend", default=[], metavar="ITEM", help=about)


def run(args: Namespace) -> int:
    if args.locked and args.libraries:
        raise UsageError(error("usage", "`--locked` restores every library, so name none"))
    if args.locked and args.consent:
        raise UsageError(
            error("usage", "`--locked` never changes the lock, so it takes no consent")
        )
    root = find_root(args.directory)
    if args.locked:
        return report(restore(root), root, args.json)
    outcome = update(root, args.directory, args.libraries, args.check, tuple(args.consent))
    return report(outcome, root, args.json, args.check)

"""`skillc remove`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.library_report import report
from skillc.engine.root import find_root
from skillc.libraries.operations import remove

EXAMPLES = [
    "skillc remove review-diff       one skill, and what only it required",
    "skillc remove acme/skills       a whole library",
    "skillc remove acme/skills tdd   one skill of that library",
]


def configure(parser: ArgumentParser) -> None:
    about = "a skill from a library, or a library's address or name"
    parser.add_argument("names", nargs="+", metavar="NAME", help=about)


def run(args: Namespace) -> int:
    root = find_root(args.directory)
    return report(remove(root, args.directory, args.names), root, args.json)

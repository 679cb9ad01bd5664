"""`skillc clean`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.build import report
from skillc.engine.request import Request
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace

EXAMPLES = [
    "skillc clean --dry-run   list what would go",
    "skillc clean --user      undo `build --user`",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="remove nothing, and list what would go")
    add("--force", action="store_true", help="also remove hand-edited outputs, keeping copies")
    add("--keep-going", action="store_true", help="remove the rest although some were edited")
    add("--user", action="store_true", help="remove what this project installed for the user")


def run(args: Namespace) -> int:
    request = Request(
        dry_run=args.dry_run, force=args.force, keep_going=args.keep_going, user=args.user
    )
    result = Workspace(find_root(args.directory), request).clean()
    return report(result, request, args.json, list_all=True)

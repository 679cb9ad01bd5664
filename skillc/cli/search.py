"""`skillc search`."""

from argparse import ArgumentParser, Namespace

from skillc.api import Library
from skillc.authoring.as_it_lies import workspace_to_read
from skillc.cli.arguments import positive
from skillc.cli.match import print_hits
from skillc.engine.request import Request
from skillc.search.opened import OpenedScope

EXAMPLES = [
    'skillc search "slow database query"   by name, description, tags and body',
    "skillc search 数据库迁移 --limit 3",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="what you want to do")
    add("-n", "--limit", type=positive, default=10, metavar="N", help="at most N skills (10)")


def run(args: Namespace) -> int:
    workspace = workspace_to_read(args.directory, Request())
    library = Library(OpenedScope.in_workspace(workspace, args.directory))
    hits = library.search(" ".join(args.text), args.limit)
    return print_hits(hits, args.json, "description")

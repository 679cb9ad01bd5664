"""`skillc serve`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.cli.arguments import started_in
from skillc.cli.commands import OK
from skillc.cli.findings import print_in_full
from skillc.diagnostics import (
    Diagnostic,
    UsageError,
    as_json_in_order,
    error,
    missing_extra,
)
from skillc.engine.root import find_root

EXAMPLES = [
    "claude mcp add skills -- skillc serve   an MCP client starts it, and speaks over stdio",
    "skillc serve --allow-run                also offer runnable skills as tools",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--allow-run", action="store_true", help="offer runnable skills and workflows as tools")
    add(
        "--yes",
        action="store_true",
        help="also offer manual ones, and those above `max_risk_level`",
    )
    add("--no-sandbox", action="store_true", help="run them with all of your own rights")
    parser.set_defaults(json=False)  # no `--json`: standard output is the protocol's


def run(args: Namespace) -> int:
    if (args.yes or args.no_sandbox) and not args.allow_run:
        message = "`--yes` and `--no-sandbox` are about running skills"
        raise UsageError(error("usage", message, None, "add `--allow-run`"))
    root = find_root(args.directory)
    try:
        import anyio

        from skillc.serving.server import Running, Service
    except ImportError as problem:
        message = f"`skillc serve` needs version 2 of the MCP SDK: {problem}"
        raise missing_extra("mcp", message, '"mcp>=2,<3"') from None
    from skillc.serving.current import Current

    def report(errors: list[Diagnostic]) -> None:
        print_in_full(as_json_in_order(errors), root, sys.stderr)

    running = Running(not args.no_sandbox, args.yes) if args.allow_run else None
    service = Service(Current(root, started_in(args, root)), running, report)
    if sys.stdin.isatty():
        print("Waiting for an MCP client on standard input; Ctrl-D ends it.", file=sys.stderr)
    anyio.run(service.serve_stdio)
    return OK

"""`skillc ui`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from skillc.cli.commands import OK
from skillc.diagnostics import missing_extra

EXAMPLES = [
    "skillc ui                opens this project in your browser",
    "skillc ui --no-browser   only prints the address",
    "skillc ui --user         a personal library, built into your home folder",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--no-browser", action="store_true", help="print the address, and open nothing")
    add("--user", action="store_true", help="build into each tool's folders in your home")
    parser.set_defaults(json=False)


def run(args: Namespace) -> int:
    try:
        from skillc.ui.server import Server
    except ImportError as problem:
        message = f"`skillc ui` needs Starlette and uvicorn: {problem}"
        raise missing_extra("ui", message, "starlette uvicorn") from None
    from skillc.ui.session import Session

    server = Server(Session(args.directory, args.user))
    server.prepare()
    print(server.address, flush=True)
    print("Whoever has this address can edit the project. Ctrl-C ends it.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        server.run(opens_browser=not args.no_browser)
    return OK

"""`skillc match`."""

import os
from argparse import ArgumentParser, Namespace

from skillc.api import load
from skillc.cli.arguments import positive
from skillc.cli.commands import OK
from skillc.cli.terminal import print_table, succeed
from skillc.diagnostics import UsageError, error
from skillc.routing.cards import Hit

EXAMPLES = [
    'skillc match "add a column to orders"       which skills, and on which words',
    'skillc match "fix this" --file src/app.py   with a file open',
    "skillc match --command /release             as when the user types a command",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("prompt", nargs="*", metavar="PROMPT", help="what a user asks")
    add("--file", action="append", default=[], metavar="F", help="an open file; may be repeated")
    add("--command", dest="called", default="", metavar="C", help="a command that the user typed")
    add("-n", "--limit", type=positive, metavar="N", help="at most N skills")


def run(args: Namespace) -> int:
    if not (args.prompt or args.file or args.called):
        advice = "give a prompt, `--file` or `--command`"
        raise UsageError(error("usage", "there is nothing to match", None, advice))
    files = [os.path.abspath(os.path.join(args.directory, path)) for path in args.file]
    hits = load(args.directory).match(" ".join(args.prompt), files, args.called, args.limit)
    return print_hits(hits, args.json, "why")


def print_hits(hits: list[Hit], as_json: bool, last_column: str) -> int:
    if as_json or not hits:
        return succeed(as_json, "no skill matches", hits=hits)
    rows = [(hit.name, f"{hit.score:.2f}", getattr(hit, last_column)) for hit in hits]
    print_table(rows, ("SKILL", "SCORE", last_column.upper()))
    return OK

"""`skillc index`."""

import sys
from argparse import ArgumentParser, Namespace
from typing import get_args

from skillc.backends.index import Index
from skillc.cli.arguments import positive
from skillc.cli.inspecting import conclude_in, scope_to_view, some
from skillc.cli.terminal import printable
from skillc.config import IndexFormat
from skillc.engine.compile import index_entries
from skillc.text import count, estimate_tokens

EXAMPLES = [
    "skillc index                              as the configuration has it",
    "skillc index --format xml --budget 2000   <available_skills>, in 2,000 tokens",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=get_args(IndexFormat), help="by default `index.format`, or markdown")
    about = "the most that it may take; by default `index.budget`, or no limit"
    add("--budget", type=positive, metavar="TOKENS", help=about)


def run(args: Namespace) -> int:
    scope = scope_to_view(args)
    options, entries = scope.config.index, index_entries(scope)
    format, budget = args.format or options.format, args.budget or options.budget
    index = scope.index(format, budget)
    left_out = set(index.left_out)
    data = {
        "format": format,
        "budget": budget,
        "tokens": estimate_tokens(index.text),
        "skills": [entry._asdict() for entry in entries if entry.name not in left_out],
        **index._asdict(),
    }
    return conclude_in(args, scope, data, lambda: _show(index, budget))


def _show(index: Index, budget: int | None) -> None:
    print(printable(index.text) if sys.stdout.isatty() else index.text, end="", flush=True)
    cuts = [f"shortened {count(index.shortened, 'description')}"] if index.shortened else []
    if index.left_out:
        cuts.append(f"left out {count(len(index.left_out), 'skill')}: {some(index.left_out, 20)}")
    if budget and (tokens := estimate_tokens(index.text)) > budget:
        cuts.append(f"even so it takes {tokens:,}")
    if budget and cuts:
        print(f"for a budget of {count(budget, 'token')}, {'; '.join(cuts)}", file=sys.stderr)

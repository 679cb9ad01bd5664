"""`skillc disable`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.choosing import configure_switch, run_switch

EXAMPLES = [
    "skillc disable review 'api-*'      by name, and by glob",
    "skillc disable tag:sql -t codex    for one tool",
    "skillc disable hook:lint --local   only for you",
]


def configure(parser: ArgumentParser) -> None:
    configure_switch(parser)


def run(args: Namespace) -> int:
    return run_switch(args, on=False)

"""`skillc verify`."""

from argparse import Namespace

from skillc.cli.commands import FAILED, OK
from skillc.cli.executing import carry_out
from skillc.cli.executing import configure as configure
from skillc.cli.terminal import print_table

EXAMPLES = [
    "skillc verify fix-test --input test_file=tests/test_api.py",
    "skillc verify release --input version=1.4.0   the commands of each step",
]


def run(args: Namespace) -> int:
    outcome = carry_out(args, "verify")
    if outcome.checks and not args.json:
        print_table([("pass" if c.passed else "FAIL", c.skill, c.command) for c in outcome.checks])
    return OK if outcome.ok else FAILED

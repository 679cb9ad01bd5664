"""`skillc explain`."""

import re
from argparse import ArgumentParser, Namespace

from skillc.cli.commands import OK
from skillc.cli.terminal import paint, print_json_report, print_table, succeed
from skillc.diagnostics import UsageError, error, suggest
from skillc.explanations import explanations, summary

EXAMPLES = [
    "skillc explain trigger-test   the cause, and what to do",
    "skillc explain                list the codes",
]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="as in `error[CODE]`")


def run(args: Namespace) -> int:
    known = explanations()
    if args.code is None:
        summaries = {code: summary(text) for code, text in known.items()}
        if args.json:
            print_json_report(codes=summaries)
        else:
            print_table(list(summaries.items()), ("CODE", "MEANING"))
        return OK
    code = re.sub(r"^\w*\[|\]:?$", "", args.code.lower())
    if code not in known:
        advice = suggest(code, known, "`skillc explain` lists them")
        raise UsageError(error("usage", f"there is no diagnostic {code!a}", None, advice))
    text = f"{paint(code, 'bold')}\n\n{known[code]}"
    return succeed(args.json, text, code=code, explanation=known[code])

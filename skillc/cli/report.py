"""`skillc report`."""

import os
from argparse import ArgumentParser, Namespace

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.cli.inspecting import conclude_in, scope_to_view
from skillc.cli.terminal import printable
from skillc.engine.request import Request
from skillc.reporting.page import check_destination, render_page, save_page
from skillc.reporting.page_data import page_data
from skillc.text import count

EXAMPLES = [
    "skillc report                     writes skillc-report.html",
    "skillc report -o site/index.html  one file, which loads nothing from the network",
]


def configure(parser: ArgumentParser) -> None:
    about = "where to write it; only an earlier report is ever replaced"
    parser.add_argument("-o", "--output", default="skillc-report.html", metavar="FILE", help=about)


def run(args: Namespace) -> int:
    root = workspace_to_read(args.directory, Request()).root
    path = os.path.abspath(os.path.join(os.path.realpath(args.directory), args.output))
    check_destination(path, root, args.output)
    scope = scope_to_view(args)
    overview, texts = page_data(scope)
    page = render_page(overview, texts)
    check_destination(path, root, args.output)
    save_page(page, path, scope.private())
    skills, tests = len(overview["skills"]), len(overview["tests"])
    facts = f"{count(skills, 'skill')}, {count(tests, 'test')}, {len(page) / 1000:,.0f} kB"
    report = {"path": args.output, "skills": skills, "tests": tests, "bytes": len(page)}
    text = printable(f"wrote {args.output}: {facts}")
    return conclude_in(args, scope, report, lambda: print(text))

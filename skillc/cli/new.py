"""`skillc new`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.forms import MAIN_FILES
from skillc.authoring.start import new_skill, project_at
from skillc.cli.arguments import add_json
from skillc.cli.commands import OK
from skillc.cli.terminal import print_json_report, printable
from skillc.fs.lock import Lock

EXAMPLES = [
    "skillc new code-review",
    'skillc new migrate-db --form skl -d "Write a migration. Use when a table changes."',
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the skill's name")
    add("--form", choices=MAIN_FILES, default="md", help="the source form; by default, a SKILL.md")
    add("-d", "--description", default="", metavar="TEXT", help="what it does, and when to use it")
    add_json(parser)


def run(args: Namespace) -> int:
    root, here = project_at(args.directory)
    with Lock(root):
        name, path = new_skill(root, here, args.name, args.form, args.description)
    if args.json:
        print_json_report(name=name, path=path)
    else:
        print(printable(f"wrote {path}; edit it, then run `skillc build`"))
    return OK

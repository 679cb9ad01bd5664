"""`skillc new`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.forms import MAIN_FILES
from skillc.authoring.start import new_skill, project_at
from skillc.cli.terminal import printable, succeed
from skillc.fs.lock import Lock

EXAMPLES = [
    "skillc new review-diff",
    "skillc new agent:reviewer",
    'skillc new migrate-db --form skl -d "Write a migration. Use when a table changes."',
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the skill's name, or `agent:` and a subagent's")
    add("--form", choices=MAIN_FILES, default="md", help="the source form; by default, a SKILL.md")
    add("-d", "--description", default="", metavar="TEXT", help="what it does, and when to use it")


def run(args: Namespace) -> int:
    root, here = project_at(args.directory)
    with Lock(root):
        name, path = new_skill(root, here, args.name, args.form, args.description)
    text = printable(f"wrote {path}; edit it, then run `skillc build`")
    return succeed(args.json, text, name=name, path=path)

"""`skillc schema`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.schema import SUBJECTS, schema, schema_files
from skillc.cli.commands import OK
from skillc.cli.terminal import print_json, succeed
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.disk import Disk
from skillc.fs.lock import Lock
from skillc.fs.overlay import Overlay

EXAMPLES = [
    "skillc schema           the schema of skill.yaml",
    "skillc schema config    the schema of skillc.yaml",
    "skillc schema --write   renew the project's copies, after an upgrade",
]
_BY_FILE_NAME = {file: subject for subject, (file, _) in SUBJECTS.items()}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        nargs="?",
        default="skill",
        type=lambda word: _BY_FILE_NAME.get(word, word),
        choices=SUBJECTS,
        help="which schema; by default, `skill`",
    )
    parser.add_argument("--write", action="store_true", help="write all three into the project")


def run(args: Namespace) -> int:
    if not args.write:
        print_json(schema(args.subject))
        return OK
    overlay = Overlay(Disk(find_root(args.directory)))
    for path, data in schema_files().items():
        overlay.write(path, data)
    with Lock(overlay.root):
        Workspace(overlay.root).commit(overlay)
    text = "\n".join(f"wrote {path}" for path in overlay.written)
    return succeed(args.json, text, written=list(overlay.written))

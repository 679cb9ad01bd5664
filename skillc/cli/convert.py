"""`skillc convert`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.convert import Conversion, own_skills
from skillc.authoring.forms import MAIN_FILES
from skillc.cli.arguments import add_json
from skillc.cli.commands import OK
from skillc.cli.inspecting import compiled, scope_here
from skillc.cli.terminal import print_json_report, printable
from skillc.diagnostics import UsageError, error
from skillc.engine.compile import Compilation
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.lock import Lock
from skillc.ir import Outline
from skillc.reporting.inventory import Inventory
from skillc.text import count

EXAMPLES = [
    "skillc convert --to skl code-review      one skill, into the DSL",
    "skillc convert --to md --all --dry-run   check that every skill can be a SKILL.md",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="the skills to convert")
    add("--to", required=True, choices=MAIN_FILES, help="the form to write")
    add("--all", action="store_true", help="convert every skill of the project")
    add("--dry-run", action="store_true", help="write nothing, and list what would change")
    add_json(parser)


def run(args: Namespace) -> int:
    if bool(args.names) == args.all:
        raise UsageError(error("usage", "name the skills to convert, or pass `--all`"))
    with Lock(find_root(args.directory)):
        compilation = compiled(args)
        conversion = Conversion(compilation, _chosen(compilation, args), args.to)
        backups = (
            [] if args.dry_run else Workspace(compilation.files.root).commit(conversion.overlay)
        )
    moves = conversion.moves
    others = sorted(conversion.overlay.written.keys() - {move.new for move in moves})
    if args.json:
        converted = [{"name": move.name, "from": move.old, "to": move.new} for move in moves]
        print_json_report(
            applied=not args.dry_run, converted=converted, updated=others, backups=backups
        )
        return OK
    lines = [f"{move.old} -> {move.new}" for move in moves]
    lines += [f"updated {path}" for path in others]
    lines += [f"kept a copy in {path}" for path in backups]
    done = f"{count(len(moves), 'skill')} {'to convert' if args.dry_run else 'converted'}"
    lines.append(f"{done}; the output is the same" if moves else f"already in the {args.to} form")
    print(printable("\n".join(lines)))
    return OK


def _chosen(compilation: Compilation, args: Namespace) -> list[Outline]:
    if args.all:
        return own_skills(compilation)
    inventory = Inventory(scope_here(compilation, args))
    members = {member.id: member for member in map(inventory.find, args.names)}
    return [member.scope.declared[member.skill.name] for member in members.values()]

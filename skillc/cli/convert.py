"""`skillc convert`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.convert import Conversion, own_skills
from skillc.authoring.forms import MAIN_FILES
from skillc.cli.inspecting import compiled, scope_here
from skillc.cli.terminal import printable, succeed
from skillc.diagnostics import UsageError, error
from skillc.engine.compile import Compilation
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.lock import Lock
from skillc.ir import Outline
from skillc.reporting.inventory import Inventory
from skillc.text import count

EXAMPLES = [
    "skillc convert --to skl review-diff      one skill, into the DSL",
    "skillc convert --to md --all --dry-run   check that every skill can be a SKILL.md",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="the skills to convert")
    add("--to", required=True, choices=MAIN_FILES, help="the form to write")
    add("--all", action="store_true", help="convert every skill of the project")
    add("--dry-run", action="store_true", help="write nothing, and list what would change")


def run(args: Namespace) -> int:
    if bool(args.names) == args.all:
        raise UsageError(error("usage", "name the skills to convert, or pass `--all`"))
    with Lock(find_root(args.directory), may_write=not args.dry_run):
        compilation = compiled(args)
        conversion = Conversion(compilation, _chosen(compilation, args), args.to)
        workspace = Workspace(compilation.files.root)
        backups = [] if args.dry_run else workspace.commit(conversion.overlay)
    moves = conversion.moves
    others = sorted(conversion.overlay.written.keys() - {move["to"] for move in moves})
    facts = {"converted": moves, "updated": others, "backups": backups}
    lines = [f"{move['from']} -> {move['to']}" for move in moves]
    lines += [f"updated {path}" for path in others]
    lines += [f"kept a copy in {path}" for path in backups]
    done = f"{count(len(moves), 'skill')} {'to convert' if args.dry_run else 'converted'}"
    lines.append(f"{done}; the output is the same" if moves else f"already in the {args.to} form")
    return succeed(args.json, printable("\n".join(lines)), applied=not args.dry_run, **facts)


def _chosen(compilation: Compilation, args: Namespace) -> list[Outline]:
    if args.all:
        return own_skills(compilation)
    inventory = Inventory(scope_here(compilation, args))
    items = {item.id: item for item in map(inventory.find, args.names)}
    return [item.scope.declared[item.skill.name] for item in items.values()]

"""`skillc rename`."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.authoring.rename import Renaming
from skillc.cli.commands import OK
from skillc.cli.findings import print_in_full
from skillc.cli.inspecting import compiled, kept_copies, scope_here
from skillc.cli.terminal import print_json_report, printable
from skillc.diagnostics import as_json_in_order
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.lock import Lock
from skillc.reporting.inventory import Inventory

EXAMPLES = [
    "skillc rename old-name review-diff           the skill, and all that refers to it",
    "skillc rename api/deploy release --dry-run   list what would change, for a package's skill",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="OLD", help="the skill, as `skillc list` names it")
    add("new", metavar="NEW", help="its new name")
    add("--dry-run", action="store_true", help="write nothing, and list what would change")


def run(args: Namespace) -> int:
    root = find_root(args.directory)
    with Lock(root, may_write=not args.dry_run):
        item = Inventory(scope_here(compiled(args), args)).find(args.name)
        old = item.skill.name
        new = args.new.removeprefix(f"{item.scope.folder or '.'}/")
        renaming = Renaming(item.scope, old, new)
        overlay = renaming.overlay
        backups = [] if args.dry_run else Workspace(root).commit(overlay)
    moved = [{"from": path, "to": new_path} for path, new_path in sorted(overlay.renamed.items())]
    updated = sorted(map(overlay.new_path, [*overlay.written, *overlay.retargeted]))
    warnings = as_json_in_order(renaming.warnings)
    if args.json:
        facts = {"old": old, "new": new, "moved": moved, "updated": updated, "backups": backups}
        print_json_report(True, warnings, applied=not args.dry_run, **facts)
        return OK
    print_in_full(warnings, root, sys.stderr)
    lines = [f"{move['from']} -> {move['to']}" for move in moved]
    lines += [f"{'would update' if args.dry_run else 'updated'} {path}" for path in updated]
    if backups:
        lines.append(kept_copies(backups))
    if args.dry_run:
        lines.append(f"`{old}` can be renamed to `{new}`")
    else:
        lines.append(f"`{old}` is now `{new}`; the next `skillc build` removes its old outputs")
    print(printable("\n".join(lines)))
    return OK

"""`skillc eject`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from skillc import paths
from skillc.cli.inspecting import some
from skillc.cli.terminal import printable, succeed
from skillc.ejecting.leaving import commit_with_copies
from skillc.ejecting.run import Ejection
from skillc.engine.root import find_root
from skillc.fs.lock import Lock
from skillc.text import count

EXAMPLES = [
    "skillc eject --dry-run   list what would change, and what would stay",
    "skillc eject             leave only the tools' own files",
]
_MOST_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    about = "write nothing, and list what would change"
    parser.add_argument("--dry-run", action="store_true", help=about)


def run(args: Namespace) -> int:
    root = find_root(args.directory)
    with Lock(root, may_write=not args.dry_run):
        ejection = Ejection(root)
        facts = _facts(ejection)
        copies = None if args.dry_run else commit_with_copies(ejection.files, ejection.changes)
    text = printable("\n".join(_lines(facts, copies)))
    return succeed(args.json, text, applied=not args.dry_run, **facts, copies=copies)


def _facts(ejection: Ejection) -> dict[str, Any]:
    written = [one.path for one in ejection.changes if one.action != "remove"]
    removed = [paths.readable(one.path) for one in ejection.changes if one.action == "remove"]
    kept, mentions = sorted(ejection.kept.items()), ejection.mentions()
    ignored = ejection.files.ignored(ejection.staying_outputs())
    return {
        "targets": ejection.tools,
        "written": sorted(written),
        "removed": sorted(removed),
        "renamed": [{"from": old, "to": new} for old, new in ejection.renamed.items()],
        "from_libraries": ejection.from_libraries,
        "edited": sorted(ejection.build.edited),
        "kept": [
            {"path": paths.readable(path), "reason": paths.readable(why)} for path, why in kept
        ],
        "dropped": [{"item": key, "reason": why} for key, why in ejection.dropped.items()],
        "ignored": sorted(ignored),
        "mentions": [{"path": paths.readable(path), "line": line} for path, line in mentions],
    }


def _lines(facts: dict[str, Any], copies: str | None) -> list[str]:
    """Without `copies` it is a dry run, which lists every file."""
    most = _MOST_LISTED if copies else None
    lines = []
    if not copies:
        lines += [f"would write {path}" for path in facts["written"]]
        lines += [f"would remove {path}" for path in facts["removed"]]
    groups = {
        "Renamed": [f"{one['from']} -> {one['to']}" for one in facts["renamed"]],
        "Copied from libraries, because outputs link to them": facts["from_libraries"],
        "Left as they were edited by hand": facts["edited"],
        "Kept": [f"{one['path']}: {one['reason']}" for one in facts["kept"]],
        "Gone with skillc.yaml, of which a copy is kept": [
            f"`{one['item']}` {one['reason']}" for one in facts["dropped"]
        ],
        "These still mention skillc": [f"{one['path']}:{one['line']}" for one in facts["mentions"]],
    }
    for title, entries in groups.items():
        if entries:
            lines += [f"{title}:", *(f"  {entry}" for entry in entries[:most])]
        if most and len(entries) > most:
            lines.append(f"  and {len(entries) - most:,} more")
    if ignored := facts["ignored"]:
        lines.append(f"git ignores {count(len(ignored), 'output')}: {some(ignored, 3)}")
        lines.append("  nothing will build them in another clone; to share them, commit them")
    written = count(len(facts["written"]), "file")
    removed = f"{len(facts['removed']):,}"
    proof = f"no change for {some(facts['targets'], 16)}"
    if not copies:
        return [*lines, f"{written} to write and {removed} to remove; {proof}"]
    return [
        *lines,
        f"wrote {written} and removed {removed}; {proof}",
        f"the old files are in {copies}",
    ]

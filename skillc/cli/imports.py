"""`skillc import`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from skillc.authoring.start import project_at
from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import location, print_in_full
from skillc.cli.inspecting import kept_copies
from skillc.cli.terminal import print_json, printable
from skillc.diagnostics import as_json_in_order, has_errors
from skillc.engine.root import is_project
from skillc.fs.lock import Lock
from skillc.importing.run import Import
from skillc.text import count
from skillc.view.equipment.model import NOUNS

EXAMPLES = [
    "skillc import --dry-run                        list what would become a source",
    "skillc import                                  everything that the tools' folders hold",
    "skillc import ../other/.cursor/rules           copy another repository's rules",
    "skillc import .claude/skills/deploy/SKILL.md   bring a hand edit back to its source",
]
Report = dict[str, Any]
_FEWEST_GROUPED, _MOST_NAMED = 2, 3  # of the warnings that repeat another


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders; by default, all that is found")
    add("--dry-run", action="store_true", help="write nothing, and list what would be imported")


def run(args: Namespace) -> int:
    root, here = project_at(args.directory)
    given = [_from_root(os.path.join(args.directory, path), root) for path in args.paths]
    report = imported(root, given or None, here, args.dry_run)
    if args.json:
        print_json(report)
    else:
        print_report(report, root)
        has_found = report["imported"] or report["equipment"] or report["diagnostics"]
        if not (given or has_found or is_project(root)):
            print(printable(f"{root} is no project; run this at the top of the repository"))
    return OK if report["ok"] else FAILED


def _from_root(path: str, root: str) -> str:
    """Links inside the project are kept as typed, since a link may be what is imported."""
    typed = os.path.abspath(path)
    steps = map(str, [*reversed(Path(typed).parents), typed])
    top = next((step for step in steps if os.path.realpath(step) == root), None)
    if top:
        return typed.removeprefix(top).lstrip(os.sep).replace(os.sep, "/")
    return os.path.realpath(typed).removeprefix(root + os.sep).replace(os.sep, "/")


def imported(root: str, given: list[str] | None, here: str, dry_run: bool) -> Report:
    with Lock(root, may_write=not dry_run):
        work = Import(root, given, here)
        backups = [] if dry_run else work.commit()
    return {
        "version": 1,
        "ok": not has_errors(work.diagnostics),
        "applied": not dry_run,
        **work.report(),
        "backups": backups,
        "diagnostics": as_json_in_order(work.diagnostics),
    }


def print_report(report: Report, root: str) -> None:
    print_in_full(_grouped(report["diagnostics"]), root, sys.stderr)
    lines = []
    for one in report["imported"]:
        remark = one["activation"] if one["new"] else "already there"
        lines.append(f"{', '.join(one['from'])} -> {one['source']} ({remark})")
    for one in report["equipment"]:
        what = f"{NOUNS[one['kind']]} {one['name']}"
        lines.append(f"{', '.join(one['from'])} -> {one['source']} ({what})")
    for edit in report["edits"]:
        done = f"{edit['path']} -> {edit['source']} (a hand edit)"
        lines.append(done if edit["carried"] else edit["diff"].rstrip("\n"))
    would = "" if report["applied"] else "would have "
    lines += [f"{would}removed the link {path}" for path in report["removed"]]
    if report["targets_added"]:
        lines.append(f"{would}added to `targets`: {', '.join(report['targets_added'])}")
    if report["backups"]:
        lines.append(kept_copies(report["backups"]))
    print(printable("\n".join([*lines, _summary(report)])))


def _grouped(findings: list[Report]) -> list[Report]:
    """Warnings with one cause are shown as the first of them, which names the others' files."""
    groups: dict[object, list[Report]] = {}
    for number, one in enumerate(findings):
        cause = one["help"] or one["message"].removeprefix(one["path"] or "")
        key = (one["code"], cause) if one["severity"] == "warning" else number
        groups.setdefault(key, []).append(one)
    shown = []
    for first, *others in groups.values():
        if len(others) < _FEWEST_GROUPED:
            shown += [first, *others]
            continue
        named = ", ".join(list(dict.fromkeys(map(location, others)))[:_MOST_NAMED])
        rest = "; `--json` lists them all" if len(others) > _MOST_NAMED else ""
        note = f"and {len(others):,} more like it: {named}{rest}"
        shown.append(first | {"notes": [*first["notes"], note]})
    return shown


def _summary(report: Report) -> str:
    skills = sum(1 + len(one["nested"]) for one in report["imported"] if one["new"])
    edits = sum(edit["carried"] for edit in report["edits"])
    others = Counter(NOUNS[one["kind"]] for one in report["equipment"])
    numbers = {"skill": skills, **others, "edit": edits}
    done = [count(number, noun) for noun, number in numbers.items() if number]
    verb = "imported" if report["applied"] else "to import"
    if len(done) > 2:
        done = [", ".join(done[:-1]), done[-1]]
    parts = [f"{' and '.join(done)} {verb}" if done else "nothing new to import"]
    if report["applied"] and report["owned"]:
        parts.append(f"`skillc build` will replace or remove {count(len(report['owned']), 'file')}")
    elif report["applied"] and done:
        parts.append("run `skillc build`")
    if report["applied"] and others[NOUNS["mcp"]]:
        parts.append("until then, no tool has those servers")
    return "; ".join(parts)

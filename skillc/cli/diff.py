"""`skillc diff`."""

import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import asdict

from skillc import paths
from skillc.cli.arguments import add_targets
from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_in_full
from skillc.cli.inspecting import print_facts
from skillc.cli.terminal import print_json_report, printable
from skillc.diagnostics import as_json
from skillc.reporting.diff_comment import as_comment
from skillc.reporting.equipment_view import EquipmentFacts
from skillc.reporting.sides import Difference, difference_since
from skillc.text import one_line
from skillc.view.comparing import Change, Comparison
from skillc.view.equipment import wording as equipment_wording
from skillc.view.equipment.model import EquipmentChange
from skillc.view.model import Item
from skillc.view.whole_comparisons import programs_in
from skillc.view.wording import in_order, summary

EXAMPLES = [
    "skillc diff                          since the last commit",
    "skillc diff main -t claude,codex     what this branch does to two tools",
    "skillc diff main --format markdown   as a comment for a pull request",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ref", nargs="?", default="HEAD", metavar="REF", help="a commit; by default, HEAD")
    add_targets(parser, "only these tools")
    add("--format", choices=("text", "markdown"), default="text", help="how to print it")
    add("--exit-code", action="store_true", help="exit with 1 if any tool sees a change")


def run(args: Namespace) -> int:
    difference = difference_since(args.ref, args.directory, args.targets)
    fails = args.exit_code and difference.has_changes
    warnings = [as_json(one) for one in difference.warnings]
    if args.json:
        facts = {"ref": difference.ref, "commit": difference.commit}
        tools = [_tool_data(comparison) for comparison in difference.comparisons]
        print_json_report(not fails, warnings, **facts, changed=difference.has_changes, tools=tools)
    else:
        print_in_full(warnings, args.directory, sys.stderr)
        if args.format == "markdown":
            print(as_comment(difference))
        else:
            _print_lines(difference)
    return FAILED if fails else OK


def _print_lines(difference: Difference) -> None:
    lines: dict[str, list[str]] = {}
    for comparison in difference.comparisons:
        title = printable(comparison.after.tool.title)
        lines.setdefault(title, []).append("; ".join(summary(comparison)) or "no change")
    print_facts(lines)
    for change, comparisons in programs_in(difference.comparisons):
        titles = ", ".join(one.after.tool.title for one in comparisons)
        heading = equipment_wording.in_words(change, "`{}`".format)
        print("\n" + printable(one_line(f"{heading}, for {titles}")))
        for line in equipment_wording.details(change):
            print(f"    {printable(line)}")


def _tool_data(comparison: Comparison) -> dict[str, object]:
    return {
        "name": comparison.after.tool.name,
        "title": comparison.after.tool.title,
        "tokens": {"before": comparison.before.tokens(), "after": comparison.after.tokens()},
        "changes": [_change_data(change) for change in in_order(comparison.changes)],
        "lost_keys": comparison.lost_keys,
        "equipment": [_equipment_data(change) for change in comparison.equipment],
    }


def _equipment_data(change: EquipmentChange) -> dict[str, object]:
    before = asdict(EquipmentFacts.of(change.before)) if change.before else None
    item = asdict(EquipmentFacts.of(change.item))
    return {"effect": change.effect, **item, "aspects": change.aspects, "before": before}


def _change_data(change: Change) -> dict[str, object]:
    before = _item_data(change.before) if change.before else None
    item = _item_data(change.item)
    data = {"effect": change.effect, **item, "aspects": change.aspects, "before": before}
    if change.editions:
        data["editions"] = change.editions
    return data


def _item_data(item: Item) -> dict[str, object]:
    return {
        "kind": item.kind,
        "name": paths.readable(item.name),
        "folder": paths.readable(item.folder),
        "path": paths.readable(item.path),
        "activation": item.activation,
        "globs": item.globs,
        "description": item.description,
        "keys": item.keys,
        "tokens": item.tokens,
    }

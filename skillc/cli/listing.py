"""`skillc list`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.inspecting import conclude_in, scope_to_view
from skillc.cli.terminal import paint, print_table
from skillc.reporting.details import Summary, summary
from skillc.reporting.inventory import Inventory
from skillc.text import count, one_line

EXAMPLES = [
    "skillc list               the skills in the build",
    "skillc list --all         also those that are disabled or not enabled",
    "skillc list --conflicts   each conflict, and which skill prevails",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="also list the skills that are not in the build")
    add("--conflicts", action="store_true", help="list the conflicts, and how each is settled")


def run(args: Namespace) -> int:
    inventory = Inventory(scope := scope_to_view(args))
    if args.conflicts:
        conflicts = [
            {"skills": one.skills, "outcome": one.outcome, "explanation": inventory.explain(one)}
            for one in inventory.conflicts
        ]
        return conclude_in(args, scope, {"conflicts": conflicts}, lambda: _conflicts(inventory))
    members = inventory.members.values()
    skills = [summary(member) for member in members if args.all or member.is_selected]
    unlisted = len(members) - len(skills)
    data = {"skills": skills, "unlisted": unlisted}
    return conclude_in(args, scope, data, lambda: _skills(skills, unlisted))


def _conflicts(inventory: Inventory) -> None:
    if rows := [[*one.skills, inventory.explain(one)] for one in inventory.conflicts]:
        print_table(rows, ["SKILL", "CONFLICTS WITH", "OUTCOME"])
    else:
        print("no conflicts")


def _skills(skills: list[Summary], unlisted: int) -> None:
    columns: dict[str, list[str]] = {
        "NAME": [skill.id for skill in skills],
        "STATUS": [skill.status for skill in skills],
        "KIND": [skill.kind for skill in skills],
        "VERSION": [skill.version for skill in skills],
        "ACTIVATION": [skill.activation for skill in skills],
        "TOKENS": ["" if skill.tokens is None else f"{skill.tokens:>6,}" for skill in skills],
        "DESCRIPTION": [one_line(skill.description) for skill in skills],
    }
    for heading, usual in (("STATUS", "built"), ("KIND", "skill"), ("VERSION", "")):
        if set(columns[heading]) == {usual}:
            del columns[heading]
    if skills:
        print_table(list(zip(*columns.values(), strict=True)), list(columns))
    rest = f"; `--all` shows {unlisted:,} more, not in the build" if unlisted else ""
    print(paint(count(len(skills), "skill") + rest, "dim"))

"""`skillc list`."""

from argparse import ArgumentParser, Namespace

from skillc.cli.equipment import print_equipment_table
from skillc.cli.inspecting import conclude_in, scope_to_view, some
from skillc.cli.terminal import paint, print_table, printable
from skillc.engine.project import Project
from skillc.filenames import PERSONAL_FILE
from skillc.reporting.details import Summary, summary
from skillc.reporting.equipment import equipment_summary
from skillc.reporting.instructions import InstructionFile, instruction_files
from skillc.reporting.inventory import Inventory
from skillc.reporting.shared_writes import SharedWrites, shared_writes
from skillc.text import count, one_line

EXAMPLES = [
    "skillc list               the skills in the build",
    "skillc list --all         also those that are disabled or not enabled",
    "skillc list --conflicts   which skill prevails, and which may write the same files",
]
# A column is left out if it has this in every row.
_USUAL = {"STATUS": "built", "KIND": "skill", "VERSION": "", "TOOLS": "all"}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="also list the skills that are not in the build")
    add("--conflicts", action="store_true", help="list the conflicts, and how each is settled")


def run(args: Namespace) -> int:
    scope = scope_to_view(args, personal=True)
    inventory = Inventory(scope)
    if args.conflicts:
        conflicts = [
            {"skills": one.skills, "outcome": one.outcome, "explanation": inventory.explain(one)}
            for one in inventory.conflicts
        ]
        writers = shared_writes(scope)
        found = {
            "conflicts": conflicts,
            "overlaps": writers.overlaps,
            "write_anywhere": writers.anywhere,
        }
        return conclude_in(args, scope, found, lambda: _print_conflicts(inventory, writers))
    items = inventory.skills.values()
    skills = [summary(item) for item in items if args.all or item.is_selected]
    others = inventory.equipment.values()
    equipment = [equipment_summary(one) for one in others if args.all or one.is_selected]
    unlisted = len(inventory.items) - len(skills) - len(equipment)
    texts = instruction_files(scope)
    data = {
        "skills": skills,
        "unlisted": unlisted,
        "instructions": texts,
        "equipment": equipment,
        "profile": scope.project.profile or None,
    }
    targets = [tool.name for tool in scope.sites.tools]

    def show() -> None:
        _print_skills(skills, unlisted, targets)
        _print_choices(scope.project)
        print_equipment_table(equipment)
        _print_instructions(texts)

    return conclude_in(args, scope, data, show)


def _print_choices(project: Project) -> None:
    if project.profile:
        print(paint(printable(f"the profile `{project.profile}` is in use"), "dim"))
    if project.personal and project.personal.origin.marks:
        said = f"with {PERSONAL_FILE}, which applies to ignored outputs and to `--user`"
        print(paint(said, "dim"))


def _print_instructions(texts: list[InstructionFile]) -> None:
    if rows := [[one.path, f"{one.tokens:>6,}", ",".join(one.tools)] for one in texts]:
        print()
        print_table(rows, ["INSTRUCTIONS", "TOKENS", "READ AS THEY ARE BY"])


def _print_conflicts(inventory: Inventory, writers: SharedWrites) -> None:
    rows = [[*one.skills, inventory.explain(one)] for one in inventory.conflicts]
    for one in writers.overlaps:
        example = one.example or "the same files: their globs are too intricate to tell"
        rows.append([*one.skills, f"both may write {example}"])
    if rows:
        print_table(rows, ["SKILL", "CONFLICTS WITH", "OUTCOME"])
    else:
        print("no conflicts")
    if writers.anywhere:
        print(paint(f"without `writes`, these may write any file: {some(writers.anywhere)}", "dim"))


def _tools(skill: Summary, targets: list[str]) -> str:
    if skill.status != "built" or set(skill.tools) >= set(targets):
        return "all"
    return ",".join(skill.tools) or "none"


def _print_skills(skills: list[Summary], unlisted: int, targets: list[str]) -> None:
    columns: dict[str, list[str]] = {
        "NAME": [skill.id for skill in skills],
        "STATUS": [skill.status for skill in skills],
        "KIND": [skill.kind for skill in skills],
        "VERSION": [skill.version for skill in skills],
        "ACTIVATION": [skill.activation for skill in skills],
        "TOKENS": ["" if skill.tokens is None else f"{skill.tokens:>6,}" for skill in skills],
        "TOOLS": [_tools(skill, targets) for skill in skills],
        "DESCRIPTION": [one_line(skill.description) for skill in skills],
    }
    for heading, usual in _USUAL.items():
        if set(columns[heading]) == {usual}:
            del columns[heading]
    if skills:
        print_table(list(zip(*columns.values(), strict=True)), list(columns))
    rest = f"; `--all` shows {unlisted:,} more, not in the build" if unlisted else ""
    print(paint(count(len(skills), "skill") + rest, "dim"))

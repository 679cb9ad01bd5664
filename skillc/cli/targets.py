"""`skillc targets`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import asdict

from skillc.backends.registry import unknown_target
from skillc.cli.arguments import add_json
from skillc.cli.terminal import paint, print_table, printable
from skillc.cli.viewing import conclude, print_facts, scope_to_view, some
from skillc.diagnostics import Diagnostic, SkillcError, UsageError
from skillc.reporting.abilities import (
    ACTIVATIONS,
    Abilities,
    Way,
    abilities,
    home_in_words,
    limits_in_words,
)
from skillc.reporting.tool_view import ToolView, view
from skillc.reporting.toolbox import Toolbox, toolbox
from skillc.text import count

EXAMPLES = [
    "skillc targets          every tool: its folders, abilities, limits and evidence",
    "skillc targets claude   what Claude Code will see of this project, lose, or see twice",
    "skillc targets cline    also for a tool that is not configured",
]
_LEGEND = """\
rule, block, command, skill: the native form. nearest: a skill whose description says when.
observed: seen in the real tool. documented: from its manual. reported: from others.
`skillc targets NAME` shows all of a tool's folders, and what it will see of this project."""
_EFFECTS = {"lost": "loses", "twice": "sees twice", "changed": "differently"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="one tool")
    add_json(parser)


def run(args: Namespace) -> int:
    box = toolbox(args.directory)
    if args.name is not None:
        return _run_for_one(args, box)
    tools = [abilities(tool, box.registry) for tool in box.registry.all()]
    data = {"targets": [asdict(t) | {"configured": t.name in box.configured} for t in tools]}
    return conclude(args, box.root, box.problems, data, lambda: _list(tools, box.configured))


def _run_for_one(args: Namespace, box: Toolbox) -> int:
    if not (tool := box.registry.find(args.name)):
        if box.problems:  # it may be the very tool that they are about
            raise SkillcError(*box.problems)
        raise UsageError(unknown_target(args.name, box.registry.names(), None))
    able, seen = abilities(tool, box.registry), None
    problems: list[Diagnostic] = box.problems
    if box.root and not problems:
        try:
            scope = scope_to_view(args, [tool.name])
            seen, problems = view(scope, tool), scope.compilation.diagnostics
        except SkillcError as problem:
            problems = list(problem.diagnostics)
    data: dict[str, Any] = {"target": able, "project": seen}
    return conclude(args, box.root, problems, data, lambda: _show(able, seen))


def _list(tools: list[Abilities], configured: set[str]) -> None:
    rows = [
        [
            f"{tool.name} *" if tool.name in configured else tool.name,
            tool.title,
            tool.evidence,
            next(iter(tool.project["auto"].places)),
            *(tool.project[activation].kind for activation in ("always", "files", "manual")),
            "; ".join(limits_in_words(tool)),
        ]
        for tool in tools
    ]
    print_table(
        rows, ["NAME", "TOOL", "EVIDENCE", "SKILLS", "ALWAYS", "BY GLOB", "MANUAL", "LIMITS"]
    )
    marked = "; * is configured here" if configured else ""
    print(paint(f"\n{count(len(tools), 'tool')}{marked}.\n{_LEGEND}", "dim"))


def _places(way: Way | None) -> list[str]:
    if way and not way.native:
        return [f"no native form: a skill in {next(iter(way.places))}, whose description says when"]
    return [", ".join(f"{path} ({kind})" for path, kind in way.places.items())] if way else []


def _show(tool: Abilities, seen: ToolView | None) -> None:
    print(paint(printable(tool.title), "bold"))
    for_user = dict.fromkeys(path for way in tool.user.values() for path in way.places)
    print_facts(
        {
            "names": [", ".join([tool.name, *tool.aliases])],
            "evidence": [
                ": ".join(filter(None, [tool.evidence, tool.source])),
                f"described by skillc-targets/tools/{tool.name}.yaml" if tool.custom else "",
            ],
            **{label: _places(tool.project.get(key)) for key, label in ACTIVATIONS.items()},
            "index": [", ".join(tool.index)],
            "setting": [
                f"`{tool.setting['key']}` in {tool.setting['file']}" if tool.setting else ""
            ],
            "for the user": [
                ", ".join(for_user) or "no known folder",
                f"$home is {home_in_words(tool)}" if tool.home else "",
            ],
            "in a package": [f"finds the root's: {', '.join(tool.inherits) or 'nothing'}"],
            "limits": limits_in_words(tool) or ["none known"],
            "notes": list(tool.notes.values()),
        }
    )
    if seen:
        _show_sight(seen)


def _show_sight(seen: ToolView) -> None:
    where = f"In {printable(seen.package) or 'this project'}"
    if not seen.configured:
        where += f", after `skillc build -t {seen.tool}`: it is not in `targets`"
    print("\n" + paint(where, "bold"))
    caveats = {
        label: [
            (f"{some(one.skills)}: " if one.skills else "") + one.message
            for one in seen.caveats
            if one.effect == effect
        ]
        or ([] if effect == "changed" else ["nothing"])
        for effect, label in _EFFECTS.items()
    }
    sees = [
        f"{ACTIVATIONS[one.activation]}: {count(len(one.skills), 'skill')} in {one.path}"
        f" ({some(one.skills, 5)})"
        for one in seen.sees
    ]
    parts = ", ".join(f"{part} {tokens:,}" for part, tokens in seen.tokens.items() if tokens)
    total = f"about {sum(seen.tokens.values()):,} with every request"
    print_facts(
        {
            "sees": [*sees, *(f"the index in {path}" for path in seen.index)] or ["nothing"],
            **caveats,
            "setting": seen.settings,
            "budgets": [
                f"{one.what}: {one.used:,}"
                + (f" of {one.limit:,} {one.unit}" if one.limit else f" {one.unit}, no known limit")
                for one in seen.budgets
            ],
            "tokens": [f"{total} ({parts})" if parts else "none with every request"],
        }
    )

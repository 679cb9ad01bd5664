"""`skillc targets`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from skillc.authoring.start import folder_around, project_at
from skillc.backends.registry import Registry, unknown_target
from skillc.backends.tools import Tool
from skillc.cli.inspecting import conclude, print_facts, scope_to_view, some
from skillc.cli.terminal import paint, print_table, printable
from skillc.diagnostics import Diagnostic, SkillcError, UsageError
from skillc.engine.project import Project
from skillc.engine.root import is_project
from skillc.fs.disk import Disk
from skillc.reporting import abilities
from skillc.reporting.abilities import Way, home_in_words, limits_in_words, ways
from skillc.reporting.tool_view import ToolView, view
from skillc.text import count
from skillc.view.wording import ACTIVATIONS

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


def run(args: Namespace) -> int:
    """Outside a project, or if its configuration is broken, there are only the built-in tools."""
    root, here = project_at(args.directory)
    registry, configured, problems = Registry({}), set[str](), list[Diagnostic]()
    try:
        if is_project(root):
            registry, configured = _tools_of(Project(Disk(root)), here)
    except SkillcError as problem:
        problems = list(problem.diagnostics)
    if args.name is not None:
        return _run_for_one(args, root, registry, problems)
    tools = [
        abilities.as_data(tool, registry) | {"configured": tool.name in configured}
        for tool in registry.all()
    ]
    return conclude(args, root, problems, {"targets": tools}, lambda: _list(registry, configured))


def _tools_of(project: Project, here: str) -> tuple[Registry, set[str]]:
    """All that the project knows, and the targets of the package around `here`."""
    for tool in project.registry.all():
        for form in tool.project.places().values():
            project.registry.form(form)  # raises if its descriptor is broken
    scopes = {scope.folder: scope for scope in project.scopes}
    return project.registry, {tool.name for tool in scopes[folder_around(here, [*scopes])].tools}


def _run_for_one(args: Namespace, root: str, registry: Registry, problems: list[Diagnostic]) -> int:
    if not (tool := registry.find(args.name)):
        if problems:  # they may be about this very tool
            raise SkillcError(*problems)
        raise UsageError(unknown_target(args.name, registry.names(), None))
    target, seen = abilities.as_data(tool, registry), None
    if is_project(root) and not problems:
        try:
            scope = scope_to_view(args, [tool.name])
            seen, problems = view(scope, tool), scope.compilation.diagnostics
        except SkillcError as problem:
            problems = list(problem.diagnostics)
    data = {"target": target, "project": seen}
    return conclude(args, root, problems, data, lambda: _show(tool, registry, seen))


def _list(registry: Registry, configured: set[str]) -> None:
    rows = []
    for tool in registry.all():
        name = f"{tool.name} *" if tool.name in configured else tool.name
        found, limits = ways(tool.project, registry), "; ".join(limits_in_words(tool))
        kinds = [found[activation].kind for activation in ("always", "files", "manual")]
        rows.append([name, tool.title, tool.evidence, tool.project.skills[0], *kinds, limits])
    heading = ["NAME", "TOOL", "EVIDENCE", "SKILLS", "ALWAYS", "BY GLOB", "MANUAL", "LIMITS"]
    print_table(rows, heading)
    marked = "; * is configured here" if configured else ""
    print(paint(f"\n{count(len(rows), 'tool')}{marked}.\n{_LEGEND}", "dim"))


def _places(way: Way | None) -> list[str]:
    if way and not way.native:
        return [f"no native form: a skill in {next(iter(way.places))}, whose description says when"]
    return [", ".join(f"{path} ({kind})" for path, kind in way.places.items())] if way else []


def _show(tool: Tool, registry: Registry, seen: ToolView | None) -> None:
    print(paint(printable(tool.title), "bold"))
    in_project, setting = ways(tool.project, registry), tool.project.setting
    for_user = [path for way in ways(tool.user, registry).values() for path in way.places]
    evidence = [": ".join(filter(None, [tool.evidence, tool.source]))]
    if abilities.is_custom(tool, registry):
        evidence.append(f"described by skillc-targets/tools/{tool.name}.yaml")
    facts = {
        "names": [", ".join([tool.name, *tool.aliases])],
        "evidence": evidence,
        **{label: _places(in_project.get(key)) for key, label in ACTIVATIONS.items()},
        "index": [", ".join(tool.project.index)],
        "setting": [f"`{setting.key}` in {setting.file}"] if setting else [],
        "for the user": [
            ", ".join(dict.fromkeys(for_user)) or "no known folder",
            f"$home is {home_in_words(tool)}" if tool.home else "",
        ],
        "in a package": [f"finds the root's: {', '.join(tool.inherits) or 'nothing'}"],
        "limits": limits_in_words(tool) or ["none known"],
        "notes": list(tool.notes.values()),
    }
    print_facts(facts)
    if seen:
        _show_view(seen)


def _show_view(seen: ToolView) -> None:
    where = f"In {printable(seen.package) or 'this project'}"
    if not seen.configured:
        where += f", after `skillc build -t {seen.tool}`: it is not in `targets`"
    print("\n" + paint(where, "bold"))
    sees = []
    for one in seen.sees:
        skills = f"{count(len(one.skills), 'skill')} in {one.path} ({some(one.skills, 5)})"
        sees.append(f"{ACTIVATIONS[one.activation]}: {skills}")
    facts = {"sees": [*sees, *(f"the index in {path}" for path in seen.index)] or ["nothing"]}
    for effect, label in _EFFECTS.items():
        caveats = [caveat for caveat in seen.caveats if caveat.effect == effect]
        facts[label] = [": ".join(filter(None, [some(c.skills), c.message])) for c in caveats]
        if not caveats and effect != "changed":
            facts[label] = ["nothing"]
    facts |= {"setting": seen.settings, "budgets": []}
    for what, used, limit, unit in map(astuple, seen.budgets):
        room = f"of {limit:,} {unit}" if limit else f"{unit}, no known limit"
        facts["budgets"].append(f"{what}: {used:,} {room}")
    parts = ", ".join(f"{part} {tokens:,}" for part, tokens in seen.tokens.items() if tokens)
    total = f"about {sum(seen.tokens.values()):,} with every request"
    facts["tokens"] = [f"{total} ({parts})" if parts else "none with every request"]
    print_facts(facts)

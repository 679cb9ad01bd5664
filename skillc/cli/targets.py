"""`skillc targets`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from skillc import paths
from skillc.authoring.start import project_at
from skillc.backends.registry import Registry, unknown_target
from skillc.backends.tools import Tool
from skillc.cli.arguments import started_in
from skillc.cli.inspecting import conclude, print_facts, scope_to_view, some
from skillc.cli.terminal import paint, print_table, printable
from skillc.diagnostics import Diagnostic, SkillcError, UsageError
from skillc.engine.project import Project
from skillc.engine.root import is_project, repository_top
from skillc.fs.disk import Disk
from skillc.reporting import abilities
from skillc.reporting.abilities import Way, home_in_words, limits_in_words, ways
from skillc.reporting.equipment_view import EquipmentFacts
from skillc.reporting.losses import project_views
from skillc.reporting.tool_view import Budget, ItemFacts, ToolView, views_as_they_lie
from skillc.text import count
from skillc.view.equipment.model import NOUNS
from skillc.view.wording import ACTIVATIONS

EXAMPLES = [
    "skillc targets          what the tools in use get here",
    "skillc targets --all    every tool's abilities",
    "skillc targets claude   what Claude Code sees here, lacks, loses or sees twice",
    "skillc targets cline    also for a tool that is not configured",
]
_LEGEND = """\
rule, block, command, skill: the native form. nearest: a skill whose description says when.
observed: seen in the real tool. documented: from its manual. reported: from others.
`skillc targets NAME` shows all of a tool's folders, and what it sees here."""
_ROWS_LEGEND = "TOKENS go with every request. LACKS is what another of these tools has."
_KINDS = {"skill": "SKILLS", "command": "COMMANDS", "rule": "RULES", "instructions": "INSTRUCTIONS"}
_AS_IT_LIES = "this repository"
_EFFECTS = {"lost": "loses", "twice": "sees twice", "changed": "differently"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="one tool")
    parser.add_argument("--all", action="store_true", help="list every tool that skillc knows")


def run(args: Namespace) -> int:
    """Outside a project, or if its configuration is broken, there are only the built-in tools."""
    root, here = project_at(args.directory)
    registry = Registry({})
    configured: set[str] = set()
    problems: list[Diagnostic] = []
    try:
        if is_project(root):
            registry, configured = _tools_of(Project(Disk(root)), here)
    except SkillcError as problem:
        problems = list(problem.diagnostics)
    tool = None if args.name is None else registry.find(args.name)
    if args.name is not None and not tool:
        if problems:  # they may be about this very tool
            raise SkillcError(*problems)
        raise UsageError(unknown_target(args.name, registry.names(), None))
    views: list[ToolView] = []
    if not problems:
        views, problems = _views(args, root, tool)
    where = "this project" if is_project(root) else _AS_IT_LIES
    if tool:
        view = next((one for one in views if one.tool == tool.name), None)
        data = {"target": abilities.as_data(tool, registry), "project": view}
        return conclude(args, root, problems, data, lambda: _show(tool, registry, view, where))
    tools = [
        abilities.as_data(tool, registry) | {"configured": tool.name in configured}
        for tool in registry.all()
    ]
    report = {"targets": tools, "repository": views}
    if views and not args.all:
        return conclude(args, root, problems, report, lambda: _summarise(views, where, len(tools)))
    return conclude(args, root, problems, report, lambda: _list(registry, configured))


def _tools_of(project: Project, here: str) -> tuple[Registry, set[str]]:
    """All that the project knows, and the targets of the package around `here`."""
    for tool in project.registry.all():
        for form in tool.project.places().values():
            project.registry.form(form)  # raises if its descriptor is broken
    scopes = {scope.folder: scope for scope in project.scopes}
    return project.registry, {tool.name for tool in scopes[paths.nearest(here, [*scopes])].tools}


def _views(
    args: Namespace, root: str, tool: Tool | None
) -> tuple[list[ToolView], list[Diagnostic]]:
    """Of the tools that are in use, and of this one. With them, the project's diagnostics."""
    named = [tool.name] if tool else []
    try:
        if is_project(root):
            scope = scope_to_view(args, named)
            return project_views([scope]), scope.compilation.diagnostics
        top = repository_top(root)
        return views_as_they_lie(top, paths.normal("", started_in(args, top)), named), []
    except SkillcError as problem:
        return [], list(problem.diagnostics)


def _summarise(views: list[ToolView], where: str, known: int) -> None:
    _show_rows(views, views[0].package or where)
    more = f"`skillc targets NAME` shows one tool, and `skillc targets --all` lists all {known}."
    print(paint(more, "dim"))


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
    if not way:
        return []
    if not way.native:
        return [f"no native form: a skill in {next(iter(way.places))}, whose description says when"]
    return [", ".join(f"{path} ({kind})" for path, kind in way.places.items())]


def _show(tool: Tool, registry: Registry, view: ToolView | None, where: str) -> None:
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
    if view:
        _show_view(view, where)


def _show_rows(views: list[ToolView], where: str) -> None:
    used = {item.kind for view in views for item in view.equipment}
    columns = _KINDS | {kind: f"{noun}s".upper() for kind, noun in NOUNS.items() if kind in used}
    rows = []
    for view in views:
        tokens = f"{sum(view.tokens.values()):,}"
        kinds = Counter(map(_column, view.items))
        kinds.update(item.kind for item in view.equipment)
        numbers = [f"{kinds[kind]:,}" if kinds[kind] else "-" for kind in columns]
        rows.append([view.tool, tokens, *numbers, ", ".join(view.lacking) or "nothing"])
    print(paint(printable(f"In {where}"), "bold"))
    print_table(rows, ["NAME", "TOKENS", *columns.values(), "LACKS"])
    print(paint(_ROWS_LEGEND, "dim"))


def _column(item: ItemFacts) -> str:
    """To its user, a manual skill is a command."""
    return "command" if item.kind == "skill" and item.activation == "manual" else item.kind


def _show_view(view: ToolView, where: str) -> None:
    is_unbuilt = not view.configured and where != _AS_IT_LIES
    where = view.package or where
    if is_unbuilt:
        where += f", after `skillc build -t {view.tool}`: it is not in `targets`"
    print("\n" + paint(printable(f"In {where}"), "bold"))
    facts = {"sees": list(_sees(view)) or ["no text" if view.equipment else "nothing"]}
    below = [item for item in view.items if not paths.is_within(view.package, item.folder)]
    if below:
        facts["in subfolders"] = [some([item.path for item in below], 4)]
    for kind, noun in NOUNS.items():
        facts[f"{noun}s"] = [item.in_words() for item in view.equipment if item.kind == kind]
    facts["unmanaged"] = [f"{what} in {path}" for path, what in view.unmanaged.items()]
    facts["lacks"] = _by_place(view.lacks) + _by_home(view.lacks_equipment)
    for effect, label in _EFFECTS.items():
        caveats = [caveat for caveat in view.caveats if caveat.effect == effect]
        facts[label] = [": ".join(filter(None, [some(c.skills), c.message])) for c in caveats]
        if not caveats and effect != "changed":
            facts[label] = ["nothing"]
    facts["setting"] = view.settings
    facts["budgets"] = list(map(_budget_line, view.budgets))
    parts = ", ".join(f"{part} {tokens:,}" for part, tokens in view.tokens.items() if tokens)
    total = f"about {sum(view.tokens.values()):,} with every request"
    facts["tokens"] = [f"{total} ({parts})" if parts else "none with every request"]
    print_facts(facts)


def _budget_line(budget: Budget) -> str:
    if budget.limit:
        return f"{budget.what}: {budget.used:,} of {budget.limit:,} {budget.unit}"
    return f"{budget.what}: {budget.used:,} {budget.unit}, no known limit"


def _sees(view: ToolView) -> Iterator[str]:
    for one in view.sees:
        what = one.path
        if set(one.skills) != {one.path}:
            noun = "text" if one.form == "block" else one.form
            what = f"{count(len(one.skills), noun)} in {one.path} ({some(one.skills, 5)})"
        cost = f", {count(one.tokens, 'token')}" if one.activation == "always" else ""
        yield f"{ACTIVATIONS[one.activation]}: {what}{cost}"
    for path in view.index:
        yield f"the index in {path}"


def _by_home(items: list[EquipmentFacts]) -> list[str]:
    homes: dict[tuple[str, str], list[str]] = {}
    for item in items:
        home = paths.parent(item.path) if item.kind == "agent" else item.path
        homes.setdefault((NOUNS[item.kind], home), []).append(item.name)
    lines = []
    for (noun, home), names in homes.items():
        lines.append(f"{count(len(names), noun)} in {home} ({some(names, 5)})")
    return lines


def _by_place(items: list[ItemFacts]) -> list[str]:
    """Instructions are their own place, so they share one line."""
    places: dict[str, list[str]] = {}
    for item in items:
        places.setdefault("" if item.kind == "instructions" else item.place, []).append(item.name)
    lines = [some(places.pop("", []), 4)]
    return lines + [f"{some(names, 5)} in {place}" for place, names in places.items()]

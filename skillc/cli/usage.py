"""`skillc usage`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import UTC, datetime, timedelta

from skillc.cli.arguments import add_targets
from skillc.cli.inspecting import conclude_in, scope_to_view, some
from skillc.cli.terminal import paint, print_table, printable
from skillc.text import count
from skillc.usage import SkillUsage, ToolLogs, Usage, usage_of

EXAMPLES = [
    "skillc usage               which skills the tools loaded here, and which never",
    "skillc usage --since 30d   only in the last 30 days",
    "skillc usage -t claude     only by Claude Code",
]
_MOST_UNREAD = 3  # of one tool
_STATUSES = {
    "not understood": "not all understood, so its counts may be too low",
    "no sessions": "none of this project",
    "unsupported": "skillc cannot read this tool's",
}


def configure(parser: ArgumentParser) -> None:
    add_targets(parser, "read only these tools' logs")
    about = "count from a date, or from some days or weeks ago: 2026-03-01, 30d, 4w"
    parser.add_argument("--since", type=_moment, metavar="WHEN", help=about)


def _moment(text: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d+)([dw])", text):
            return datetime.now(UTC) - timedelta(days=int(span[1]) * {"d": 1, "w": 7}[span[2]])
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise ArgumentTypeError(f"expected 2026-03-01, 30d or 4w, not `{text}`") from None


def run(args: Namespace) -> int:
    scope = scope_to_view(args)
    usage = usage_of(scope.compilation, args.targets, args.since)
    data = {"since": args.since, "tools": usage.tools, "skills": usage.skills}
    return conclude_in(args, scope, data, lambda: _show(usage, not scope.request.as_it_lies))


def _show(usage: Usage, is_project: bool) -> None:
    def having(status: str) -> list[SkillUsage]:
        return [skill for skill in usage.skills if skill.status == status]

    _show_logs(usage.tools)
    if used := having("used"):
        print()
        rows = [[one.name, f"{one.loads:>5,}", _day(one.last), _by_tool(one)] for one in used]
        print_table(rows, ["USED", "LOADS", "LAST", "BY"])
    if unused := having("unused"):
        print()
        _show_unused(unused)
        _advise(usage.tools, is_project)
    for status, label in (
        ("rule", "always on or by glob, which no log shows"),
        ("index", "skillc's own indexes, never loaded"),
        ("unknown", "the logs cannot tell"),
    ):
        if names := [skill.name for skill in having(status)]:
            print("\n" + paint(printable(f"{label}: {some(names)}"), "dim"))
    _offer_understood_tools(usage.tools)


def _offer_understood_tools(tools: list[ToolLogs]) -> None:
    understood = [one.tool for one in tools if one.status == "understood"]
    if understood and any(one.unread for one in tools):
        advice = f"`-t {','.join(understood)}` lists what is unused by the other logs alone."
        print(paint(printable(f"A log that is not understood may load any skill. {advice}"), "dim"))


def _day(time: datetime | None) -> str:
    return time.astimezone().date().isoformat() if time else ""


def _show_logs(tools: list[ToolLogs]) -> None:
    rows = []
    for logs in tools:
        period = f"{_day(logs.first)} to {_day(logs.last)}" if logs.sessions else "-"
        sessions = f"{logs.sessions:,}" if logs.sessions else "-"
        rows.append([logs.tool, sessions, period, _STATUSES.get(logs.status, logs.status)])
    print_table(rows, ["TOOL", "SESSIONS", "PERIOD", "LOGS"])
    for logs in tools:
        for one in logs.unread[:_MOST_UNREAD]:
            print(paint("not understood:", "warning"), printable(f"{one.path}: {one.reason}"))
        if more := logs.unread[_MOST_UNREAD:]:
            print(f"and {count(len(more), 'more log')} of {logs.tool}, which `--json` lists")


def _by_tool(skill: SkillUsage) -> str:
    parts = []
    for tool, one in skill.tools.items():
        parts.append(f"{tool} {one.loads:,}" + (f" ({one.typed:,} typed)" if one.typed else ""))
    return ", ".join(parts)


def _show_unused(unused: list[SkillUsage]) -> None:
    """Those that cost nothing share a line, since an index may have thousands behind it."""
    costly, free = [], []
    for skill in unused:
        if skill.tokens.keys() & skill.unused_in:
            costly.append(skill)
        else:
            free.append(skill.name)
    if costly:
        _show_costs(costly)
    if free:
        tools = ", ".join(_tools_without_loads(unused))
        print(printable(f"unused, at no cost per request in {tools}: {some(free)}"))


def _tools_without_loads(unused: list[SkillUsage]) -> list[str]:
    return sorted({tool for skill in unused for tool in skill.unused_in})


def _show_costs(unused: list[SkillUsage]) -> None:
    names = _tools_without_loads(unused)
    totals = dict.fromkeys(names, 0)
    rows = []
    for skill in sorted(unused, key=lambda skill: -sum(skill.tokens.values())):
        cells = dict.fromkeys(names, "-")
        for tool in skill.unused_in:
            cells[tool] = f"{skill.tokens.get(tool, 0):,}"
            totals[tool] += skill.tokens.get(tool, 0)
        rows.append([skill.name, *cells.values()])
    rows.append(["(all)", *(f"{total:,}" for total in totals.values())])
    print(paint("Not loaded in that period, with the tokens that each adds to a request:", "dim"))
    print_table(rows, ["UNUSED", *(name.upper() for name in names)])


def _advise(tools: list[ToolLogs], is_project: bool) -> None:
    if blind := [one.tool for one in tools if one.status == "unsupported"]:
        print(paint(printable(f"These may still be in use in {', '.join(blind)}."), "dim"))
    first = "" if is_project else "After `skillc init`, "
    print(paint(f"{first}`skillc disable NAME` takes one out.", "dim"))

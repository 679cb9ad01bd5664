"""The results of `skillc test`: one table of test by tool, JSON, or JUnit XML."""

from collections import Counter
from typing import NamedTuple, get_args
from xml.etree import ElementTree

from skillc.checks.results import Result, Status
from skillc.cli.terminal import paint, print_table, printable
from skillc.text import count, one_line, shorten

_MOST_ROWS = 60  # past that, only rows with a failure are shown
_MOST_REASONS = {"pass": 20, "not run": 3, "warn": 3, "fail": 20}  # for each tool, in this order
_CELLS = {"pass": "pass", "fail": "FAIL", "warn": "warn", "not run": "not run"}
_STYLES = {"fail": "error", "warn": "warning", "not run": "dim", "pass": "good"}
_JUNIT = {"fail": "failure", "warn": "skipped", "not run": "skipped"}


def totals(results: list[Result]) -> dict[str, int]:
    found = Counter(one.status for one in results)
    return {status: found[status] for status in get_args(Status)}


def print_results(results: list[Result], in_full: bool) -> None:
    tools = list(dict.fromkeys(one.tool for one in results))
    rows = _rows(results)
    shown = rows
    if len(rows) > _MOST_ROWS and not in_full:
        shown = [row for row in rows if "fail" in row.statuses.values()][:_MOST_ROWS]
    if shown:
        print_table([_cells(row, tools) for row in shown], ["skill", "test", *tools])
        print()
    _print_remarks(results, in_full)
    if len(shown) < len(rows):
        print(f"{count(len(rows) - len(shown), 'row')} not shown; `--all` shows them")
        if len(tools) > 1:
            for tool in tools:
                print(f"{tool}: {_summary([one for one in results if one.tool == tool])}")
    print(_summary(results))


class _Row(NamedTuple):
    skill: str
    test: str
    statuses: dict[str, Status]  # by tool


def _rows(results: list[Result]) -> list[_Row]:
    rows: dict[tuple[str, str, int], _Row] = {}
    repeats: Counter[tuple[str, str, str]] = Counter()  # two tests may have one title
    for one in sorted(results, key=lambda one: one.skill):
        repeats[one.skill, one.test, one.tool] += 1
        key = (one.skill, one.test, repeats[one.skill, one.test, one.tool])
        row = rows.setdefault(key, _Row(one.skill, one.test, {}))
        row.statuses[one.tool] = one.status
    return list(rows.values())


def _cells(row: _Row, tools: list[str]) -> list[str]:
    statuses = [_CELLS[row.statuses[tool]] if tool in row.statuses else "-" for tool in tools]
    return [row.skill, short_title(row.test), *statuses]


def short_title(test: str) -> str:
    return shorten(one_line(test), 60)


def _print_remarks(results: list[Result], in_full: bool) -> None:
    """Prints each reason for not passing once, however many tests share it. Failures come last."""
    groups: dict[tuple[Status, str], dict[str, list[Result]]] = {}
    for one in results:
        if one.status != "pass" or one.tool == "live":  # a live pass has a hit rate to show
            groups.setdefault((one.status, one.tool), {}).setdefault(one.detail, []).append(one)
    for status, tool in sorted(groups, key=lambda key: list(_MOST_REASONS).index(key[0])):
        label = paint(f"{status}[{tool}]", _STYLES[status])
        reasons = sorted(groups[status, tool].values(), key=len, reverse=True)
        shown = reasons if in_full else reasons[: _MOST_REASONS[status]]
        for first, *others in shown:
            more = f", and {len(others):,} more" if others else ""
            where = printable(f"({first.skill}, {short_title(first.test)}{more})")
            print(f"{label}: {printable(first.detail)} {paint(where, 'dim')}")
        if left := len(reasons) - len(shown):
            print(f"{label}: and {left:,} more, which `--all` shows")


def _summary(results: list[Result]) -> str:
    words = {"pass": "passed", "fail": "failed", "warn": "warned", "not run": "not run"}
    shown = [(n, status) for status, n in totals(results).items() if n or status == "pass"]
    return ", ".join(f"{n:,} {words[status]}" for n, status in shown)


def as_junit(results: list[Result], problems: list[str]) -> bytes:
    """JUnit has no warning, and one must not look like a pass, so it is skipped."""
    failed = [Result("skillc", "the run", "skillc", "fail", problem) for problem in problems]
    by_tool: dict[str, list[Result]] = {}
    for one in (*results, *failed):
        by_tool.setdefault(one.tool, []).append(one)
    root = ElementTree.Element("testsuites", _counts("skillc", [*results, *failed]))
    for tool, group in by_tool.items():
        suite = ElementTree.SubElement(root, "testsuite", _counts(tool, group))
        for one in group:
            names = {"classname": printable(f"{tool}.{one.skill}"), "name": printable(one.test)}
            case = ElementTree.SubElement(suite, "testcase", names, time=f"{one.seconds:.3f}")
            if one.status in _JUNIT:
                message = printable(f"{one.status}: {one.detail}")
                ElementTree.SubElement(case, _JUNIT[one.status], message=message)
            elif one.detail:
                ElementTree.SubElement(case, "system-out").text = printable(one.detail)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _counts(name: str, results: list[Result]) -> dict[str, str]:
    found = totals(results)
    return {
        "name": name,
        "tests": str(len(results)),
        "failures": str(found["fail"]),
        "errors": "0",
        "skipped": str(found["warn"] + found["not run"]),
        "time": f"{sum(one.seconds for one in results):.3f}",
    }

"""`skillc build`."""

from __future__ import annotations

import sys

from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_briefly
from skillc.cli.terminal import Progress, paint, print_json, printable
from skillc.engine.request import BuildResult, Request
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

EXAMPLES = [
    "skillc build                    for the configured tools",
    "skillc build -t claude,cursor   only these tools' files",
    "skillc build --check --diff     in CI: show and fail on stale output",
    "skillc build --watch            again on every save",
]
_FLAGS = {
    "--check": "write nothing, and exit 1 if anything would change",
    "--dry-run": "write nothing, and list what would change",
    "--diff": "write nothing, and show what would change",
    "--force": "replace files that a person wrote or edited, keeping copies",
    "--keep-going": "build the other skills although some have errors",
    "--explain": "say why each thing was rebuilt",
    "--watch": "build again whenever a source changes",
    "--user": "write to the tools' folders in your home, not the project",
}
_MODES = ("check", "dry_run", "diff", "force", "keep_going", "user")
_MOST_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    from skillc.cli.arguments import add_targets, add_variables

    add = parser.add_argument
    add_targets(parser, "only these tools")
    for flag, about in _FLAGS.items():
        add(flag, action="store_true", help=about)
    add_variables(parser)


def _build(root: str, request: Request) -> BuildResult:
    with Progress() as request.progress:
        return Workspace(root, request).build()


def build_here() -> int:
    request = Request()
    return report(_build(find_root(), request), request)


def run(args: Namespace) -> int:
    root = find_root(args.directory)
    modes = {name: getattr(args, name) for name in _MODES}
    request = Request(args.targets, dict(args.var), **modes)
    if not args.watch:
        return report(_build(root, request), request, args.json, args.explain, args.dry_run)
    from skillc.engine.watch import watch

    for result in watch(root, request):
        report(result, request, args.json, args.explain, args.dry_run)
        sys.stdout.flush()
    return OK


def report(
    result: BuildResult,
    request: Request,
    as_json: bool = False,
    explain: bool = False,
    list_all: bool = False,
) -> int:
    data = result.data
    if as_json:
        print_json(data)
        return OK if result.ok else FAILED
    # Notes are shown only by a build that changes something.
    told = [one for one in data["diagnostics"] if data["changes"] or one["severity"] != "note"]
    print_briefly(told, result.root)
    if explain:
        for skill, reason in data["rebuilt"].items():
            print(f"rebuilt {skill}: {printable(reason)}")
    if request.diff:
        print(data["diff"], end="")
    elif explain or not request.writes:
        shown = data["changes"] if explain or list_all else data["changes"][:_MOST_LISTED]
        for change in shown:
            reason = f": {change['reason']}" if explain else ""
            print(f"{change['action']} {printable(change['path'])}{reason}")
        if len(shown) < len(data["changes"]):
            print(f"and {len(data['changes']) - len(shown):,} more")
    for path in data["backups"]:
        print(f"kept a copy in {printable(path)}")
    print(_summary(result, request), file=sys.stderr if request.diff else sys.stdout)
    return OK if result.ok else FAILED


def _counted(number: int, noun: str) -> str:
    """A copy of `text.count`. Importing that would slow down a build with nothing to do."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def changed_files(written: int, removed: int, applied: bool) -> str:
    """As in `2 files written, 1 file removed`; empty for none."""
    verbs = ("written", "removed") if applied else ("to write", "to remove")
    totals = zip((written, removed), verbs, strict=True)
    return ", ".join(f"{_counted(number, 'file')} {verb}" for number, verb in totals if number)


def _summary(result: BuildResult, request: Request) -> str:
    data, tools = result.data, result.data["targets"]
    severities = [finding["severity"] for finding in data["diagnostics"]]
    errors, warnings = severities.count("error"), severities.count("warning")
    if errors and not data["applied"] and (request.writes or not request.keep_going):
        outcome = "the build did not finish" if data["changes"] else "nothing was written"
        return paint(f"{_counted(errors, 'error')}; {outcome}", "error")
    done = changed_files(len(data["written"]), len(data["removed"]), request.writes)
    parts = [done or ("up to date" if tools else "nothing to remove")]
    if errors:
        parts.append(_counted(errors, "error"))
    if warnings:
        parts.append(f"{_counted(warnings, 'warning')}, which `skillc check` shows")
    if request.check and done:
        parts.append("run `skillc build`")
    if not tools:
        return "; ".join(parts)
    named = ", ".join(tools) if len(tools) < 7 else _counted(len(tools), "tool")
    subject = f"{_what_is_built(result)} for {named}"
    return f"{paint(subject, 'good' if result.ok else 'error')}: {'; '.join(parts)}"


def _what_is_built(result: BuildResult) -> str:
    kinds = [key.partition(":")[0] for key in result.data.get("equipment", ())]
    parts = [_counted(result.skills, "skill")]
    for kind, noun in (("agent", "subagent"), ("mcp", "server"), ("hook", "hook")):
        if kind in kinds:
            parts.append(_counted(kinds.count(kind), noun))
    return ", ".join(parts)

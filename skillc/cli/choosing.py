"""What `enable`, `disable` and `use` share."""

import sys
from argparse import ArgumentParser, Namespace

from skillc.authoring.sets import Changed, switch
from skillc.cli.arguments import add_targets, started_in
from skillc.cli.commands import OK
from skillc.cli.findings import print_in_full
from skillc.cli.inspecting import some
from skillc.cli.terminal import print_json_report, printable
from skillc.diagnostics import as_json
from skillc.engine.root import find_root


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--local", action="store_true", help="only for you, in skillc.local.yaml")
    add("--dry-run", action="store_true", help="write nothing, and say what would change")


def configure_switch(parser: ArgumentParser) -> None:
    about = "a name, a glob of names, `tag:NAME`, or an item such as `hook:NAME`"
    parser.add_argument("patterns", nargs="+", metavar="NAME", help=about)
    add_targets(parser, "only for these tools")
    add_options(parser)


def run_switch(args: Namespace, on: bool) -> int:
    root = find_root(args.directory)
    changed = switch(
        root,
        args.patterns,
        on=on,
        tools=args.targets,
        folder=started_in(args, root),
        local=args.local,
        dry_run=args.dry_run,
    )
    return report(changed, root, args)


def report(changed: Changed, root: str, args: Namespace) -> int:
    warnings = [as_json(one) for one in changed.diagnostics]
    if args.json:
        facts = {"enabled": changed.enabled, "disabled": changed.disabled}
        print_json_report(
            True, warnings, applied=not args.dry_run, updated=changed.updated, **facts
        )
        return OK
    print_in_full(warnings, root, sys.stderr)
    lines = [*_lines("on", changed.enabled), *_lines("off", changed.disabled)]
    if any(one.code == "shared-output" for one in changed.diagnostics):
        lines = [f"{line} (only in ignored outputs, and with `build --user`)" for line in lines]
    files = ", ".join(changed.updated)
    if not files:
        lines.append("that is so already; nothing was changed")
    elif args.dry_run:
        lines.append(f"would update {files}")
    elif lines:
        lines.append(f"updated {files}; run `skillc build`")
    else:
        lines.append(f"updated {files}; no tool gains or loses anything")
    print(printable("\n".join(lines)))
    return OK


def _lines(state: str, tools_by_item: dict[str, list[str]]) -> list[str]:
    by_tools: dict[str, list[str]] = {}
    for name, tools in tools_by_item.items():
        by_tools.setdefault(some(tools), []).append(name)
    return [f"{state} for {tools}: {some(names)}" for tools, names in by_tools.items()]

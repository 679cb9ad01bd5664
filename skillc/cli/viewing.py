"""What the commands share that show what they can of a project, although it has errors."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_in_full
from skillc.cli.inspecting import compiled, scope_here
from skillc.cli.terminal import paint, print_json_report, printable
from skillc.diagnostics import Diagnostic, as_json, in_order
from skillc.engine.compile import CompiledScope
from skillc.text import count

_MOST_ERRORS = 10


def scope_to_view(args: Namespace, targets: Sequence[str] = ()) -> CompiledScope:
    return scope_here(compiled(args, targets), args)


def conclude(
    args: Namespace,
    root: str,
    diagnostics: Iterable[Diagnostic],
    data: dict[str, Any],
    show: Callable[[], None],
) -> int:
    """Print a report, as JSON or by `show`, and then the project's errors."""
    errors = [as_json(one) for one in in_order(d for d in diagnostics if d.severity == "error")]
    if args.json:
        print_json_report(not errors, errors, **data)
    else:
        show()
        sys.stdout.flush()
        print_in_full(errors[:_MOST_ERRORS], root, sys.stderr)
        if errors:
            said = f"the project has {count(len(errors), 'error')}, which `skillc check` shows"
            print(paint(said, "error", sys.stderr), file=sys.stderr)
    return FAILED if errors else OK


def conclude_in(
    args: Namespace, scope: CompiledScope, data: dict[str, Any], show: Callable[[], None]
) -> int:
    return conclude(args, scope.compilation.files.root, scope.compilation.diagnostics, data, show)


def print_facts(facts: dict[str, Sequence[str]]) -> None:
    """Each label with its lines beside it. One that has none is left out."""
    margin = max(map(len, facts)) + 2
    for label, lines in facts.items():
        for number, line in enumerate(filter(None, lines)):
            lead = " " * margin if number else paint(label.ljust(margin), "dim")
            print(lead + printable(line).replace("\n", " "))


def some(names: Sequence[str], most: int = 8) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")

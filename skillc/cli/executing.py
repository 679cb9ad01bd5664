"""What `run` and `verify` share: options, inputs, confirmation and the report."""

import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec.structs import replace

from skillc import limits
from skillc.cli.arguments import add_json, assignment, started_in
from skillc.cli.findings import print_in_full
from skillc.cli.terminal import paint, print_json, printable, say
from skillc.diagnostics import (
    Diagnostic,
    SkillcError,
    Span,
    UsageError,
    as_json,
    error,
    over_limit,
    quoted,
)
from skillc.engine.catalog import RUNNABLES, Runnables
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.decoding import decode
from skillc.fs.lock import Lock
from skillc.ir import Outline
from skillc.paths import readable
from skillc.running import jobs
from skillc.running.audit import AuditEntry, Mode
from skillc.running.runner import RunOptions, RunOutcome, execute, members
from skillc.running.steps import all_fields
from skillc.running.values import from_json, from_typed

_ENFORCEMENT = """

The sandbox enforces `read_file`, `write_file` and `network_call`. It cannot enforce `run_shell`:
a script can always start programs, under the same limits as itself."""


def configure(parser: ArgumentParser, needs_name: bool = True) -> None:
    parser.description = f"{parser.description}{_ENFORCEMENT}"
    add = parser.add_argument
    add("skill", metavar="NAME", nargs=None if needs_name else "?", help="a skill or a workflow")
    add(
        "--input",
        action="append",
        default=[],
        type=assignment,
        metavar="K=V",
        help="one input; may be repeated",
    )
    add("--input-file", metavar="FILE", help="inputs as a JSON object; `-` is standard input")
    add("--yes", action="store_true", help="confirm skills above `max_risk_level`")
    add("--no-sandbox", action="store_true", help="run with all of your own rights")
    add_json(parser)
    parser.set_defaults(hook=None)


class Call(NamedTuple):
    runnables: Runnables
    name: str
    inputs: dict[str, Any]
    hooks: tuple[str, ...] = ()


def carry_out(args: Namespace, mode: Mode) -> RunOutcome:
    """Run the named skill, and print the JSON report or else the diagnostics."""
    root = settled_root(args)
    outcome, report = perform(args, root, named_call(args, root, mode), mode)
    if args.json:
        print_json(report)
    return outcome


def settled_root(args: Namespace) -> str:
    root = find_root(args.directory)
    Lock(root).settle()
    return root


def named_call(args: Namespace, root: str, mode: Mode) -> Call:
    runnables, name = _look_up(root, args)
    fields = runnables.skills[name].inputs
    if mode == "verify":
        fields = tuple(field for skill in members(runnables, name) for field in all_fields(skill))
    return Call(runnables, name, _read_inputs(args.input_file) | from_typed(args.input, fields))


def perform(
    args: Namespace, root: str, call: Call, mode: Mode
) -> tuple[RunOutcome, dict[str, Any]]:
    """Also gives the JSON report. Without `--json`, it prints the diagnostics."""
    skills = members(call.runnables, call.name)
    asked = {permission for skill in skills for permission in skill.permissions}
    unenforced = sorted(asked.difference(() if args.no_sandbox else jobs.ENFORCED))

    def confirm(risky: list[Outline]) -> bool:
        # An agent's own terminal is no place to ask.
        return args.yes or (not args.hook and _agrees(risky, mode))

    options = RunOptions(mode, not args.no_sandbox, confirm, hooks=call.hooks)
    if not args.json:
        options.on_step = _print_step
        options.on_stderr = lambda text: say(text.rstrip("\n"))
        if args.no_sandbox:
            say("note: there is no sandbox, so no permission is enforced")
        elif unknown := [permission for permission in unenforced if permission != "run_shell"]:
            say(f"note: the sandbox neither grants nor enforces {quoted(unknown)}")
    with _ending_cleanly() as options.check_cancelled:
        outcome = execute(root, call.runnables, call.name, call.inputs, options)
    if args.hook:
        outcome.diagnostics = list(map(_for_a_model, outcome.diagnostics))
    if not args.json:
        print_in_full(map(as_json, outcome.diagnostics), root, sys.stderr)
    report = _report(call.name, outcome) | {"sandbox": options.sandbox, "unenforced": unenforced}
    return outcome, report


def print_changes(outcome: RunOutcome, mode: Mode) -> None:
    if mode == "dry-run":
        print(printable(outcome.diff) if sys.stdout.isatty() else outcome.diff, end="", flush=True)
        return
    for change in outcome.changes:
        action = paint(f"{change.action:>7}", "dim", sys.stderr)
        print(action, printable(change.path), file=sys.stderr)


def _for_a_model(diagnostic: Diagnostic) -> Diagnostic:
    """A model does as it is advised, so it is not told of the options that lift a guard."""
    if diagnostic.code in ("not-confirmed", "no-sandbox"):
        return replace(diagnostic, help="tell the user: only they can decide to run it")
    return diagnostic


def _look_up(root: str, args: Namespace) -> tuple[Runnables, str]:
    """Uses the last build's catalog if it is current, which spares importing the compiler."""
    runnables = Workspace(root).saved_by_last_build(RUNNABLES, started_in(args, root))
    if runnables and args.skill in runnables.skills:
        return runnables, args.skill
    from skillc.cli.inspecting import current_scope, skill_name
    from skillc.engine.compile import runnables_of

    scope = current_scope(args)
    name = skill_name(scope, args.skill)
    return runnables_of(scope, name), name


def _report(name: str, outcome: RunOutcome) -> dict[str, Any]:
    return {
        "version": 1,
        "ok": outcome.ok,
        "skill": name,
        "outputs": outcome.outputs if outcome.ok else None,
        "applied": outcome.applied,
        "changes": [{"path": readable(c.path), "action": c.action} for c in outcome.changes],
        "diff": outcome.diff,
        "checks": [check._asdict() for check in outcome.checks],
        "steps": outcome.entries,
        "diagnostics": [as_json(one) for one in outcome.diagnostics],
    }


def _read_inputs(path: str | None) -> dict[str, Any]:
    if path is None:
        return {}
    name = "standard input" if path == "-" else path
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(limits.SOURCE_BYTES + 1)
        if len(data) > limits.SOURCE_BYTES:
            raise over_limit(f"{name} is over {limits.SOURCE_BYTES >> 20} MB", None)
        inputs = from_json(decode(data, name))
        if not isinstance(inputs, dict):
            raise ValueError("it holds something else")
    except OSError as problem:
        message = f"{name} cannot be read: {problem.strerror}"
        raise UsageError(error("unreadable", message)) from None
    except ValueError as problem:
        message = f"{name} must hold a JSON object: {problem}"
        raise SkillcError(error("bad-input", message, Span(name))) from None
    return inputs


def _print_step(entry: AuditEntry) -> None:
    result = paint(f"{entry.result:>7}", "good" if entry.result == "ok" else "error", sys.stderr)
    print(f"{result} {entry.skill} ({entry.seconds:.2f} s)", file=sys.stderr)


def _agrees(risky: list[Outline], mode: Mode) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    for skill in risky:
        access = jobs.validation_access(skill) if mode == "verify" else jobs.script_access(skill)
        say(f"`{skill.name}` has risk level {skill.risk_level}. In a sandbox it {access}.")
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def _ending_cleanly() -> Iterator[Callable[[], None]]:
    """Treats SIGTERM and SIGHUP like Ctrl-C: the run is stopped, logged and cleaned up.

    Python drops an interrupt that arrives inside a finalizer. The yielded function raises it again.
    """
    dropped: list[BaseException] = []
    usual_hook = sys.unraisablehook

    def hook(unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            dropped.append(unraisable.exc_value)
        else:
            usual_hook(unraisable)

    def check_cancelled() -> None:
        if dropped:
            raise dropped[0]

    sys.unraisablehook = hook
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = [n for n in numbers if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield check_cancelled
    finally:
        sys.unraisablehook = usual_hook
        for number in taken:
            signal.signal(number, signal.SIG_DFL)

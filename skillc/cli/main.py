"""The `skillc` command. Only the module of the command that was asked for is imported."""

from __future__ import annotations

import gc
import os
import sys

from skillc import parallel
from skillc.cli.commands import COMMANDS, FAILED, INTERRUPTED, OK, WRONG_USAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def main(argv: list[str]) -> int:
    if argv == ["build"]:  # the commonest call is worth sparing argparse
        from skillc.cli.build import build_here

        return _guarded(build_here, as_json=False)
    from importlib import import_module

    from skillc.cli.arguments import parse

    try:
        args = parse(argv)
    except SystemExit as stop:
        return WRONG_USAGE if stop.code else OK
    except Exception as problem:
        return _failed(problem, ".", "--json" in argv)
    module = import_module(f"skillc.cli.{COMMANDS[args.command][0]}")
    return _guarded(lambda: int(module.run(args)), getattr(args, "json", False), args.directory)


def _guarded(command: Callable[[], int], as_json: bool, directory: str = ".") -> int:
    try:
        return command()
    except Exception as problem:
        return _failed(problem, directory, as_json)


def _failed(problem: Exception, directory: str, as_json: bool) -> int:
    if isinstance(problem, BrokenPipeError):
        raise problem
    from skillc.cli.failures import report_failure

    return report_failure(problem, directory, as_json)


def run() -> None:
    # Python gives None for a stream that the caller closed.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # What goes into a pipe or a file is data; a console shows what it can.
            piped = {} if stream.isatty() else {"encoding": "utf-8"}
            reconfigure(errors="backslashreplace", **piped)
    if not {"serve", "--watch"} & set(sys.argv):
        gc.disable()  # the others end too soon for a collection to pay
    parallel.may_fork = hasattr(os, "memfd_create")  # Linux
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError:  # a closed pipe, or no room for the report
        status = FAILED
    # Freeing a large library's objects one by one would take longer than a rebuild.
    sys.stderr.flush()
    os._exit(status)

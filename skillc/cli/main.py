"""The `skillc` command. Only the module of the command that was asked for is imported."""

import gc
import os
import sys

from skillc import parallel
from skillc.cli.commands import FAILED, INTERRUPTED, OK, WRONG_USAGE


def main(argv: list[str]) -> int:
    directory, as_json = ".", "--json" in argv
    try:
        if argv == ["build"]:  # the commonest call starts sooner without argparse
            from skillc.cli.build import build_here

            return build_here()
        from skillc.cli.parsing import parse

        args = parse(argv)
        directory, as_json = args.directory, args.json
        return int(args.handler(args))
    except SystemExit as stop:  # from argparse
        return WRONG_USAGE if stop.code else OK
    except BrokenPipeError:
        raise
    except Exception as problem:
        from skillc.cli.failures import report_failure

        return report_failure(problem, directory, as_json)


def run() -> None:
    # Python gives None for a stream that the caller closed.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # What goes into a pipe or a file is data; a console shows what it can.
            piped = {} if stream.isatty() else {"encoding": "utf-8", "newline": "\n"}
            reconfigure(errors="backslashreplace", **piped)
        if sys.platform == "win32" and stream.isatty():
            from skillc.cli.windows_console import enable_escape_sequences

            enable_escape_sequences(stream.fileno())
    if not {"serve", "ui", "--watch"} & set(sys.argv):
        gc.disable()  # other commands end too soon for garbage collection to be worth its time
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

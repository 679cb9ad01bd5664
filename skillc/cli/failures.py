"""A command that could not do its work."""

import os
import sys
from contextlib import suppress

from skillc.cli.commands import FAILED, WRONG_USAGE
from skillc.cli.findings import print_in_full
from skillc.cli.terminal import print_json_report
from skillc.diagnostics import (
    SkillcError,
    UsageError,
    as_json_in_order,
    io_error,
)
from skillc.engine.root import find_root


def report_failure(problem: Exception, directory: str, wants_json: bool) -> int:
    root = os.path.realpath(directory)
    with suppress(SkillcError):
        root = find_root(directory)
    if isinstance(problem, OSError):
        problem = SkillcError(io_error(problem, root))
    if not isinstance(problem, SkillcError):
        raise problem
    findings = as_json_in_order(problem.diagnostics)
    if wants_json:
        print_json_report(False, findings)
    else:
        print_in_full(findings, root, sys.stderr)
    return WRONG_USAGE if isinstance(problem, UsageError) else FAILED

"""What a rehearsal finds that was not found before it."""

from collections import Counter
from collections.abc import Callable

from skillc.diagnostics import Diagnostic
from skillc.engine.compile import Compilation


def fresh_findings(
    before: Compilation, after: Compilation, new_path: Callable[[str], str] = str
) -> list[Diagnostic]:
    """Known by their code and file, since a message may have a changed name in it."""
    known: Counter[tuple[str, str, str]] = Counter()
    for one in before.diagnostics:
        known[one.severity, one.code, new_path(one.span.path) if one.span else ""] += 1
    fresh = []
    for one in after.diagnostics:
        key = one.severity, one.code, one.span.path if one.span else ""
        known[key] -= 1
        if known[key] < 0:
            fresh.append(one)
    return fresh


def newly_said(before: list[Diagnostic], after: list[Diagnostic]) -> list[Diagnostic]:
    """For a change that renames nothing. Known by their words, since an edit moves lines."""
    known = Counter((one.code, one.message) for one in before)
    fresh = []
    for one in after:
        known[one.code, one.message] -= 1
        if known[one.code, one.message] < 0:
            fresh.append(one)
    return fresh

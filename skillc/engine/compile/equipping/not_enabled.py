"""A hook or server that `enable` leaves out, though no skill could ever bring it along."""

from skillc import paths
from skillc.diagnostics import Diagnostic, quoted, warning
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.resolving import ResolvedScope
from skillc.filenames import LIBRARIES
from skillc.resolve import selection
from skillc.resolve.model import requirements


def not_enabled(scope: ResolvedScope, scopes: list[ResolvedScope]) -> list[Diagnostic]:
    forgotten = {}
    for key, item in scope.own.equipment.items():
        is_foreign = item.origin.in_place or paths.is_within(item.origin.path, LIBRARIES)
        if not (
            is_foreign or item.common.kind == "agent" or "never-enabled" in item.common.silence
        ):
            forgotten[key] = item
    for one in scopes:
        for key in (*one.equipment, *selection.matched(one.config.disable, one.all_names)):
            forgotten.pop(key, None)
        for declared in one.own.outlines().values() if forgotten else ():
            for _, reference, _ in requirements(declared):
                forgotten.pop(reference, None)
    if not forgotten:
        return []
    message = f"`enable` leaves out {quoted(forgotten)}, which nothing requires"
    advice = "add each to `enable`, or to `disable` if that is meant"
    span = next(iter(forgotten.values())).origin.span()
    findings = Findings(scope.config)
    findings.add([warning("never-enabled", message, span, advice)])
    return findings.diagnostics

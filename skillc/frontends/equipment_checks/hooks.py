"""Checks between the keys of one hook."""

from skillc.diagnostics import Diagnostic
from skillc.equipment import Hook
from skillc.ir import Origin


def check_hook(hook: Hook, origin: Origin) -> list[Diagnostic]:
    return []

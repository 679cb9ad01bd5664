"""What a build would do, for those who show it part by part."""

from typing import NamedTuple

from skillc.diagnostics import Diagnostic
from skillc.engine.compile import Compilation
from skillc.fs.transaction import Change


class Preview(NamedTuple):
    compilation: Compilation | None  # None if nothing compiles
    told: Compilation | None  # that one, or the one with personal choices
    changes: list[Change]
    diagnostics: list[Diagnostic]

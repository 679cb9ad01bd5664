"""One edited output, and the source that the edit belongs in."""

from dataclasses import dataclass

from skillc import paths
from skillc.backends.tools import Form
from skillc.diagnostics import Diagnostic, Span, warning
from skillc.filenames import LIBRARIES
from skillc.fs.diff import file_diff

CODE = "edit-not-carried"


@dataclass(eq=False)
class Edit:
    path: str
    scope: str
    name: str  # of the skill; a subagent's key
    source: str
    form: Form | None  # None: an asset, or a file that skillc makes up
    expected: bytes
    edited: bytes
    is_asset: bool = False
    obstacle: str = ""
    new: bytes = b""  # the source, with the edit

    @property
    def in_block(self) -> bool:
        return bool(self.form and self.form.is_shared)

    @property
    def diff(self) -> str:
        return "".join(file_diff(self.path, self.expected, self.edited, False, False))

    @property
    def diagnostic(self) -> Diagnostic:
        message = f"the edit in {self.path} cannot be brought back: {self.obstacle}"
        where = "the library, or in a local skill of that name"
        if not paths.is_within(self.source, LIBRARIES):
            where = self.source
        advice = f"make it in {where}, then run `skillc build --force`"
        return warning(CODE, message, Span(self.path), advice)

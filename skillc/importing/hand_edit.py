"""One edited output, and the source that the edit belongs in."""

from dataclasses import dataclass

from skillc import paths
from skillc.backends.tools import Form
from skillc.diagnostics import Diagnostic, Span, warning
from skillc.filenames import LIBRARIES
from skillc.fs.diff import file_diff
from skillc.patch_format import patch_path

CODE = "edit-not-carried"
SOURCE_CHANGED = "its source has changed too"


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
    def is_patch(self) -> bool:
        return paths.is_within(self.source, LIBRARIES)

    @property
    def home(self) -> str:
        """The committed file that keeps the edit."""
        return patch_path(self.name) if self.is_patch and not self.obstacle else self.source

    @property
    def diff(self) -> str:
        return "".join(file_diff(self.path, self.expected, self.edited, False, False))

    @property
    def diagnostic(self) -> Diagnostic:
        message = f"the edit in {self.path} cannot be brought back: {self.obstacle}"
        if not self.is_patch:
            advice = f"make it in {self.source}, then run `skillc build --force`"
        elif self.obstacle == SOURCE_CHANGED:
            advice = "`skillc build --force` keeps a copy; then make the edit again, and import it"
        else:
            where = "the library, or in a local skill of that name"
            advice = f"make it in {where}, then run `skillc build --force`"
        return warning(CODE, message, Span(self.path), advice)

"""The project as it is now, compiled in memory again whenever one of its inputs has changed."""

from skillc.api import Library
from skillc.diagnostics import SkillcError, io_error
from skillc.engine.compile import runnables_of
from skillc.engine.workspace import Workspace


class Current:
    """A broken skill drops out alone. A broken configuration leaves the last library standing."""

    def __init__(self, root: str, folder: str) -> None:
        self.root, self._folder, self._workspace = root, folder, Workspace(root)
        self._extras: dict[tuple[str, str], dict[str, str]] = {}  # by name and digest
        self._compile()

    def extra_of(self, name: str) -> dict[str, str]:
        """A skill's other frontmatter, for which its source is read only once."""
        outline = self.scope.declared[name]
        key = name, outline.origin.digest
        if key not in self._extras or not outline.origin.digest:
            self._extras[key] = self.scope.scan.whole(outline).extra
        return self._extras[key]

    def refresh(self) -> None:
        if self._workspace.is_stale():
            try:
                self._compile()
            except SkillcError as problem:
                self.errors, self.is_stale = list(problem.diagnostics), True
            except OSError as problem:
                self.errors, self.is_stale = [io_error(problem, self.root)], True

    def _compile(self) -> None:
        compilation = self._workspace.compile()
        self.errors, self.is_stale = compilation.errors, False
        self.scope = compilation.scope_at(self._folder)
        self.library, self.runnables = Library.of(self.scope), runnables_of(self.scope)

"""The project as it is now, compiled in memory again whenever one of its inputs has changed."""

from skillc.api import Library
from skillc.diagnostics import Diagnostic, SkillcError, io_error
from skillc.engine.build import Session
from skillc.engine.cache.memo import Cache
from skillc.engine.catalog import Runnables, runnables_of
from skillc.engine.compile.scopes import CompiledScope
from skillc.engine.request import Request
from skillc.engine.workspace import last_snapshot


class Current:
    """A broken skill drops out alone. A broken configuration leaves the last library standing."""

    scope: CompiledScope
    library: Library
    runnables: Runnables

    def __init__(self, root: str, folder: str) -> None:
        self.root, self._folder = root, folder
        self._compiled = self._tried = last_snapshot(root)
        self._cache: Cache | None = None
        self.errors: list[Diagnostic] = []
        self.is_stale = False
        self._compile()
        if self.is_stale:
            raise SkillcError(*self.errors)

    def refresh(self) -> None:
        if self._tried.changed_inputs():
            self._compile()

    def _compile(self) -> None:
        session = Session(self._compiled, Request(), self._compiled.changed_inputs(), self._cache)
        self.is_stale = True
        try:
            compilation = session.compile()
        except SkillcError as problem:
            self.errors = list(problem.diagnostics)
        except OSError as problem:
            self.errors = [io_error(problem, self.root)]
        else:
            self.is_stale = False
            self.errors = [one for one in compilation.diagnostics if one.severity == "error"]
            self.scope, self._cache = compilation.scope_at(self._folder), compilation.cache()
            self.library, self.runnables = Library.of(self.scope), runnables_of(self.scope)
        self._tried = session.files.seen(self._compiled.state)
        if not self.is_stale:
            self._compiled = self._tried

"""The project that a page shows, compiled again whenever one of its inputs has changed."""

import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar, cast

from skillc.authoring.as_it_lies import workspace_to_read
from skillc.diagnostics import SkillcError, io_error
from skillc.engine.compile import Compilation, CompiledScope
from skillc.engine.request import Request
from skillc.engine.root import find_root, is_project, repository_top
from skillc.engine.workspace import Workspace
from skillc.search.kept import KeptBodies

T = TypeVar("T")
_MANY_INPUTS = 2000
_RECENT = 1.0  # seconds


class Session:
    def __init__(self, directory: str, for_user: bool = False) -> None:
        self.for_user = for_user
        self.turn = threading.RLock()  # held by whoever uses the session
        self.revision = 0  # goes up with every change on disk
        self.on_change: Callable[[], None] = lambda: None
        self.bodies = KeptBodies()
        self._directory = os.path.realpath(directory)
        self._outcome: Compilation | SkillcError | None = None
        self._derived: dict[Callable[[Session], object], object] = {}
        self._compared_at = 0.0
        self._open()

    @property
    def folder(self) -> str:
        """Where the command was started, relative to the root."""
        return os.path.relpath(self._directory, self.root).replace(os.sep, "/")

    def compilation(self) -> Compilation:
        """The project as of the last `notice_changes`. Raises what keeps it from compiling."""
        if self._outcome is None:
            try:
                self._outcome = self.workspace.compile()
            except SkillcError as problem:
                self._outcome = problem
            except OSError as problem:
                self._outcome = SkillcError(io_error(problem, self.root))
            self.seen = self.workspace.seen
            self._compared_at = time.monotonic()
        if isinstance(self._outcome, SkillcError):
            raise SkillcError(*self._outcome.diagnostics)
        return self._outcome

    def scope(self) -> CompiledScope:
        return self.compilation().scope_at(self.folder)

    def derived(self, make: Callable[["Session"], T]) -> T:
        """`make(session)`, kept until the project changes."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def changed(self) -> None:
        """Call this after writing."""
        self._outcome, self._derived = None, {}
        if not self.has_project or not is_project(self.root):
            self._open()
        self.announce()

    def announce(self) -> None:
        """Has every page ask again."""
        self.revision += 1
        self.on_change()

    def catch_up(self, is_typing: bool) -> None:
        """Before each call, in case the watcher missed something. A large project is not compared
        for a key that is typed, nor twice in a row."""
        is_due = not is_typing and time.monotonic() > self._compared_at + _RECENT
        if is_due or len(self.seen.inputs) < _MANY_INPUTS:
            self.notice_changes()

    def notice_changes(self) -> None:
        self._compared_at = time.monotonic()
        project_came_or_went = self.has_project != is_project(self.root)
        if project_came_or_went or (self._outcome is not None and self.seen.changed_inputs()):
            self.changed()

    def _open(self) -> None:
        try:
            self.root, self.has_project = find_root(self._directory), True
        except SkillcError:
            if not os.path.isdir(self._directory):
                raise
            self.root, self.has_project = repository_top(self._directory), False
        # With the personal choices, as `list` shows them. So a build needs its own workspace.
        request = Request(dry_run=True, user=self.for_user and self.has_project, personal=True)
        try:
            self.workspace = workspace_to_read(self._directory, request)
            self.has_sources = True
        except SkillcError:
            self.workspace, self.has_sources = Workspace(self.root, request), False
        self.seen = self.workspace.seen  # all that the latest compilation read

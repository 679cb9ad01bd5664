"""The ways into the engine. A build with nothing to do ends here, before any heavy import."""

from __future__ import annotations

import gc
import os

from skillc.engine.cache.snapshot import Snapshot
from skillc.engine.request import BuildResult, Request
from skillc.engine.root import STATE_FOLDER
from skillc.fs.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillc.engine.build import Session
    from skillc.engine.compile.compilation import Compilation


class _Working(Lock):
    """Holds the lock, and the garbage collector, which would scan the cache over and over."""

    def __enter__(self) -> None:
        super().__enter__()
        self._collecting = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._collecting:
            gc.enable()
        super().__exit__()


def working_on(root: str, request: Request) -> Lock:
    return _Working(os.path.expanduser("~") if request.user else root)


def last_snapshot(root: str, for_user: bool = False) -> Snapshot:
    if not for_user:
        return Snapshot(root, os.path.join(root, STATE_FOLDER)).read()
    from skillc.engine.project.user import state_folder

    return Snapshot(root, state_folder(root)).read()


def _engine() -> type[Session]:
    from skillc.engine.build import Session

    return Session


def build(root: str, request: Request) -> BuildResult:
    with working_on(root, request):
        before = last_snapshot(root, request.user)
        changed = before.changed(on_change=_engine)
        if not changed and before.request == request.key:
            return BuildResult(root, before.report | {"applied": request.writes})
        return BuildResult(root, _engine()(before, request, changed).build())


def clean(root: str, request: Request) -> BuildResult:
    with working_on(root, request):
        return BuildResult(
            root, _engine()(last_snapshot(root, request.user), request, set()).clean()
        )


def compile_project(root: str, request: Request | None = None) -> Compilation:
    """The project as a build would see it now, with the cache's help and without writing."""
    before = last_snapshot(root)
    return _engine()(before, request or Request(), before.changed_inputs()).compile()

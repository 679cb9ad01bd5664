"""What a build is asked to do, and what it answers. Nothing heavy is imported here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    from skillc.diagnostics import Diagnostic


class Request:
    def __init__(
        self,
        targets: Iterable[str] = (),
        variables: Mapping[str, str] | None = None,
        *,
        check: bool = False,
        dry_run: bool = False,
        diff: bool = False,
        whole_diff: bool = True,
        force: bool = False,
        keep_going: bool = False,
        user: bool = False,
        as_it_lies: bool = False,
        personal: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.targets = sorted(targets)
        self.variables = dict(sorted((variables or {}).items()))
        self.check, self.dry_run, self.diff, self.force = check, dry_run, diff, force
        self.whole_diff = diff and whole_diff  # otherwise the changes are only fit to be shown
        self.writes = not (check or dry_run or diff or as_it_lies)
        self.keep_going, self.user = keep_going, user
        self.as_it_lies = as_it_lies  # sources in place are only read: no tool is given a copy
        self.personal = personal or user  # all is compiled with `skillc.local.yaml`
        self.only_tests_of = ""  # a source: a preview of it runs no other skill's tests
        self.keeps_texts = self.writes or diff  # otherwise only the outputs' digests are kept
        self.progress = progress or (lambda stage: None)

    @property
    def key(self) -> str:
        """Equal for two requests that give the same files."""
        return ascii((self.targets, self.variables))


def nothing_done() -> dict[str, Any]:
    """The part of a report that tells of work."""
    return {"written": [], "removed": [], "backups": [], "rebuilt": {}, "changes": [], "diff": ""}


class BuildResult:
    """What a build did or, when it may not write, would do. Paths are relative to `root`."""

    def __init__(self, root: str, data: dict[str, Any]) -> None:
        self.root = root
        self.data = data  # as `--json` prints it

    @property
    def ok(self) -> bool:
        """No errors and, with `check`, no drift."""
        return bool(self.data["ok"])

    @property
    def skills(self) -> int:
        return int(self.data["skills"])

    @property
    def written(self) -> list[str]:
        return list(self.data["written"])

    @property
    def removed(self) -> list[str]:
        return list(self.data["removed"])

    @property
    def diagnostics(self) -> list[Diagnostic]:
        from skillc.diagnostics import from_json

        return [from_json(item) for item in self.data["diagnostics"]]

    def __repr__(self) -> str:
        changes = f"written={len(self.written)}, removed={len(self.removed)}"
        return f"BuildResult(ok={self.ok}, skills={self.skills}, {changes})"

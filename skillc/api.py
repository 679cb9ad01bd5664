"""The Python API. Nothing heavy is imported here, so a build with nothing to do stays instant."""

from __future__ import annotations

import os
from functools import cached_property

from skillc.engine.request import BuildResult, Request
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from skillc.config import IndexFormat
    from skillc.engine.compile import CompiledScope
    from skillc.routing.cards import Card, Hit
    from skillc.routing.router import Router
    from skillc.search.opened import OpenedScope
    from skillc.search.ranking import Searcher
    from skillc.search.texts import Compiled


def build(
    root: str | os.PathLike[str] = ".",
    *,
    targets: Iterable[str] = (),
    variables: Mapping[str, str | float | bool] | None = None,
    check: bool = False,
    dry_run: bool = False,
    force: bool = False,
    keep_going: bool = False,
) -> BuildResult:
    """Do what `skillc build` does. Errors in the project are in the result, and not raised."""
    values = {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in (variables or {}).items()
    }
    tools = targets.split(",") if isinstance(targets, str) else targets
    request = Request(
        tools, values, check=check, dry_run=dry_run, force=force, keep_going=keep_going
    )
    return Workspace(find_root(root), request).build()


def load(root: str | os.PathLike[str] = ".") -> Library:
    """The skills of the project or package around a folder, built or not. Nothing is written.

    Raises `SkillcError` if there is no project, or its sources have errors.
    """
    from skillc.search.opened import OpenedScope

    return Library(OpenedScope.at(root))


class Skill:
    """One compiled skill. Its text and files are read when first asked for."""

    def __init__(self, opened: OpenedScope, card: Card) -> None:
        self._opened = opened
        self.name: str = card.name
        self.description: str = card.description
        self.activation: str = card.activation
        self.requires: tuple[str, ...] = card.requires  # all that it needs, in reading order

    @property
    def text(self) -> str:
        """Its Markdown without frontmatter, in the project's locale and with its variables."""
        return self._compiled.text

    @property
    def files(self) -> list[str]:
        """The files beside it, as paths from its folder."""
        return sorted({*self._sources, *self._compiled.generated})

    def read(self, path: str) -> bytes:
        """One of `files`. Any other path raises `SkillcError`."""
        from skillc.diagnostics import SkillcError, error, suggest

        path = path.removeprefix("./")
        if path in self._compiled.generated:
            return self._compiled.generated[path].encode()
        if path not in self._sources:
            message = f"`{self.name}` has no file `{path}`"
            raise SkillcError(error("unknown-file", message, None, suggest(path, self.files)))
        with open(os.path.join(self._opened.root, self._sources[path]), "rb") as file:
            return file.read()

    @cached_property
    def _scope(self) -> CompiledScope:
        if self.name not in self._opened.scope.entries:
            from skillc.fs.files import changed_meanwhile

            raise changed_meanwhile(self.name)
        return self._opened.scope

    @cached_property
    def _compiled(self) -> Compiled:
        from skillc.search.texts import compiled

        return compiled(self._scope, self.name)

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {asset.path: asset.source for asset in self._scope.skills[self.name].assets}

    def __repr__(self) -> str:
        return f"Skill({self.name!r})"


class Library:
    """What `load` gives. Load again to see later edits."""

    def __init__(self, opened: OpenedScope) -> None:
        self._opened = opened
        self._skills = {card.name: Skill(opened, card) for card in opened.catalog.cards}

    @classmethod
    def of(cls, scope: CompiledScope) -> Library:
        from skillc.search.opened import OpenedScope

        return cls(OpenedScope.of(scope))

    @property
    def skills(self) -> list[Skill]:
        """All that are enabled, by name."""
        return list(self._skills.values())

    def get(self, name: str) -> Skill:
        """By its written name or its author's spelling. An unknown one raises `SkillcError`."""
        found = name if name in self._skills else self._opened.scope.names.find(name)
        if found not in self._skills:
            from skillc.diagnostics import SkillcError, error, suggest

            message = f"there is no skill `{name}`"
            raise SkillcError(error("unknown-skill", message, None, suggest(name, self._skills)))
        return self._skills[found]

    def index(self, format: IndexFormat | None = None, budget: int | None = None) -> str:
        """For a system prompt, in at most `budget` tokens. The defaults are the project's."""
        if format not in (None, "markdown", "xml", "json"):
            raise ValueError(f"format must be 'markdown', 'xml' or 'json', not {format!r}")
        scope = self._opened.scope
        options = scope.config.index
        tokens = options.budget if budget is None else _positive("budget", budget)
        return scope.index(format or options.format, tokens).text

    def search(self, text: str, limit: int = 10) -> list[Hit]:
        """Find skills by intent, in their bodies too. The best come first."""
        return self._searcher.search(text, _positive("limit", limit))

    def match(
        self,
        prompt: str,
        files: Iterable[str | os.PathLike[str]] | None = (),
        command: str | None = None,
        limit: int | None = None,
    ) -> list[Hit]:
        """What an agent would load for a prompt, with these files open. The best come first.

        With no limit: the best five, what they require, and what is on regardless.
        """
        from skillc.routing.router import Prompt

        paths = [files] if isinstance(files, str | os.PathLike) else files or ()
        asked = Prompt(prompt, map(self._opened.local, paths), command or "")
        return self._router.match(asked, None if limit is None else _positive("limit", limit))

    @cached_property
    def _router(self) -> Router:
        from skillc.routing.router import Router

        return Router(self._opened.catalog.cards)

    @cached_property
    def _searcher(self) -> Searcher:
        from skillc.search.ranking import Searcher

        return Searcher(self._opened.catalog.cards, self._opened.body)

    def __repr__(self) -> str:
        return f"Library({self._opened.root!r}, skills={len(self._skills)})"


def _positive(name: str, number: int) -> int:
    if number < 1:
        raise ValueError(f"{name} must be above zero, not {number}")
    return number

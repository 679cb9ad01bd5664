"""The folders in which a session is this project's."""

import os
import re
from contextlib import suppress

from skillc import git
from skillc.diagnostics import SkillcError
from skillc.engine.root import repository_top

_DASHED_LENGTH = 100  # tools shorten a longer name


class Checkouts:
    """The project's root, and the same folder in each other worktree of its repository."""

    def __init__(self, root: str) -> None:
        top = repository_top(root)
        roots = [root]
        if os.path.lexists(os.path.join(top, ".git")):
            with suppress(SkillcError):
                listed = os.fsdecode(git.output(top, "worktree", "list", "--porcelain"))
                for worktree in re.findall(r"(?m)^worktree (.+)", listed):
                    roots.append(os.path.join(worktree, os.path.relpath(root, top)))
        self._roots = tuple(map(_comparable, roots))
        self._answers: dict[str, bool] = {}

    def hold(self, folder: str) -> bool:
        if folder not in self._answers:
            self._answers[folder] = os.path.isabs(folder) and self._is_below_a_root(folder)
        return self._answers[folder]

    def _is_below_a_root(self, folder: str) -> bool:
        try:
            return _comparable(folder).startswith(self._roots)
        except ValueError:  # a NUL or half a character, which no path has
            return False

    def may_be_named_in(self, path: str) -> bool:
        """Dashes make different folders equal, so only a "no" is certain."""
        return any(_dashed(root)[:_DASHED_LENGTH] in _dashed(path) for root in self._roots)


def _comparable(folder: str) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(folder)), "")


def _dashed(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower())

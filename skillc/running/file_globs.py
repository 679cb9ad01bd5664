"""Globs, matched against the names of real files."""

from skillc import paths
from skillc.diagnostics import over_limit
from skillc.ir import Texts
from skillc.routing.patterns import Patterns


class FileGlobs:
    """They start at `folder`, and match nothing outside it. Paths are from the project's root."""

    def __init__(self, globs: Texts, folder: str) -> None:
        self._globs, self._folder = globs, folder
        self._patterns = Patterns()

    def covers(self, path: str) -> bool:
        """A folder's path ends with a slash."""
        prefix = f"{self._folder}/" if self._folder else ""
        if not path.startswith(prefix):
            return False
        # To a regular expression, a line break would end the name.
        name = paths.readable(path.removeprefix(prefix)).replace("\n", "\ufffd")
        covered = self._patterns.covers(self._globs, name)
        if self._patterns.given_up:
            raise over_limit(f"these globs take too long to match: {', '.join(self._globs)}", None)
        return covered

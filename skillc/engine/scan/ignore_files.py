"""Reading `.gitignore` files, for where git itself cannot be asked."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from skillc import limits
from skillc.diagnostics import Span, over_limit

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreFile(NamedTuple):
    path: str
    prefix: str  # of the absolute paths that it speaks of
    spec: GitIgnoreSpec


def compiled(data: bytes, path: str, spared: str = "") -> GitIgnoreSpec:
    """Without any line that would ignore the path `spared`."""
    from pathspec import GitIgnoreSpec

    def is_kept(line: str) -> bool:
        try:
            alone = GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # git passes over such a line too
            return False
        return not (spared and alone.match_file(spared))

    lines = data.decode("utf-8-sig", "replace").splitlines()
    for number, line in enumerate(lines, 1):
        runs = [] if line.startswith("#") else re.findall(r"\*+", line)
        if max(runs.count("*"), len(runs) - runs.count("*")) > limits.IGNORE_STARS:
            message = f"this pattern has more than {limits.IGNORE_STARS} of `*` or of `**`"
            raise over_limit(message, Span(path, number), "split it, or make it simpler")
    return GitIgnoreSpec.from_lines(filter(is_kept, lines))


def excluding(files: tuple[IgnoreFile, ...], absolute: str, is_folder: bool) -> str:
    """The file that excludes a path, or empty. `files` end with the innermost."""
    for file in reversed(files):
        local = absolute.removeprefix(file.prefix) + "/" * is_folder
        verdict = file.spec.check_file(local).include
        if verdict is not None:
            return file.path if verdict else ""
    return ""

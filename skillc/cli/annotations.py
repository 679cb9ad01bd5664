"""Diagnostics for CI: GitHub's workflow commands, and what SARIF shares with them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillc import paths
from skillc.cli.terminal import printable
from skillc.credentials import credential_in

Finding = dict[str, Any]
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_WITHHELD = "(left out, as it may quote a secret)"
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def github(findings: list[Finding], root: str) -> Iterator[str]:
    top = top_of_repository(root)
    for finding in findings:
        path = path_in_repository(root, top, finding["path"]) if finding["path"] else ""
        place = {"file": path} if path else {}
        if path and finding["line"]:
            place |= {"line": finding["line"], "endLine": finding["end_line"]}
            if finding["line"] == finding["end_line"]:  # GitHub takes columns only then
                place |= {"col": finding["column"], "endColumn": finding["end_column"]}
        properties = ",".join(
            f"{key}={printable(str(value).translate(_IN_PROPERTY))}"
            for key, value in (place | {"title": finding["code"]}).items()
        )
        message = printable(text_of(finding).translate(_IN_MESSAGE))
        yield f"::{_GITHUB_LEVELS[finding['severity']]} {properties}::{message}\n"


def text_of(finding: Finding) -> str:
    """A message may quote its source, so a line of it that has a secret is left out."""
    lines = filter(None, [finding["message"], finding["help"], *finding["notes"]])
    shown = [_WITHHELD if credential_in(line) else line for line in lines]
    return paths.readable("\n".join(shown))


def top_of_repository(root: str) -> Path:
    project = Path(root)
    return next((one for one in (project, *project.parents) if (one / ".git").exists()), project)


def path_in_repository(root: str, top: Path, path: str) -> str:
    """From the top and with links followed, as GitHub needs it. Empty for a file outside."""
    full = Path(os.path.normpath(os.path.join(root, path)))
    for one in (Path(os.path.realpath(full)), full):  # a link may lead out, or nowhere
        if one.is_relative_to(top) and (one == full or one.exists()):
            return one.relative_to(top).as_posix()
    return ""

"""Diagnostics for CI: SARIF 2.1.0, and GitHub's workflow commands."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skillc import __version__, paths
from skillc.cli.terminal import printable
from skillc.explanations import explanations, summary

Finding = dict[str, Any]
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def sarif(findings: list[Finding], root: str) -> dict[str, Any]:
    known, folder = explanations(), _folder_in_repository(root)
    # Code scanning refuses a result with no location, so those point here.
    default_path = "skillc.yaml" if Path(root, "skillc.yaml").exists() else "skill-src"
    rules = []
    for code in sorted({finding["code"] for finding in findings}):
        text = known.get(code, code)
        short, full = {"text": summary(text)}, {"text": text, "markdown": text}
        rules.append({"id": code, "shortDescription": short, "help": full})
    run = {
        "tool": {"driver": {"name": "skillc", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, folder, default_path) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, folder: str, default_path: str) -> dict[str, Any]:
    region = {"startLine": finding["line"] or 1}
    if finding["line"]:
        region["startColumn"] = finding["column"]
        region |= {"endLine": finding["end_line"], "endColumn": finding["end_column"]}
    uri = quote(paths.join(folder, finding["path"] or default_path), errors="replace")
    return {
        "ruleId": finding["code"],
        "level": finding["severity"],
        "message": {"text": _text(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def github(findings: list[Finding], root: str) -> Iterator[str]:
    folder = _folder_in_repository(root)
    for finding in findings:
        place = {"file": paths.join(folder, finding["path"])} if finding["path"] else {}
        if finding["line"]:
            place |= {"line": finding["line"], "endLine": finding["end_line"]}
            if finding["line"] == finding["end_line"]:  # GitHub takes columns only then
                place |= {"col": finding["column"], "endColumn": finding["end_column"]}
        properties = ",".join(
            f"{key}={printable(str(value).translate(_IN_PROPERTY))}"
            for key, value in (place | {"title": finding["code"]}).items()
        )
        message = printable(_text(finding).translate(_IN_MESSAGE))
        yield f"::{_GITHUB_LEVELS[finding['severity']]} {properties}::{message}\n"


def _text(finding: Finding) -> str:
    return "\n".join(filter(None, [finding["message"], finding["help"], *finding["notes"]]))


def _folder_in_repository(root: str) -> str:
    """Both formats name files from the top of the repository."""
    project = Path(root)
    top = next((one for one in (project, *project.parents) if (one / ".git").exists()), project)
    return paths.normal("", project.relative_to(top).as_posix())

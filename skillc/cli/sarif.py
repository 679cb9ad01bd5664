"""Diagnostics as SARIF 2.1.0, with all that GitHub's code scanning requires or recommends."""

import os
import sys
from collections import Counter
from functools import cache, partial
from typing import Any
from urllib.parse import quote

from skillc import __version__, paths
from skillc.cli.annotations import Finding, path_in_repository, text_of, top_of_repository
from skillc.cli.findings import lines_of
from skillc.credentials import credential_in
from skillc.explanations import explanations, summary
from skillc.filenames import CONFIG_FILE
from skillc.text import digest, one_line, shorten, without_figures

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "%SRCROOT%"
_MOST_RESULTS, _LONGEST_DESCRIPTION = 25_000, 1024  # GitHub's limits
_LONGEST_MESSAGE = 2000
# By level, the gravest first: GitHub's word for it, and how often such a finding is right.
_LEVELS = {
    "error": ("error", "very-high"),
    "warning": ("warning", "high"),
    "note": ("recommendation", "medium"),
}
# GitHub shows 7 and more as high, and 4 and more as medium.
_SECURITY = {"secret": "8.0", "literal-credential": "8.0", "hidden-unicode": "5.0"}
# Every result needs a file. One that has none points to the first of these that exists.
_STAND_INS = (CONFIG_FILE, "AGENTS.md", "CLAUDE.md", "README.md")


def sarif(findings: list[Finding], root: str) -> dict[str, Any]:
    gravest_first = sorted(findings, key=lambda one: [*_LEVELS].index(one["severity"]))
    if len(findings) > _MOST_RESULTS:
        print(f"code scanning takes only the gravest {_MOST_RESULTS:,} findings", file=sys.stderr)
        findings = gravest_first[:_MOST_RESULTS]
    levels = {one["code"]: one["severity"] for one in reversed(gravest_first)}
    known, codes = explanations(), sorted(levels)
    rules = [_rule(code, levels[code], known.get(code, code)) for code in codes]
    driver = {"name": "skillc", "version": __version__, "semanticVersion": __version__}
    results = _Results(root, codes, findings)
    run = {
        "tool": {"driver": driver | {"rules": rules}},
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The top of the repository."}}},
        "columnKind": "unicodeCodePoints",
        "results": [results.of(finding) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str, level: str, explanation: str) -> dict[str, Any]:
    severity, precision = _LEVELS[level]
    properties = {"tags": ["correctness"], "precision": precision, "problem.severity": severity}
    if code in _SECURITY:
        properties |= {"tags": ["security"], "security-severity": _SECURITY[code]}
    return {
        "id": code,
        "name": code.title().replace("-", ""),
        "shortDescription": {"text": shorten(summary(explanation), _LONGEST_DESCRIPTION)},
        "fullDescription": {"text": shorten(one_line(explanation), _LONGEST_DESCRIPTION)},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": level},
        "properties": properties,
    }


class _Results:
    def __init__(self, root: str, codes: list[str], findings: list[Finding]) -> None:
        self.codes = codes
        self._lines = cache(partial(lines_of, root))
        self._in_repository = cache(partial(path_in_repository, root, top_of_repository(root)))
        self._seen: Counter[tuple[str, str]] = Counter()
        candidates = [*_STAND_INS, *(one["path"] for one in findings if one["path"])]
        files = (path for path in candidates if os.path.isfile(os.path.join(root, path)))
        self._stand_in = next(filter(self._in_repository, files), CONFIG_FILE)

    def of(self, finding: Finding) -> dict[str, Any]:
        text = text_of(finding)
        if not finding["path"] or not self._in_repository(finding["path"]):
            finding = finding | {"path": self._stand_in, "line": 0}
        uri = quote(os.fsencode(self._in_repository(finding["path"])))
        artifact = {"uri": uri, "uriBaseId": _ROOT}
        place = {"artifactLocation": artifact, "region": self._region(finding)}
        # In SARIF, `{0}` stands for an argument.
        text = shorten(text, _LONGEST_MESSAGE).replace("{", "{{").replace("}", "}}")
        return {
            "ruleId": finding["code"],
            "ruleIndex": self.codes.index(finding["code"]),
            "level": finding["severity"],
            "message": {"text": text},
            "locations": [{"physicalLocation": place}],
            "partialFingerprints": {"primaryLocationLineHash": self._fingerprint(finding, uri)},
        }

    def _line(self, path: str, number: int) -> str:
        return b"".join(self._lines(path)[number - 1 : number]).decode(errors="replace")

    def _region(self, finding: Finding) -> dict[str, int]:
        """For a file as a whole, its first line."""
        if not finding["line"]:
            end = len(self._line(finding["path"], 1)) + 1
            return {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": end}
        start = {"startLine": finding["line"], "startColumn": finding["column"]}
        return start | {"endLine": finding["end_line"], "endColumn": finding["end_column"]}

    def _fingerprint(self, finding: Finding, uri: str) -> str:
        """It stays as lines move and figures change. A digest could give a password away."""
        line = self._line(finding["path"], finding["line"]) if finding["line"] else ""
        if not finding["length"] or credential_in(line):
            line = ""
        message = without_figures(text_of(finding).partition("\n")[0])
        sign = digest(paths.readable(f"{finding['code']}\n{message}\n{line.strip()}").encode())
        self._seen[uri, sign] += 1
        return f"{sign}:{self._seen[uri, sign]}"

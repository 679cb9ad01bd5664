"""Diagnostics for people: in full with their source line, or grouped by code.

They come in their JSON form, so that a build with nothing to do can repeat them cheaply.
"""

from __future__ import annotations

import os
import sys

from skillc.cli.terminal import display_width, paint, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TextIO

    Finding = dict[str, Any]

_WIDEST_LINE = 120
_MOST_ALIKE = 3  # warnings of one code that are shown in full


def location(finding: Finding) -> str:
    path, line = finding["path"], finding["line"]
    return f"{path}:{line}:{finding['column']}" if line else path or ""


def _heading(finding: Finding, stream: TextIO) -> str:
    label = paint(f"{finding['severity']}[{finding['code']}]", finding["severity"], stream)
    return f"{label}: {printable(finding['message'])}"


def lines_of(root: str, path: str) -> list[bytes]:
    full = os.path.realpath(os.path.join(root, path))
    if not (full.startswith(os.path.join(root, "")) and os.path.isfile(full)):
        return []
    with open(full, "rb") as file:
        return file.read(8 << 20).removeprefix(b"\xef\xbb\xbf").splitlines()


def print_in_full(findings: Iterable[Finding], root: str, stream: TextIO) -> None:
    path, lines = "", [b""]
    for finding in findings:
        from skillc.credentials import credential_in  # a quiet build does not load it

        if finding["line"] and finding["path"] != path:
            path, lines = finding["path"], lines_of(root, finding["path"])
        source = None
        if finding["length"] and 0 < finding["line"] <= len(lines):
            source = lines[finding["line"] - 1].decode(errors="replace").replace("\t", " ")
            if credential_in(source):
                source = None
        print("\n".join(_framed(finding, source, stream)), end="\n\n", file=stream)


def _framed(finding: Finding, source: str | None, stream: TextIO) -> list[str]:
    number = f"{finding['line']:>2}"
    margin, advice = " " * len(number), printable(finding["help"])
    lines = [_heading(finding, stream)]
    if finding["path"]:
        lines.append(f"{margin}--> {printable(location(finding))}")
    if source is not None:
        start = finding["column"] - 1
        skipped = start - 40 if start > _WIDEST_LINE - 20 else 0
        shown = printable(source[skipped : skipped + _WIDEST_LINE])
        before, marked = shown[: start - skipped], shown[start - skipped :][: finding["length"]]
        carets = paint("^" * max(1, display_width(marked)), finding["severity"], stream)
        pointer = f"{margin} | {' ' * display_width(before)}{carets} {advice}".rstrip()
        lines += [f"{margin} |", f"{number} | {shown}".rstrip(), pointer]
    elif advice:
        lines.append(f"{margin} = help: {advice}")
    return lines + [f"{margin} = {printable(note)}" for note in finding["notes"]]


def print_grouped(findings: list[Finding], root: str, stream: TextIO) -> None:
    """Errors in full. Of many warnings with one code the first few, and of many notes one line."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        if finding["severity"] != "error" and finding["path"]:
            groups.setdefault((finding["severity"], finding["code"]), []).append(finding)
    rests, notes = [], []
    for (severity, _), group in groups.items():
        if severity == "note" and len(group) > 1:
            notes.append(group)
        elif len(group) > _MOST_ALIKE + 1:
            rests.append(group[_MOST_ALIKE:])
    folded = {id(finding) for group in (*rests, *notes) for finding in group}
    print_in_full([one for one in findings if id(one) not in folded], root, stream)
    for rest in rests:
        files = list(dict.fromkeys(finding["path"] for finding in rest))
        where = ", ".join(files[:2]) + (" and elsewhere" if files[2:] else "")
        message = f"{len(rest):,} more, in {where}; `--all` shows each"
        print(_heading(rest[0] | {"message": message}, stream), end="\n\n", file=stream)
    for group in notes:
        print(_in_one_line(group, stream), file=stream)
    if notes:
        print("`--all` shows each note", end="\n\n", file=stream)


def _in_one_line(group: list[Finding], stream: TextIO) -> str:
    first, *others = group
    more = f"and {len(others):,} more" if others else ""
    where = ", ".join(filter(None, [printable(location(first)), more]))
    return _heading(first, stream) + (paint(f" ({where})", "dim", stream) if where else "")


def print_briefly(findings: list[Finding], root: str) -> None:
    """Errors in full; of the others, the first of each code, and every step to trust a project."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        is_step = finding["code"].endswith("-trust")
        topic = finding["message"] if is_step else finding["code"]
        if finding["severity"] != "error":
            groups.setdefault((finding["severity"], topic), []).append(finding)
    for group in groups.values():
        print(_in_one_line(group, sys.stderr), file=sys.stderr)
    print_in_full([one for one in findings if one["severity"] == "error"], root, sys.stderr)

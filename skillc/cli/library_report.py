"""What `add`, `update` and `remove` print."""

import sys

from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_in_full
from skillc.cli.review_report import print_review
from skillc.cli.terminal import paint, print_json_report, printable
from skillc.diagnostics import as_json_in_order
from skillc.libraries.changes import LibraryChange, LibraryOutcome, SkillChange

_MOST_LISTED = 30  # of the skills that ask for nothing new
_MOST_ASKING = 10  # of the added skills that ask for permissions


def report(outcome: LibraryOutcome, root: str, wants_json: bool, check: bool = False) -> int:
    changed = any(library.changed for library in outcome.libraries)
    findings = as_json_in_order(outcome.diagnostics)
    status = FAILED if check and changed else OK
    if wants_json:
        print_json_report(status == OK, findings, applied=not check, libraries=outcome.libraries)
        return status
    print_in_full(findings, root, sys.stderr)
    for library in outcome.libraries:
        print(_heading(library))
        _print_skills(library.skills)
    print_review(outcome.libraries)
    if changed or any(library.restored for library in outcome.libraries):
        print("run `skillc update` to take this" if check else "run `skillc build` next")
    elif not outcome.libraries:
        print("no library is pinned")
    return status


def _print_skills(skills: list[SkillChange]) -> None:
    """A long list is cut, but never by a skill that runs code or has begun to ask for more."""
    plain = [skill.name for skill in skills if not (skill.new_permissions or skill.runs)]
    added = [skill for skill in skills if skill.change == "added" and not skill.runs]
    asking = [skill.name for skill in added if skill.new_permissions]
    unlisted_asking = asking[_MOST_ASKING:]
    unlisted = {*plain[_MOST_LISTED:], *unlisted_asking}
    for skill in skills:
        if skill.name not in unlisted:
            print(_line(skill))
        for line in skill.runs:
            print(paint(printable(f"{'':12}{line}"), "warning"))
    if unlisted:
        of_them = f" ({len(unlisted_asking):,} asking for permissions)" if unlisted_asking else ""
        print(f"  and {len(unlisted):,} more{of_them}, which `--json` lists")


def _moved(old: str, new: str) -> str:
    return f"{old} -> {new}" if old and new and old != new else new or old


def _heading(library: LibraryChange) -> str:
    where = ", ".join(filter(None, [library.ref, library.path and f"{library.path}/"]))
    state = _moved(library.old_commit[:12], library.commit[:12]) if library.commit else "removed"
    if not library.changed:
        state += ", restored" if library.restored else ", up to date"
    elif not library.skills:
        state += ", with the same skills"
    name = paint(printable(library.git), "bold")
    return f"{name} ({printable(where)}): {state}" if where else f"{name}: {state}"


def _line(skill: SkillChange) -> str:
    words = [f"  {skill.change:<8}{skill.name}", _moved(skill.old_version, skill.version)]
    if skill.required_by:
        words.append(f"(required by {', '.join(skill.required_by)})")
    line = printable(" ".join(filter(None, words)))
    if not skill.new_permissions:
        return line
    asks = "now asks for" if skill.change == "changed" else "asks for"
    return f"{line}; " + paint(printable(f"{asks} {', '.join(skill.new_permissions)}"), "warning")

"""Which of `check`'s warnings are only notes, and which are said as one."""

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic
from skillc.engine.compile import Compilation
from skillc.fs.files import Files

DANGERS = ("secret", "hidden-unicode", "runs-at-load")
_FOR_ANY_SKILL = (*DANGERS, "never-loads", "hidden-file")
_MOST_NAMED = 10


def graded(compilation: Compilation, found: list[Diagnostic]) -> list[Diagnostic]:
    """Of several with one cause, the first in `found` stands for all."""
    return _joined(compilation.files, _noted_if_installed(compilation, found))


def _noted_if_installed(compilation: Compilation, found: list[Diagnostic]) -> list[Diagnostic]:
    """The next update would undo a change to such a skill."""
    if not any(map(_needs_an_edit, found)):
        return found
    from skillc.engine.installed import Installed

    installed, result = Installed(compilation), []
    for one in found:
        spans = [member.span for member in one.singly]
        if _needs_an_edit(one) and all(span and installed.has(span.path) for span in spans):
            notes = (*one.notes, "it was installed from elsewhere, so its author should mend it")
            members = tuple(replace(member, severity="note") for member in one.members)
            result.append(replace(one, severity="note", notes=notes, members=members))
        else:
            result.append(one)
    return result


def _needs_an_edit(one: Diagnostic) -> bool:
    return one.severity == "warning" and one.code not in _FOR_ANY_SKILL


def _joined(files: Files, found: list[Diagnostic]) -> list[Diagnostic]:
    groups: dict[object, list[Diagnostic]] = {}
    for number, one in enumerate(found):
        groups.setdefault(_cause(files, one) or number, []).append(one)
    result = []
    for first, *others in groups.values():
        if not others:
            result.append(first)
            continue
        notes = [_also(first, other) for other in others[:_MOST_NAMED]]
        if unnamed := others[_MOST_NAMED:]:
            notes.append(f"and {len(unnamed):,} more")
        result.append(replace(first, notes=(*first.notes, *notes), members=(first, *others)))
    return result


def _cause(files: Files, one: Diagnostic) -> tuple[str, ...] | None:
    """A file's links into one missing folder share one, and so do a folder's scripts."""
    if one.severity != "warning" or not one.span or one.members:
        return None
    if one.code == "broken-link":
        target = "" if paths.is_outside(one.cause) else one.cause
        missing = [folder for folder in paths.parents(target) if not files.probe(folder).kind]
        return (one.code, one.span.path, missing[-1]) if missing else None
    if one.code == "not-executable":
        return one.code, paths.parent(one.span.path)
    return None


def _also(first: Diagnostic, other: Diagnostic) -> str:
    if first.span and other.span and first.span.path == other.span.path:
        return f"at line {other.span.line}, {other.message}"
    return other.message

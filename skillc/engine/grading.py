"""Which of `check`'s warnings are only notes, and which are said as one."""

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic
from skillc.engine.compile import Compilation
from skillc.engine.deliberate import is_deliberate
from skillc.fs.files import Files

DANGERS = ("secret", "hidden-unicode", "runs-at-load")
_FOR_ANY_SKILL = (*DANGERS, "never-loads", "hidden-file")
_ABOUT_LINKS = ("never-loads", "unsafe-path")
# Only a build minds these. Where a tool drops a skill for its length, `never-loads` says so.
_OF_A_BUILD = ("long-description", "long-name", "long-compatibility", "needs-compiling")
_AFTER_LOADING = ("unsafe-path", "overlapping-description")  # moot for a file that never loads
_MOST_NAMED = 10


def graded(compilation: Compilation, found: list[Diagnostic]) -> list[Diagnostic]:
    """Of several with one cause, the first in `found` stands for all."""
    if compilation.request.as_it_lies:
        found = _without_a_build(found)
    found = [_as_note(one) if _is_meant(compilation, one) else one for one in found]
    return _joined(compilation.files, _noted_if_installed(compilation, found))


def _as_note(one: Diagnostic) -> Diagnostic:
    return replace(one, severity="note", members=tuple(map(_as_note, one.members)))


def _without_a_build(found: list[Diagnostic]) -> list[Diagnostic]:
    """With no project, `never-loads` alone speaks of what a tool passes over."""
    unread = [member for one in found if one.code == "never-loads" for member in one.singly]
    unloaded = {one.span.path for one in unread if one.span}
    result = []
    for one in found:
        if one.code in _OF_A_BUILD:
            result.append(_as_note(one))
        elif not (one.code in _AFTER_LOADING and one.span and one.span.path in unloaded):
            result.append(one)
    return result


def _is_meant(compilation: Compilation, one: Diagnostic) -> bool:
    if one.severity != "warning" or one.code in DANGERS:
        return False
    return all(is_deliberate(compilation, member) for member in one.singly)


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
            result.append(replace(_as_note(one), notes=notes))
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
        members = tuple(member for one in (first, *others) for member in one.singly)
        result.append(replace(first, notes=(*first.notes, *notes), members=members))
    return result


def _cause(files: Files, one: Diagnostic) -> tuple[str, ...] | None:
    """A file's links into one missing folder share one. So do a folder's scripts, and a top
    folder's symbolic links that lead nowhere or outside: one move breaks them all."""
    if one.severity != "warning" or not one.span:
        return None
    if one.code == "broken-link":
        missing = _missing_folder(files, one.cause)
        return (one.code, one.span.path, missing) if missing else None
    if one.code in _ABOUT_LINKS:
        kind, target = files.probe(one.span.path)
        if paths.is_outside(target) or (not kind and target != one.span.path):
            return one.code, one.span.path.partition("/")[0]
    if one.code == "not-executable":
        return one.code, paths.parent(one.span.path)
    return None


def _missing_folder(files: Files, path: str) -> str:
    """The outermost one above a path in the project, if any."""
    folders = () if paths.is_outside(path) else paths.parents(path)
    missing = [folder for folder in folders if not files.probe(folder).kind]
    return missing[-1] if missing else ""


def _also(first: Diagnostic, other: Diagnostic) -> str:
    if first.span and other.span and first.span.path == other.span.path:
        return f"at line {other.span.line}, {other.message}"
    return other.message

"""The lint on paths into one person's home folder. Others, such as `/etc/hosts`, are portable."""

import re
from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, Severity, Span

_HOME = re.compile(
    r"/(?:(?<![\w.:}>)*~-]/)|(?<=file:///))(?:Users|home)/([A-Za-z][\w.-]*)/[\w.]"
    r"|:\\{1,2}Users\\+(\w[\w.-]*)\\"
)
_PATH_END = re.compile(r"[.,;:!?]{0,3}(?:[\s\"'`<>)\]]|\Z)")
# Nobody in particular, or an account that an image or a CI service always has.
_ANYONE = re.compile(
    r"(?i)(?:your|my|some|the|app|test).*|.*(?:user|name)s?\d?|me|you|x+|foo|example|public|shared"
    r"|default|admin\w*|node|ubuntu|runner|linuxbrew|vscode|jovyan|deploy|dev|developer|site|www"
    r"|agent|claude|sandbox|project|demo|alice|bob|j(?:ohn|ane)?[._]?(?:doe|smith)?|."
)
_INTO_SKILLS = re.compile(r"[/\\]skills[/\\]")
_FOLLOWED = re.compile(r"(?:\]\((?:file://)?|\b(?:cd|source|python3?|bash|node) [\"']?)$")
_ASSIGNED = re.compile(r"(?:[=(]|:-) ?r?[\"']?$")
_REMARK = re.compile(r"#|//\s|^\s*\*|>>>|e\.g\.|[Ee]xample")
_PROGRAMS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1")
_TESTS = re.compile(r"(?:^|[/_.])(?:test|spec|eval|fixture|example)s?[/_.][^/]*(?:/[^/]*)?$")


def home_paths(text: str, span: Span) -> Iterator[Diagnostic]:
    """One for a file: a warning if the path is used, and a note if it may be only an example."""
    if "/home/" not in text and "/Users/" not in text and "\\Users\\" not in text:
        return
    places = []
    for found in _HOME.finditer(text):
        if not _ANYONE.fullmatch(found[1] or found[2]):
            start = max(0, found.start() - 1) if found[2] else found.start()  # with the drive
            places.append((start, next(_PATH_END.finditer(text, found.end())).start()))
            if _is_used(text, *places[-1], span.path):
                yield _finding("warning", span.within(text, *places[-1]))
                return
    if places:
        yield _finding("note", span.within(text, *places[0]))


def _is_used(text: str, start: int, end: int, file: str) -> bool:
    before = text[max(0, start - 80) : start].rpartition("\n")[2]
    if _TESTS.search(file) or _REMARK.search(before):
        return False
    if file.endswith(_PROGRAMS) and _ASSIGNED.search(before):
        return True
    return bool(_FOLLOWED.search(before) or _INTO_SKILLS.search(text, start, end))


def _finding(severity: Severity, span: Span) -> Diagnostic:
    message = "this path is in one person's home folder, so it fails for anyone else"
    advice = "start it from the skill's folder, the project or `~`"
    return Diagnostic(severity, "absolute-path", message, span, advice)

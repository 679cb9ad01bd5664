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
# Servers and images keep services and data under `/home` too, so there a person must show.
_OF_A_PERSON = re.compile(
    r"(?i)/home/[^/]+/(?:desktop|documents|downloads|projects?|code|dev|git|github|repos?)/"
)
_LINKED = ("](", "](file://")
_RUN = re.compile(r"\b(?<!\|\| )(?:cd|source|python3?|bash|node) [\"']?$")  # but not as a fallback
# A path alone on its line is one of several to try.
_ASSIGNED = re.compile(r"(?:=|:-) ?(?:[\w.]+\()?r?[\"']?$")
_REMARK = re.compile(r"#|(?<![:/])//|/\*|^\s*\*|>>>|e\.g\.|[Ee]xample")
_LONGEST_LINE = 400
_PROGRAMS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1")
_TESTS = re.compile(r"(?:^|[/_.])(?:test|spec|eval|fixture|example)s?[/_.][^/]*(?:/[^/]*)?$")


def home_paths(text: str, span: Span, is_instructions: bool) -> Iterator[Diagnostic]:
    """One for a file: a warning if the path is used, and a note if it may be only an example."""
    if "/home/" not in text and "/Users/" not in text and "\\Users\\" not in text:
        return
    places = []
    for found in _HOME.finditer(text):
        if not _ANYONE.fullmatch(found[1] or found[2]):
            start = max(0, found.start() - 1) if found[2] else found.start()  # with the drive
            end = next(_PATH_END.finditer(text, found.end())).start()
            places.append((start, end))
            if _is_used(text, start, end, span.path, is_instructions):
                yield _finding("warning", span.within(text, start, end))
                return
    if places:
        yield _finding("note", span.within(text, *places[0]))


def _is_used(text: str, start: int, end: int, file: str, is_instructions: bool) -> bool:
    """By instructions or a program. A skill's other files may be old plans, reports or copies."""
    path, before = text[start:end], text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
    is_into_skills = bool(_INTO_SKILLS.search(path))
    if path.startswith("/home/") and not is_into_skills and not _OF_A_PERSON.match(path):
        return False
    if _TESTS.search(file) or _REMARK.search(before):
        return False
    is_run = bool(_RUN.search(before))
    if is_instructions:
        return is_run or is_into_skills or before.endswith(_LINKED)
    is_used = file.endswith(_PROGRAMS) and bool(is_run or _ASSIGNED.search(before))
    return is_used and not _is_in_long_remark(text, start)


def _is_in_long_remark(program: str, position: int) -> bool:
    """In a docstring, or in a comment of several lines."""
    if program.count('"""', 0, position) % 2:
        return True
    opening = max(program.rfind("\n/*", 0, position), program.rfind("/**\n", 0, position))
    return opening > program.rfind("*/", 0, position)


def _finding(severity: Severity, span: Span) -> Diagnostic:
    message = "this path is in one person's home folder, so it fails for anyone else"
    advice = "start it from the skill's folder, the project or `~`"
    return Diagnostic(severity, "absolute-path", message, span, advice)

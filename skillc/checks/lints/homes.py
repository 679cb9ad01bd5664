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
_REMARK = re.compile(r"#|e\.g\.|[Ee]xample")
_LONGEST_LINE = 400


def home_paths(text: str, span: Span, is_instructions: bool) -> Iterator[Diagnostic]:
    """One for a file. It is a warning where instructions send the agent to a skill's files.

    Any other path is as often an example, a record, a service's or a personal script's.
    """
    if "/home/" not in text and "/Users/" not in text and "\\Users\\" not in text:
        return
    places = []
    for found in _HOME.finditer(text):
        if not _ANYONE.fullmatch(found[1] or found[2]):
            start = max(0, found.start() - 1) if found[2] else found.start()  # with the drive
            end = next(_PATH_END.finditer(text, found.end())).start()
            places.append((start, end))
            if is_instructions and _leads_into_skill(text, start, end):
                yield _finding("warning", span.within(text, start, end))
                return
    if places:
        yield _finding("note", span.within(text, *places[0]))


def _leads_into_skill(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
    return bool(_INTO_SKILLS.search(text, start, end)) and not _REMARK.search(before)


def _finding(severity: Severity, span: Span) -> Diagnostic:
    message = "this path is in one person's home folder, so it fails for anyone else"
    advice = "start it from the skill's folder, the project or `~`"
    return Diagnostic(severity, "absolute-path", message, span, advice)

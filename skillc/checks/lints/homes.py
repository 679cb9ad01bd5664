"""The lint on paths into one person's home folder. Others, such as `/etc/hosts`, are portable."""

import re
from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, Span, note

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


def home_paths(text: str, span: Span) -> Iterator[Diagnostic]:
    """One for a file. Only a note: it is as often an example, a service's, or in a skill that its
    author alone uses."""
    if "/home/" not in text and "/Users/" not in text and "\\Users\\" not in text:
        return
    for found in _HOME.finditer(text):
        if not _ANYONE.fullmatch(found[1] or found[2]):
            start = max(0, found.start() - 1) if found[2] else found.start()  # with the drive
            end = next(_PATH_END.finditer(text, found.end())).start()
            message = "this path is in one person's home folder, so it fails for anyone else"
            advice = "start it from the skill's folder, the project or `~`"
            yield note("absolute-path", message, span.within(text, start, end), advice)
            return

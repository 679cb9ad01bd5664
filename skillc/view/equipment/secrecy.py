"""Commands and addresses from people's settings, made fit for a terminal or a pull request."""

from skillc import lazy
from skillc.checks.lints.contents import secrets
from skillc.diagnostics import Span

HIDDEN = "***"
_NOT_A_VARIABLE = r"""(?![$%{<]|\*\*\*)"""
_VALUE = rf"""{_NOT_A_VARIABLE}[^\s"'&@]+"""
_NAME = r"(?:token|secret|passw(?:or)?d|api[-_]?key|access[-_]?key|credentials?)"
# The first group stays.
_CREDENTIALS = (
    lazy.pattern(rf"(?i)(\b(?:Bearer|Basic) +){_VALUE}"),
    lazy.pattern(rf"""(?i)((?:{_NAME}|[?&]key)(?:=|"?: ?)["']?){_VALUE}"""),
    lazy.pattern(rf"""(?i)((?<!\S)--[\w-]{{0,40}}{_NAME} +["']?)(?!-){_VALUE}"""),
    lazy.pattern(rf"(://[^\s/:@]*:){_NOT_A_VARIABLE}[^\s/@]+(?=@)"),
)
_WORD = lazy.pattern(r"""[^\s"'=]{20,}""")


def without_secrets(text: str) -> str:
    for pattern in _CREDENTIALS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    return _WORD.sub(lambda word: HIDDEN if any(secrets(word[0], Span(""))) else word[0], text)

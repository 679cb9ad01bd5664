"""Skill names, references to them, and file names that every system can hold."""

import re
import unicodedata

from skillc import lazy
from skillc.text import digest

NAME_LIMIT = 64
PORTABLE_NAME = lazy.pattern(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_REQUIREMENT = lazy.pattern(
    r"(\w[\w.-]*)(?:\s*@\s*|\s+|(?=[<>=!~^])|$)([<>=!~^\d][\w\s.,*<>=!~^+-]*)?"
)
_WINDOWS_RESERVED = lazy.pattern(
    r'/(?:con|prn|aux|nul|com[1-9]|lpt[1-9])[./]|<|>|:|"|\||\?|\*|\./| /'
)


def slug(name: str) -> str:
    """The name as tools accept it: `team-ops.TypeError_fix` is `team-ops-typeerror-fix`."""
    if not PORTABLE_NAME.fullmatch(name):
        name = "-".join(re.findall(r"[a-z0-9]+", _without_accents(name)))
    return name[:NAME_LIMIT].rstrip("-")


def name_for_file(stem: str) -> str:
    """For a rule or command: `git/commit` is `git-commit`. Any stem gets a usable name."""
    name = slug(stem)
    if not has_ascii_form(stem):
        return slug(f"{name[:50] or 'rule'}-{digest(stem.encode(errors='replace'))[:6]}")
    return f"{name}-rule" if is_reserved_on_windows(name) else name


def has_ascii_form(name: str) -> bool:
    if PORTABLE_NAME.fullmatch(name):
        return True
    letters = [letter for letter in _without_accents(name) if letter.isalnum()]
    return bool(letters) and all(letter.isascii() for letter in letters)


def _without_accents(name: str) -> str:
    if name.isascii():
        return name.lower()
    parts = unicodedata.normalize("NFKD", name.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def split_requirement(text: str) -> tuple[str, str]:
    """`git-commit >=1.2,<2` as a name and a range, which may be empty."""
    match = _REQUIREMENT.fullmatch(text)
    if not match:
        raise ValueError("a skill's name with an optional range, such as `git-commit >=1.2,<2`")
    return match[1], (match[2] or "").strip()


def is_reserved_on_windows(path: str) -> bool:
    return bool(_WINDOWS_RESERVED.search(f"/{path.lower()}/"))


def folded(path: str) -> str:
    """Equal for two paths that macOS or Windows would take for one."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()

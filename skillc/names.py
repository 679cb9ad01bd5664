"""Skill names, references to them, and file names that every system can hold."""

import re
import unicodedata

from skillc import lazy
from skillc.text import digest

NAME_LIMIT = 64
_MARK_LENGTH = 4
PORTABLE_NAME = lazy.pattern(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_REQUIREMENT = lazy.pattern(
    r"((?:agent:|mcp:|hook:)?\w(?:[\w.-]|[^\x00-\x7f\s])*)"
    r"(?:\s*@\s*|\s+|(?=[<>=!~^])|$)([<>=!~^\d][\w\s.,*<>=!~^+-]*)?"
)
_WINDOWS_RESERVED = lazy.pattern(
    r'/(?:con|prn|aux|nul|com[1-9]|lpt[1-9])[./]|<|>|:|"|\||\?|\*|\./| /'
)


def slug(name: str) -> str:
    """The name as tools accept it: `team-ops.TypeError_fix` is `team-ops-typeerror-fix`."""
    return _transliterated(name) if is_in_other_script(name) else ascii_part(name)


def ascii_part(name: str) -> str:
    """Without the letters of other scripts: that of `api-文档` is `api`."""
    if not PORTABLE_NAME.fullmatch(name):
        name = "-".join(re.findall(r"[a-z0-9]+", _without_accents(name)))
    return name[:NAME_LIMIT].rstrip("-")


def is_in_other_script(name: str) -> bool:
    """Whether it has a letter that is not ASCII even without its accents."""
    if name.isascii():
        return False
    return any(one.isalnum() and not one.isascii() for one in _without_accents(name))


def spelled(name: str) -> str:
    """Like `slug`, but in its own script: `API 文档` is `api-文档`."""
    if not is_in_other_script(name):
        return ascii_part(name)
    # Before folding, so that `ℌ` is a capital; after it, because folding may split a letter.
    lowercase = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    words = [""]
    for character in lowercase:
        # A mark belongs to its letter. The invisible one after an emoji has none.
        is_mark = unicodedata.category(character).startswith("M")
        if character.isalnum() or (is_mark and words[-1]):
            words[-1] += character
        else:
            words.append("")
    return "-".join(filter(None, words))


def _transliterated(name: str) -> str:
    """Many words sound alike, so it ends in a mark that depends on the spelling alone."""
    from anyascii import anyascii

    spelling, sounds = spelled(name), []
    for letter in spelling:
        sound = anyascii(letter).replace("'", "").replace("`", "")
        # Chinese and Korean have a syllable to a character, and those come with a capital.
        sounds.append(f"-{sound}-" if sound[:1].isupper() else sound)
    return marked(ascii_part("".join(sounds)) or "skill", spelling)


def marked(name: str, spelling: str) -> str:
    """With an ending that tells it from the other spellings of one name."""
    words = name[: NAME_LIMIT - _MARK_LENGTH - 1].rstrip("-")
    return f"{words}-{digest(spelling.encode(errors='replace'))[:_MARK_LENGTH]}"


def name_for_file(stem: str) -> str:
    """For a rule or command: `git/commit` is `git-commit`. Any stem gets a usable name."""
    name = slug(stem)
    if not name:
        return f"rule-{digest(stem.encode(errors='replace'))[:6]}"
    return f"{name}-rule" if is_reserved_on_windows(name) else name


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


def as_any_system_reads(name: str) -> str:
    """macOS and Windows take `.GIT.` and `.git:x` for `.git`."""
    return name.lower().partition(":")[0].rstrip(". ")


def is_git_folder(name: str) -> bool:
    return as_any_system_reads(name) in (".git", "git~1")


def is_reserved_on_windows(path: str) -> bool:
    return bool(_WINDOWS_RESERVED.search(f"/{path.lower()}/"))


def folded(path: str) -> str:
    """Equal for two paths that macOS or Windows would take for one."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()

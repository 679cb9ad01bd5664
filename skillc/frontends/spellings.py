"""What `targets/spellings.yaml` may say: how tools spell arguments, commands, files and folders."""

from functools import cache
from typing import Annotated, Literal

from msgspec.structs import astuple

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts

SOURCE, WORDS = "source", "words"
SLOT = "…"
SpellingName = Literal[
    "words", "source", "claude", "claude-command", "copilot", "vscode", "gemini", "opencode"
]


class Spelling(Record, frozen=True):
    arguments: Annotated[str, Key("All the arguments.")] = ""
    first: Annotated[Literal["", "0", "1"], Key("The number, after `$`, of the first.")] = ""
    named: Annotated[str, Key("An argument, by name.")] = ""
    command: Annotated[str, Key("A command that it runs at load.")] = ""
    file: Annotated[str, Key("A file whose text it pulls in.")] = ""
    folder: Annotated[str, Key("The skill's folder.")] = ""
    escapes: Annotated[bool, Key("Whether a backslash keeps `$1` as it is.")] = False
    expands: Annotated[str, Key("A pattern for text that cannot be kept from it.")] = ""
    borrowed_from: Annotated[str, Key("A spelling that this is a part of.")] = ""


class Spellings(Record, frozen=True):
    spellings: Annotated[dict[str, Spelling], Key("By name.")] = {}


@cache
def _known() -> dict[str, Spelling]:
    return read_descriptor(Spellings, "targets/spellings.yaml").spellings


def spelling(name: str) -> Spelling:
    return _known()[name]


def without_borrowers(names: set[str]) -> set[str]:
    """A tool that has a part of another's spelling gets its arguments from the whole too."""
    return {name for name in names if spelling(name).borrowed_from not in names}


@cache
def shared_by(names: Texts) -> Spelling:
    """What all of them spell alike."""
    values = []
    for nothing, *theirs in zip(*(astuple(spelling(one)) for one in (WORDS, *names)), strict=True):
        values.append(theirs[0] if len(set(theirs)) == 1 else nothing)
    return Spelling(*values)

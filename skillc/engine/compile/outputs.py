"""All that skillc writes is a file, a section of a shared text, or a key of a settings file."""

from collections.abc import Callable

from msgspec import Struct

from skillc.backends.tools import Tool
from skillc.ir import Record


class File(Record, frozen=True, array_like=True):
    path: str
    digest: str
    executable: bool = False
    asset: str = ""  # the file that it is a copy of
    private: int = 0  # the permission bits that it may not have


class Section(Record, frozen=True):
    """One part of skillc's block, in a file that people write in too."""

    path: str
    name: str
    text: str
    private: int = 0


class SettingsKey(Record, frozen=True):
    """One value in the list under a tool's setting."""

    path: str
    tool: Tool
    value: str


class ItemFiles(Struct, frozen=True, gc=False):
    """The files of one item, or the index. They are written together or not at all."""

    source: str
    files: tuple[File, ...]
    text_of: Callable[[File], bytes]  # for those that are no copies


class Outputs(Struct, frozen=True):
    files: list[ItemFiles] = []
    sections: list[Section] = []  # in reading order
    keys: list[SettingsKey] = []
    places: set[str] = set()  # the folders and shared files that hold them

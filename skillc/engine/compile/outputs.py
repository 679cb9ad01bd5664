"""All that skillc writes is a file, a section of a shared text, or a part of a settings file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct

from skillc.backends import blocks, entries, settings
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.edit import Document
from skillc.fs.decoding import decode_as_is
from skillc.fs.digests import content_digest
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.ir import Record, Texts

ALL_HOOKS = "all hooks"  # in place of a source, for what several hooks share
ALL_SKILLS = "all skills"  # likewise, for an index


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


class SettingsEntry(Record, frozen=True):
    """One server or hook in a settings file: a key's value, or an item of the list there."""

    path: str
    keys: Texts
    value: Any  # JSON data
    item: str  # the key of the item that it is for, such as `mcp:tracker`
    source: str
    is_in_list: bool = False
    private: int = 0

    def described(self) -> entries.OwnedEntry:
        return entries.described(self.item, self.source, self.keys, self.value, self.is_in_list)


def _present(files: Files, path: str) -> bytes:
    return files.read_bytes(path) if files.probe(path).kind == "file" else b""


def add_entries(tree: Overlay, wanted: list[SettingsEntry]) -> None:
    """To a tree that has none of skillc's. As in a build, a person's entry stays."""
    by_path: dict[str, dict[tuple[Texts, str], SettingsEntry]] = {}
    for one in wanted:
        distinct = by_path.setdefault(tree.probe(one.path).real, {})
        distinct.setdefault((one.keys, entries.value_digest(one.value)), one)
    for path, distinct in by_path.items():
        with suppress(SkillcError):  # a build reports broken settings
            document = Document(decode_as_is(_present(tree, path), path), path)
            additions = entries.Additions(document)
            for one in distinct.values():
                entry = one.described()
                if not additions.is_taken(entry) and not entries.position(document, entry):
                    with suppress(SkillcError):
                        additions.add(entry, one.value, [])
            if (text := additions.document().text) != document.text:
                tree.write(path, text.encode())


def with_shared_parts(tree: Files, sections: list[Section], keys: list[SettingsKey]) -> Overlay:
    """A tree that has none of skillc's sections and keys, with these."""
    overlay = Overlay(tree)
    by_path: dict[str, dict[str, str]] = {}
    for section in sections:
        by_path.setdefault(section.path, {})[section.name] = section.text
    for path, texts in by_path.items():
        overlay.write(path, blocks.with_sections(_present(overlay, path), None, texts))
    for key in keys:
        if setting := key.tool.project.setting:
            text = decode_as_is(_present(overlay, key.path), key.path)
            text, _ = settings.with_entry(text, key.path, setting.key, key.value, setting.default)
            overlay.write(key.path, text.encode())
    return overlay


class ItemFiles(Struct, frozen=True, gc=False):
    """The files of one item, or the index. They are written together or not at all."""

    source: str
    files: tuple[File, ...]
    text_of: Callable[[File], bytes]  # for those that are no copies
    is_of_original: bool = False  # its source is in place


def text_files(
    source: str,
    texts: dict[str, str],
    private: int = 0,
    *,
    executable: bool = False,
    is_of_original: bool = False,
) -> ItemFiles:
    """The files of an item whose `texts`, by path, are at hand."""
    contents = {path: text.encode() for path, text in texts.items()}
    files = []
    for path, content in contents.items():
        files.append(File(path, content_digest(content), executable, private=private))
    return ItemFiles(source, tuple(files), lambda file: contents[file.path], is_of_original)


class Shortfall(Struct, frozen=True):
    """A subagent, server or hook that a tool does not get as written, silenced or not."""

    folder: str  # of the project or package
    key: str
    tool: str
    code: str  # of the diagnostic that tells of it


class Outputs(Struct, frozen=True):
    files: list[ItemFiles] = []
    sections: list[Section] = []  # in reading order
    keys: list[SettingsKey] = []
    places: set[str] = set()  # the folders and shared files that hold them
    diagnostics: list[Diagnostic] = []
    entries: list[SettingsEntry] = []
    shortfalls: list[Shortfall] = []

    def absorb(self, other: "Outputs") -> None:
        self.files.extend(other.files)
        self.sections.extend(other.sections)
        self.keys.extend(other.keys)
        self.places.update(other.places)
        self.diagnostics.extend(other.diagnostics)
        self.entries.extend(other.entries)
        self.shortfalls.extend(other.shortfalls)

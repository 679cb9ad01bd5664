"""skillc's own files and entries for subagents, servers and hooks, as they are on disk."""

from collections.abc import Iterable
from contextlib import suppress

from skillc import paths
from skillc.backends.registry import is_safe_place
from skillc.clients.copying import inside_bytes
from skillc.clients.turn import FileSet
from skillc.diagnostics import SkillcError
from skillc.edit.document import Document
from skillc.engine.compile import Compilation
from skillc.engine.project import AuthoredFiles
from skillc.fs.files import Files


def equipment_files(compilation: Compilation, beside: FileSet) -> dict[str, bytes]:
    """For all tools, since they read each other's. `beside` has the rest of the copy."""
    files, outputs = compilation.files, compilation.equipment
    found = {}
    for item in outputs.files:
        for file in item.files:
            if (data := inside_bytes(files, file.path)) is not None:
                found[file.path] = data
    authored = AuthoredFiles(compilation.project, compilation.records)
    for path in {entry.path for entry in outputs.entries}:
        entries = [entry for entry in outputs.entries if entry.path == path]
        with suppress(SkillcError):  # nor could the tool read it
            on_disk = _document(inside_bytes(files, path), path)
            persons = _document(inside_bytes(authored, path), path)
            copy = _document(beside.get(path), path)
            for keys in dict.fromkeys(entry.keys for entry in entries):
                value = on_disk.get(keys)
                if isinstance(value, list):
                    wanted = [entry.value for entry in entries if entry.keys == keys]
                    theirs = persons.get(keys) or []
                    value = [one for one in value if one in wanted or one not in theirs]
                if value:
                    copy = copy.set(keys, value)
            if copy.text:
                found[path] = copy.text.encode()
    return found


def _document(data: bytes | str | None, path: str) -> Document:
    return Document(data.decode(errors="replace") if isinstance(data, bytes) else "", path)


def blank_scripts(files: Files, words: Iterable[str], folder: str) -> dict[str, bytes]:
    """An empty file for each word that names one of the project's, from the root or `folder`."""
    found = {}
    for word in words:
        for path in {paths.normal("", word), paths.normal(folder, word)}:
            if is_safe_place(path) and files.probe(path).kind == "file":
                found[path] = b""
    return found

"""What skillc wrote for subagents, servers and hooks, as it is on disk. None of a person's comes."""

from collections.abc import Iterable
from contextlib import suppress

from skillc import paths
from skillc.backends.registry import is_safe_place
from skillc.clients.copying import inside_bytes
from skillc.diagnostics import SkillcError
from skillc.edit.document import Document
from skillc.engine.compile import Compilation
from skillc.fs.files import Files


def equipment_files(compilation: Compilation, beside: dict[str, bytes | str]) -> dict[str, bytes]:
    """For all tools, since they read each other's. `beside` has the rest of the copy."""
    files, outputs = compilation.files, compilation.equipment
    found = {}
    for item in outputs.files:
        for file in item.files:
            if (data := inside_bytes(files, file.path)) is not None:
                found[file.path] = data
    for path in {entry.path for entry in outputs.entries}:
        base = beside.get(path)
        with suppress(SkillcError):  # nor could the tool read it
            on_disk = Document((inside_bytes(files, path) or b"").decode(errors="replace"), path)
            copy = Document(base.decode() if isinstance(base, bytes) else "", path)
            for entry in (one for one in outputs.entries if one.path == path):
                value = on_disk.get(entry.keys)
                if entry.is_in_list:
                    for _ in range(value.count(entry.value) if isinstance(value, list) else 0):
                        copy = copy.append(entry.keys, entry.value)
                elif value is not None:
                    copy = copy.set(entry.keys, value)
            if copy.text:
                found[path] = copy.text.encode()
    return found


def blank_scripts(files: Files, words: Iterable[str], folder: str) -> dict[str, bytes]:
    """An empty file for each word that names one of the project's, from the root or `folder`."""
    found = {}
    for word in words:
        for path in {paths.normal("", word), paths.normal(folder, word)}:
            if is_safe_place(path) and files.probe(path).kind == "file":
                found[path] = b""
    return found

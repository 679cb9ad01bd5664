"""Small changes to a file that a person wrote, with the rest of it kept."""

from collections.abc import Callable

from skillc.authoring.tree import Value
from skillc.edit import Document
from skillc.fs.decoding import decode

_BOM = b"\xef\xbb\xbf"


def patched(data: bytes, path: str, change: Callable[[str], str]) -> bytes:
    """`change` sees `\\n` and no BOM. The file keeps its own."""
    text = decode(data, path)
    if (new := change(text)) == text:
        return data
    newline = "\r\n" if b"\r\n" in data else "\n"
    return _BOM * data.startswith(_BOM) + new.replace("\n", newline).encode()


def with_frontmatter(text: str, path: str, values: dict[str, Value | None]) -> str:
    """None removes a key."""
    if not values:
        return text
    document = Document(text, path, "frontmatter")
    for key, value in values.items():
        document = document.remove((key,)) if value is None else document.set((key,), value)
    return document.text

"""Small changes to a file that a person wrote, with the rest of it kept."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable

from skillc.authoring.tree import Value
from skillc.edit import Document
from skillc.fs.decoding import decode


def patched(data: bytes, path: str, change: Callable[[str], str]) -> bytes:
    """`change` sees `\\n` and no BOM. The file keeps its own."""
    text = decode(data, path)
    if (new := change(text)) == text:
        return data
    encoding = "utf-8-sig" if data.startswith(BOM_UTF8) else "utf-8"
    lines, endings = new.split("\n"), re.findall("\r\n?|\n", data.decode())
    if len(lines) == len(endings) + 1:  # each line keeps its own, where a file mixes them
        return "".join(map(str.__add__, lines, [*endings, ""])).encode(encoding)
    newline = "\r\n" if b"\r\n" in data else "\n"
    return newline.join(lines).encode(encoding)


def with_frontmatter(text: str, path: str, values: dict[str, Value | None]) -> str:
    """Sets keys in a Markdown file's frontmatter. A value of None removes its key."""
    if not values:
        return text
    document = Document(text, path, "frontmatter")
    for key, value in values.items():
        document = document.remove((key,)) if value is None else document.set((key,), value)
    return document.text

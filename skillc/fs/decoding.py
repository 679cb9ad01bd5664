"""Bytes as text."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable

from skillc.diagnostics import SkillcError, Span, error


def decode_as_is(data: bytes, path: str) -> str:
    """With its BOM and line endings, for a file that is written back."""
    decode(data, path)
    return data.decode()


def decode(data: bytes, path: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as problem:
        at = problem.start + len(data) - len(problem.object)
        before = data[:at].decode("utf-8-sig")
        span = Span(path, 1).within(before, len(before), len(before))
        message = f"{path} is not UTF-8: it has the byte 0x{data[at]:02X} here"
        raise SkillcError(error("not-utf8", message, span, "save it as UTF-8")) from None
    if "\0" in text[:4]:
        message = f"{path} is not UTF-8: it looks like UTF-16"
        raise SkillcError(error("not-utf8", message, Span(path, 1), "save it as UTF-8"))
    return with_plain_newlines(text)


def with_plain_newlines(text: str) -> str:
    return re.sub("\r\n?", "\n", text) if "\r" in text else text


def patched(data: bytes, path: str, change: Callable[[str], str]) -> bytes:
    """`change` sees `\\n` and no BOM. The file keeps its own."""
    text = decode(data, path)
    if (new := change(text)) == text:
        return data
    return encoded_like(data, new)


def encoded_like(data: bytes, new: str) -> bytes:
    """A text with the BOM and the line endings of the file that it was made from."""
    encoding = "utf-8-sig" if data.startswith(BOM_UTF8) else "utf-8"
    old = data.decode("utf-8-sig")
    endings = re.findall("\r\n?|\n", old)
    if len(set(endings)) > 1:
        return _with_mixed_endings(old, endings, new).encode(encoding)
    return new.replace("\n", endings[0] if endings else "\n").encode(encoding)


def _with_mixed_endings(old: str, old_endings: list[str], new: str) -> str:
    """A line keeps its ending if it stays, or is changed in place. Others end as the first does."""
    from difflib import SequenceMatcher

    old_lines = with_plain_newlines(old).split("\n")[:-1]
    *lines, unended = new.split("\n")
    usual = "\r\n" if old_endings[0] == "\r\n" else "\n"
    endings = [usual] * len(lines)
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_lines, lines).get_opcodes():
        if old_end - old_start == end - start:
            endings[start:end] = old_endings[old_start:old_end]
    return "".join(map(str.__add__, lines, endings)) + unended

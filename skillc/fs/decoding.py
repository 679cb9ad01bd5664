"""Bytes as text."""

import re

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
    return re.sub("\r\n?", "\n", text) if "\r" in text else text

"""Arithmetic on project paths, which are relative and written with `/` on every system."""

import posixpath
import sys
from collections.abc import Container, Iterable, Iterator


def join(folder: str, path: str) -> str:
    """The project's own folder is the empty path."""
    return f"{folder}/{path}" if folder and path and not is_absolute(path) else path or folder


def normal(folder: str, path: str) -> str:
    joined = posixpath.normpath(join(folder, path) or ".")
    return "" if joined == "." else joined


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base(path: str) -> str:
    return path.rpartition("/")[2]


def parents(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, without the project's own."""
    while path := parent(path):
        yield path


def folders_above(files: Iterable[str]) -> set[str]:
    """The `parents` of them all."""
    found: set[str] = set()
    while files := {path.rpartition("/")[0] for path in files} - found - {""}:
        found |= files
    return found


def is_absolute(path: str) -> bool:
    return path[:1] == "/" or path[1:3] == ":/"


def is_outside(path: str) -> bool:
    return is_absolute(path) or path == ".." or path.startswith("../")


def is_within(path: str, folder: str) -> bool:
    return path == folder or (path.startswith(folder + "/") if folder else not is_outside(path))


def nearest(path: str, known: Container[str]) -> str:
    """The path itself or the innermost folder above it that is known. Else the project's own."""
    return next((step for step in (path, *parents(path)) if step in known), "")


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path. Neither may have `.` or `..` in it."""
    to, start = (part.strip("/").split("/") if part.strip("/") else [] for part in (path, folder))
    shared = len(posixpath.commonprefix([to, start]))
    return "/".join([".."] * (len(start) - shared) + to[shared:]) or "."


def decoded(data: bytes) -> str:
    """As `os.fsdecode`, which on Windows refuses bytes that are not UTF-8."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def encoded(text: str) -> bytes:
    """The bytes that `decoded` was given."""
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def readable(name: str) -> str:
    """A file's name need not be UTF-8, but a report must."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def unanchored(path: str) -> str:
    """An absolute path, as one that can lie below another folder."""
    return path.replace(":/", "/", 1).lstrip("/") if is_absolute(path) else path

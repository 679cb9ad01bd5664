"""Finding a tool's logs, and opening them as sessions. Nothing is written, not even a lock."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from msgspec import DecodeError, Raw, json

from skillc import paths
from skillc.backends.tools import Home
from skillc.usage.formats import LogFormat
from skillc.usage.rows import UNKNOWN_FORMAT, NotUnderstoodError, parsed, texts

LONGEST_ROW = 8 * 2**20  # bytes
_LARGEST_DOCUMENT = 100 * 2**20
_FOLDERS_UP = 3  # in which a folder file may be

RawRow = tuple[object, bytes]  # its time if that is stored beside it, and its JSON


class Session(NamedTuple):
    folder: str  # empty: only its rows can tell
    rows: Iterable[RawRow]


class LogFiles(NamedTuple):
    paths: list[str]
    unlisted: dict[str, str]  # why, by folder: there may be more logs in these


def log_files(home: Home, log_format: LogFormat) -> LogFiles:
    top = os.path.expanduser(home.default)
    if moved_to := os.environ.get(home.variable):
        top = os.path.join(os.path.expanduser(moved_to), home.below)
    files = [path for path in _matches(top, log_format.files) if os.path.isfile(path)]
    return LogFiles(files, _unlisted_folders(top, log_format.files))


def _matches(top: str, patterns: Iterable[str]) -> list[str]:
    found = set()
    for pattern in patterns:
        found.update(glob.glob(os.path.join(glob.escape(top), pattern), recursive=True))
    return sorted(set(map(os.path.normpath, found)))


def _unlisted_folders(top: str, patterns: Iterable[str]) -> dict[str, str]:
    """`glob` passes over these in silence."""
    ways = {f"{folder}/" for pattern in patterns for folder in PurePosixPath(pattern).parents}
    unlisted = {}
    for folder in _matches(top, ways) or [top]:
        try:
            os.scandir(folder).close()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as problem:
            unlisted[folder] = f"this folder cannot be listed: {problem.strerror}"
    return unlisted


def sessions_in(
    path: str, log_format: LogFormat, is_ours: Callable[[str], bool]
) -> Iterator[Session]:
    """Without those that are known to be another project's before a row is read."""
    if log_format.storage == "sqlite":
        yield from _database_sessions(path, log_format, is_ours)
        return
    folder = _folder_beside(path, log_format) if log_format.folder_file else ""
    if folder and not is_ours(folder):
        return
    with open(path, "rb", buffering=2**18) as file:
        if log_format.storage == "document":
            yield Session(folder, _document_rows(file, log_format.rows))
        else:
            yield Session(folder, _lines(file, log_format))


def _folder_beside(path: str, log_format: LogFormat) -> str:
    for parent in Path(path).parents[:_FOLDERS_UP]:
        file = parent / log_format.folder_file.format(folder=parent.name)
        if file.is_file():
            with file.open("rb") as opened:
                data = opened.read(LONGEST_ROW)
            if not log_format.folder:
                return paths.decoded(data).strip()
            return "".join(texts(parsed(data), log_format.folder)[:1])
    return ""


def _lines(file: BinaryIO, log_format: LogFormat) -> Iterator[RawRow]:
    is_first = True
    while line := file.readline(LONGEST_ROW):
        if line[-1:] == b"\n":
            yield None, line
        elif len(line) == LONGEST_ROW:
            yield None, _stand_in(line, file, log_format)
        elif (is_first and line[:1] != b"{") or parsed(line):  # else it is still being written
            yield None, line
        is_first = False


def _stand_in(part: bytes, file: BinaryIO, log_format: LogFormat) -> bytes:
    """Passes over a line that is too long to keep, and gives only the marks that it holds."""
    marks = [mark.encode() for mark in log_format.marks]
    held: set[bytes] = set()
    while True:
        held.update(mark for mark in marks if mark in part)
        if part[-1:] == b"\n" or not (more := file.readline(LONGEST_ROW)):
            return b" ".join([b"...", *held])
        part = part[-max(map(len, marks)) :] + more


def _document_rows(file: BinaryIO, key: str) -> Iterator[RawRow]:
    if os.fstat(file.fileno()).st_size > _LARGEST_DOCUMENT:
        raise NotUnderstoodError("it is too large to read")
    try:
        rows = json.decode(json.decode(file.read(), type=dict[str, Raw])[key], type=list[Raw])
    except (DecodeError, KeyError, RecursionError):
        raise NotUnderstoodError(UNKNOWN_FORMAT) from None
    for row in rows:
        yield None, bytes(row)


def _database_sessions(
    path: str, log_format: LogFormat, is_ours: Callable[[str], bool]
) -> Iterator[Session]:
    import sqlite3

    def rows(session: object) -> Iterator[RawRow]:
        try:
            for time, data in database.execute(log_format.rows_query, (session,)):
                yield time, data or b""
        except sqlite3.Error as problem:
            raise NotUnderstoodError(f"SQLite says: {problem}") from None

    # Even to read, SQLite makes side files, unless it is told that the database is at rest.
    is_in_use = os.path.exists(f"{path}-wal") or os.path.exists(f"{path}-journal")
    mode = "mode=ro&readonly_shm=1" if is_in_use else "mode=ro&immutable=1"
    address = f"{Path(path).absolute().as_uri()}?{mode}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=1)) as database:
            for session, folder in database.execute(log_format.sessions_query).fetchall():
                if is_ours(str(folder)):
                    yield Session(folder, rows(session))
    except sqlite3.Error as problem:
        raise NotUnderstoodError(f"SQLite says: {problem}") from None

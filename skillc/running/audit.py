"""`.skillc/audit.jsonl`: a line for every step. It holds digests of values, never the values."""

import getpass
import os
from hashlib import sha256
from time import gmtime, strftime
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError, Struct, field, json

from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import STATE_FOLDER
from skillc.fs.lock import Lock
from skillc.fs.stat_keys import seal
from skillc.fs.state import State
from skillc.paths import readable

FORMAT = 1
AUDIT_FILE = f"{STATE_FOLDER}/audit.jsonl"
Mode = Literal["run", "dry-run", "verify", "test"]


def _user() -> str:
    try:
        return readable(getpass.getuser())
    except (OSError, KeyError):  # a container's user need not have a name
        return str(os.getuid())


class AuditEntry(Struct, kw_only=True):
    format: int = FORMAT
    time: str = field(default_factory=lambda: strftime("%Y-%m-%dT%H:%M:%SZ", gmtime()))
    user: str = field(default_factory=_user)
    run: str  # shared by the lines of one command
    mode: Mode
    skill: str
    version: str
    workflow: str | None  # the one that it is a step of
    hooks: tuple[str, ...] = ()  # those that started it
    source: str
    sandbox: bool
    inputs: str
    outputs: str | None = None
    files: list[str] = []
    attempts: int = 0
    seconds: float = 0
    result: Literal["ok", "failed", "refused", "interrupted"] = "interrupted"  # until it ends
    code: str | None = None  # of the diagnostic: its message may quote a value


class RunHistory(NamedTuple):
    runs: int
    successes: int


class _LoggedRun(Struct):
    format: int
    skill: Any = None
    mode: Any = None
    result: Any = None


def value_digest(value: object) -> str:
    return sha256(json.encode(value, order="sorted")).hexdigest()


class AuditLog:
    """Opened before anything starts, so that nothing runs where it could not be recorded."""

    def __init__(self, root: str) -> None:
        state = State(root)
        if not seal(state.folder):
            with Lock(root), state:
                pass  # makes the folder, and has git ignore it
        self._path = os.path.join(root, AUDIT_FILE)
        with open(self._path, "a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # a line that a full disk or a crash cut short
                file.write(b"\n")

    def append(self, entry: AuditEntry) -> None:
        with open(self._path, "ab", buffering=0) as file:
            file.write(json.encode(entry) + b"\n")


def history(root: str, name: str) -> RunHistory:
    """A skill's real runs. Dry runs, tests and runs that were refused say nothing about it."""
    path = os.path.join(root, AUDIT_FILE)
    if os.path.islink(path) or not os.path.isfile(path):
        return RunHistory(0, 0)
    results = []
    with open(path, "rb") as file:
        for number, text in enumerate(file, 1):
            try:
                line = json.decode(text.decode("utf-8-sig"), type=_LoggedRun)
            except (DecodeError, UnicodeDecodeError):
                continue
            if line.format > FORMAT:
                message = f"{AUDIT_FILE} was written by a newer skillc"
                span = Span(AUDIT_FILE, number)
                raise SkillcError(error("newer-format", message, span, "upgrade skillc"))
            if (line.skill, line.mode) == (name, "run") and line.result != "refused":
                results.append(line.result)
    return RunHistory(len(results), results.count("ok"))

"""Counting the loads in one tool's logs. A log is understood, or it is reported."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from skillc.usage.checkouts import Checkouts
from skillc.usage.formats import LogFormat
from skillc.usage.rows import (
    UNKNOWN_FORMAT,
    UNKNOWN_LOAD,
    Load,
    NotUnderstoodError,
    as_time,
    loads_in,
    meets,
    parsed,
    texts,
    values,
)
from skillc.usage.storage import RawRow, Session, sessions_in

_MOST_STRANGE_ROWS = 200  # before the first turn
_LAST_ROWS = 8  # among which one tells when the session ended


class Counted(NamedTuple):
    time: datetime
    skill: str
    is_typed: bool


class Tally:
    def __init__(
        self,
        log_format: LogFormat,
        checkouts: Checkouts,
        skill_of: Callable[[Load], str | None],
        since: datetime | None,
    ) -> None:
        self._format, self._checkouts = log_format, checkouts
        self._skill_of, self._since = skill_of, since
        self._marks = [mark.encode() for mark in log_format.marks]
        self._loads: dict[int, Counted] = {}  # by what a load's copies have in common
        self._has_load = False  # the session at hand, of any skill
        self.periods: list[tuple[datetime, datetime]] = []  # of the sessions
        self.problems: dict[str, str] = {}  # by path

    def loads(self) -> Iterator[Counted]:
        return (one for one in self._loads.values() if not self._since or one.time >= self._since)

    def read(self, path: str) -> None:
        try:
            if not self._is_too_old(path):
                for session in sessions_in(path, self._format, self._checkouts.hold):
                    self._read_session(path, session)
        except NotUnderstoodError as problem:
            self.problems[path] = str(problem)
        except FileNotFoundError:
            pass  # the tool has just cleared it away
        except OSError as problem:
            self.problems[path] = f"it cannot be read: {problem.strerror}"

    def _is_too_old(self, path: str) -> bool:
        if not self._since or self._format.storage == "sqlite":  # news may be in a side file
            return False
        return os.path.getmtime(path) < self._since.timestamp()

    def _read_session(self, path: str, session: Session) -> None:
        rows = iter(session.rows)
        if not (opening := self._opening(path, session.folder, rows)):
            return
        start, first_rows = opening
        self._has_load = False
        last_rows: deque[RawRow] = deque(maxlen=_LAST_ROWS)
        for raw in chain(first_rows, rows):
            last_rows.append(raw)
            if self._is_marked(raw[1]):
                self._count(path, raw)
        end = start
        for stored_time, data in reversed(last_rows):
            if time := self._time(stored_time, parsed(data)):
                end = max(start, time)
                break
        if not self._since or end >= self._since:
            self.periods.append((max(start, self._since or start), end))

    def _opening(
        self, path: str, folder: str, rows: Iterator[RawRow]
    ) -> tuple[datetime, list[RawRow]] | None:
        """Reads up to the first turn, and gives its time and the rows that may hold a load.

        None for another project's session, and for one in which nothing was said.
        """
        log_format, strange = self._format, 0
        marked: list[RawRow] = []
        for raw in rows:
            row = parsed(raw[1])
            if not folder:
                folder = "".join(texts(row, log_format.folder)[:1])
                if folder and not self._checkouts.hold(folder):
                    return None
            if folder and meets(row, log_format.turn) and (time := self._time(raw[0], row)):
                return time, [*marked, raw]
            if not (log_format.idle and meets(row, log_format.idle)):
                strange += 1
                if strange > _MOST_STRANGE_ROWS:
                    break
                if self._is_marked(raw[1]):
                    marked = [*marked[-_LAST_ROWS:], raw]
        may_be_ours = not log_format.is_filed_by_folder or self._checkouts.may_be_named_in(path)
        if strange and (folder or may_be_ours):
            self.problems[path] = UNKNOWN_FORMAT
        return None

    def _is_marked(self, data: bytes) -> bool:
        for mark in self._marks:  # noqa: SIM110 - a generator would double the time of a short row
            if mark in data:
                return True
        return False

    def _time(self, stored: object, row: object) -> datetime | None:
        return as_time(stored or next(iter(values(row, self._format.time)), None))

    def _count(self, path: str, raw: RawRow) -> None:
        try:
            if not isinstance(row := parsed(raw[1]), dict):
                raise NotUnderstoodError("a row that may load a skill is damaged or too long")
            for load in loads_in(row, self._format.loads):
                self._has_load = self._has_load or not load.file
                if skill := self._skill_of(load):
                    self._add(row, self._time(raw[0], row), skill, load)
            if not self._has_load and self._format.outcome and meets(row, self._format.outcome):
                raise NotUnderstoodError(UNKNOWN_LOAD)
        except NotUnderstoodError as problem:
            self.problems[path] = str(problem)

    def _add(self, row: object, time: datetime | None, skill: str, load: Load) -> None:
        if not time:
            raise NotUnderstoodError("a skill is loaded at a time that skillc cannot read")
        ids = [str(value) for path in self._format.ids for value in values(row, path)]
        key = hash((skill, *(ids or [str(time)])))
        # A fork may give its copy of a row a new time.
        if key not in self._loads or time < self._loads[key].time:
            self._loads[key] = Counted(time, skill, load.is_typed)

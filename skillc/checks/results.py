"""One cell of the table that `skillc test` prints, whichever tier it comes from."""

from typing import Literal

from skillc.ir import Record

Status = Literal["pass", "fail", "warn", "not run"]


class Result(Record, frozen=True):
    skill: str
    test: str
    tool: str  # a target's name, or the tier's: `offline`, `live` or `run`
    status: Status
    detail: str = ""
    seconds: float = 0

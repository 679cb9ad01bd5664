"""How a test fares now, beside another commit or beside no skill. `--json` prints these records."""

from typing import Literal

from skillc.checks.results import Result, Status
from skillc.ir import Record

Side = Literal["against", "without"]
Verdict = Literal["worse", "failed", "better", "no evidence", "same", "not compared"]
ALL_PROMPTS = "over its prompts"  # in place of a test's title
_STATUSES: dict[Verdict, Status] = {
    "worse": "fail",
    "better": "pass",
    "no evidence": "warn",
    "same": "pass",
    "not compared": "not run",
    "failed": "fail",
}


class Comparison(Record, frozen=True):
    skill: str
    test: str
    side: Side
    tier: str
    verdict: Verdict
    before: float | None = None  # hit rates; offline, 0 or 1
    now: float | None = None
    interval: tuple[float, float] | None = None  # of `now - before`; None where nothing varies
    detail: str = ""

    def change(self) -> str:
        if self.before is None or self.now is None:
            return ""
        if self.tier == "offline":
            return " -> ".join("pass" if rate else "fail" for rate in (self.before, self.now))
        text = f"{self.before:.0%} -> {self.now:.0%}"
        if self.interval:
            low, high = (round(100 * end) for end in self.interval)
            text += f", {round(100 * (self.now - self.before)):+} [{low:+}, {high:+}]"
        return text

    def as_result(self) -> Result:
        detail = "; ".join(filter(None, [self.verdict, self.change(), self.detail]))
        tool = f"{self.tier}-{self.side}"
        return Result(self.skill, self.test, tool, _STATUSES[self.verdict], detail)


class TokenCost(Record, frozen=True):
    """The tokens that a skill adds to an average answer, beside the other side."""

    skill: str
    side: Side
    input: int
    output: int
    estimated: bool  # the server did not count them
    listed: int  # of its line among the skills, in every session; always an estimate

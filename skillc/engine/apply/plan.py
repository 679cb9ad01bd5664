"""A plan: the changes that would make the disk match a compilation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.cache.memo import Output
from skillc.engine.project.record import Line, paragraph


class Change(Struct, gc=False):
    action: Literal["write", "remove", "chmod"]
    path: str
    reason: str
    output: Output | None = None
    content: Callable[[], bytes] | None = None  # None: a copy of `output.asset`
    before: int | None = None  # the key of what is there, which must not change meanwhile
    shared_mode: int | None = None  # a person's file, which keeps its permissions
    backup: bool = False
    is_cosmetic: bool = False  # what is there means the same, so this is no drift
    private: int = 0  # the permission bits that a person's file loses to the texts in its block


class Plan(Struct):
    changes: list[Change] = []
    paragraphs: list[str] = []  # the record once the changes are made, by skill
    lines: list[Line] = []  # and the rest of it
    intended: list[Line] = []  # what must be journalled first
    dropped: list[str] = []  # no longer skillc's; their folders go if they are empty
    keys: dict[str, int] = {}  # of the outputs that are already right
    # With their digests: texts that are in a block, or on the disk as a formatter left them.
    accepted: list[tuple[str, bytes]] = []
    diagnostics: list[Diagnostic] = []

    def record(self) -> str:
        rest = (paragraph([line]) for line in dict.fromkeys(self.lines))
        return "".join(f"\n{text}\n" for text in (*self.paragraphs, *rest) if text)

    @contextmanager
    def reporting(self, recorded: list[Line]) -> Iterator[None]:
        """What cannot be changed stays on record as it is."""
        try:
            yield
        except SkillcError as problem:
            self.diagnostics += problem.diagnostics
            self.lines += recorded

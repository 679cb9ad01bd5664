"""A plan: the changes that would make the disk match a compilation."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.apply.boundaries import RecordedPaths
from skillc.engine.apply.history import History
from skillc.engine.project.record import Line, Records, is_owned_entry, paragraph, parsed
from skillc.engine.request import Request
from skillc.fs.files import Files
from skillc.fs.lookup import Lookup
from skillc.fs.transaction import Change


class Plan(Struct):
    changes: list[Change] = []
    cosmetic: set[str] = set()  # the paths among them that mean the same already, and are no drift
    digests: dict[str, str] = {}  # of the whole files among them
    intended: list[Line] = []  # their lines of the record
    paragraphs: list[str] = []  # the record once the changes are made, by item
    lines: list[Line] = []  # and the rest of it
    dropped: list[str] = []  # no longer skillc's; their folders go if they are empty
    keys: dict[str, int] = {}  # of the outputs that are already right
    # With their digests: texts that are in a block, or on the disk as a formatter left them.
    accepted: list[tuple[str, bytes]] = []
    unshared: set[str] = set()  # the outputs that only this checkout's record names
    diagnostics: list[Diagnostic] = []
    everyones: "Plan | None" = None  # without personal choices; its record is the one that travels

    def record(self) -> str:
        rest = (paragraph([line]) for line in dict.fromkeys(self.lines))
        return "".join(f"\n{text}\n" for text in (*self.paragraphs, *rest) if text)

    def shared_record(self) -> str:
        kept = []
        for text in self.paragraphs:
            kept.append(paragraph(line for line in parsed(text) if line[1] not in self.unshared))
        lines = [x for x in self.lines if x[1] not in self.unshared or not is_owned_entry(x)]
        return replace(self, paragraphs=kept, lines=lines).record()

    @contextmanager
    def reporting(self, recorded: list[Line]) -> Iterator[None]:
        """What cannot be changed stays on record as it is."""
        try:
            yield
        except SkillcError as problem:
            self.diagnostics += problem.diagnostics
            self.lines += recorded


class Planning(Struct, frozen=True):
    """What every part of a plan is made with, and the plan so far."""

    files: Files
    records: Records
    request: Request
    lookup: Lookup
    recorded: RecordedPaths
    history: History
    plan: Plan

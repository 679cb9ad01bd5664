"""Writing to a terminal: colour, tables, progress and JSON. Nothing heavy is imported here."""

from __future__ import annotations

import os
import sys
import time

from skillc.cli.commands import OK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

_STYLES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "good": "1;32",
    "bold": "1",
    "dim": "2",
}
_PROGRESS_DELAY, _PROGRESS_STEP = 0.5, 0.1  # seconds
_PROGRESS_PAIRS = 65_536  # found by hash; two stages that share one would only add up


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    is_wanted = os.environ.get("FORCE_COLOR") or (stream or sys.stdout).isatty()
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if is_wanted and text else text


def printable(text: str) -> str:
    """Replaces control and invisible characters, which could drive the terminal or hide text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t\xa0\u202f\u3000" else "\ufffd" for c in text)


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))


def _terminal_width() -> int:
    """Zero if there is none."""
    try:
        return os.get_terminal_size().columns if sys.stdout.isatty() else 0
    except OSError:  # on Windows, NUL passes for a terminal
        return 0


def print_table(rows: Sequence[Sequence[str]], heading: Sequence[str] = ()) -> None:
    """On a terminal, the last column is cut to fit."""
    table = [[printable(cell) for cell in row] for row in ([heading, *rows] if heading else rows)]
    widths = [max(map(display_width, column)) for column in zip(*table, strict=True)][:-1]
    columns = _terminal_width()
    room = max(columns - sum(widths) - 2 * len(widths), 20)
    lines = []
    for *cells, last in table:
        if columns and display_width(last) > room:
            last = last[: room - 1]
            while display_width(last) >= room:
                last = last[:-1]
            last += "…"
        padded = (cell + " " * (widths[n] - display_width(cell)) for n, cell in enumerate(cells))
        lines.append("  ".join([*padded, last]).rstrip())
    if heading:
        lines[0] = paint(lines[0], "bold")
    print("\n".join(lines))


def say(text: str) -> None:
    """Beside the command's output, on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    from msgspec import json

    print(json.format(json.encode(value), indent=2).decode())


def print_json_report(ok: bool = True, diagnostics: Sequence[object] = (), **facts: object) -> None:
    """What `--json` prints, in every command."""
    print_json({"version": 1, "ok": ok, **facts, "diagnostics": diagnostics})


def succeed(as_json: bool, text: str, **facts: object) -> int:
    """Ends a command that went well: prints its facts as JSON, or else the text."""
    if as_json:
        print_json_report(True, (), **facts)
    else:
        print(text)
    return OK


class Progress:
    """A counter on standard error, shown only on a terminal and only once work is long."""

    def __init__(self) -> None:
        self._next = time.monotonic() + _PROGRESS_DELAY
        self._shown, self._owner = False, os.getpid()
        self._counts: memoryview | None = None
        if sys.stderr.isatty():
            import mmap

            # A forked helper counts in the same memory: a pair of numbers for each stage.
            self._counts = memoryview(mmap.mmap(-1, 16 * _PROGRESS_PAIRS)).cast("Q")

    def __call__(self, stage: str) -> None:
        if self._counts is None:
            return
        pair, is_helper = 2 * (hash(stage) % _PROGRESS_PAIRS), os.getpid() != self._owner
        self._counts[pair + 1 if is_helper else pair] += 1
        if not is_helper and time.monotonic() > self._next:
            self._next, self._shown = time.monotonic() + _PROGRESS_STEP, True
            done = self._counts[pair] + self._counts[pair + 1]
            print(f"\r{stage} {done:,}\x1b[K", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

"""Places in a text, asked for in order, without counting its lines again for each."""

from skillc.diagnostics import Span


class Lines:
    def __init__(self, text: str, start: Span) -> None:
        self._text, self._path, self._line = text, start.path, start.line
        self._line_start = self._position = 0

    def span(self, start: int, end: int) -> Span:
        if passed := self._text.count("\n", self._position, start):
            self._line += passed
            self._line_start = self._text.rfind("\n", self._position, start) + 1
        self._position = start
        return Span(self._path, self._line, start - self._line_start + 1, end - start)

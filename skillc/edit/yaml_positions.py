"""Where the values of YAML lie, by PyYAML's events, also in a text that only skillc can read."""

from itertools import accumulate
from typing import Any

import yaml

from skillc import lazy
from skillc.edit.syntax import CannotEdit, Keys, Member
from skillc.frontends.repair import quote_sentence
from skillc.frontends.yaml_tree import Loader

_BREAK = lazy.pattern("[\n\x85\u2028\u2029]")
_TO_DASH = lazy.pattern(r"(?:\s|#.*)*+")
_ANCHOR = lazy.pattern(r"(?:&\S+\s*)?")


class Locator:
    def __init__(self, text: str, source: str) -> None:
        """`source` is the YAML, on the lines that it has in `text`."""
        self.text = text
        self.line_starts = [0, *accumulate(len(line) + 1 for line in _BREAK.split(text))]
        self.source = _BREAK.split(source)
        self.repaired = self.source.copy()
        self.events = iter(self._parse())

    def _parse(self) -> list[Any]:
        while True:
            try:
                return list(yaml.parse("\n".join(self.repaired), Loader))
            except yaml.MarkedYAMLError as problem:
                marks = [mark for mark in (problem.problem_mark, problem.context_mark) if mark]
                if not any(quote_sentence(self.repaired, mark.line) for mark in marks):
                    raise CannotEdit("a sentence in it needs quotes") from None

    def _offset(self, mark: Any) -> int:
        line, column = mark.line, mark.column
        if line >= len(self.repaired):
            return len(self.text)
        if column and column == len(self.repaired[line]) and self._is_repaired(line):
            # The end of a sentence that was put in quotes, and on one line.
            while self._is_repaired(line + 1) and not self.repaired[line + 1]:
                line += 1
            column = len(self.source[line].rstrip())
        return int(self.line_starts[line] + column)

    def _is_repaired(self, line: int) -> bool:
        return line < len(self.source) and self.repaired[line] != self.source[line]

    def root(self) -> Member:
        """In a text without values, it marks the place for the first."""
        event = next(self.events)
        while isinstance(event, yaml.StreamStartEvent | yaml.DocumentStartEvent):
            event = next(self.events)
        if isinstance(event, yaml.CollectionStartEvent):
            return self._entry(event, (), None, None)
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        return Member((), None, start, start, end)

    def _entry(self, event: Any, keys: Keys, parent: Member | None, start: int | None) -> Member:
        value_start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        entry = Member(keys, parent, value_start if start is None else start, value_start, end)
        if isinstance(event, yaml.AliasEvent):
            entry.form = "alias"
        elif isinstance(event, yaml.ScalarEvent):
            self._trim_scalar(entry, event)
        elif event.flow_style:
            is_bracketed = end > value_start  # not the lone pair in `[a: b]`
            entry.value_start = end - is_bracketed
            entry.end = self._offset(self._add_children(entry, event).end_mark)
            entry.form = "brackets" if is_bracketed else "scalar"
        else:
            entry.form = "lines"
            self._add_children(entry, event)
            entry.value_start, entry.end = entry.children[0].start, entry.children[-1].end
        return entry

    def _trim_scalar(self, entry: Member, event: Any) -> None:
        """Its anchor is no part of it, nor are the empty lines that a block text drops."""
        source = self.text[entry.value_start : entry.end]
        if event.style in ("|", ">"):
            keeps_lines = "+" in source.partition("\n")[0].partition("#")[0]
            text = event.value.removesuffix("\n") if keeps_lines else event.value.rstrip("\n")
            blank_lines = text.count("\n", len(text.rstrip()))  # that are part of the text
            last_lines = source[len(source.rstrip()) :].split("\n")[: blank_lines + 1]
            entry.end = entry.value_start + len(source.rstrip() + "\n".join(last_lines))
        entry.value_start += len(_ANCHOR.findall(source)[0])

    def _add_children(self, parent: Member, opening: Any) -> Any:
        """Returns the event that closes the collection."""
        # A list that is not indented has its first dash inside the opening event.
        at = self._offset(opening.end_mark)
        if self.text[at - 1 : at] == "-" and self.text[at : at + 1] != "-":
            at -= 1
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            start: int | None = None
            key: str | int = len(parent.children)
            if isinstance(opening, yaml.MappingStartEvent):
                key, start = getattr(event, "value", "*"), self._offset(event.start_mark)
                event = next(self.events)
            elif not opening.flow_style and (gap := _TO_DASH.match(self.text, at)):
                start = gap.end()
            parent.children.append(self._entry(event, (*parent.keys, key), parent, start))
            at = parent.children[-1].end
        return event

"""The offsets of each value in a YAML text, from PyYAML's events."""

from itertools import accumulate
from typing import Any

import yaml

from skillc import lazy
from skillc.edit.syntax import Keys, Member
from skillc.frontends.yaml_tree import Loader, Positions, parse_with_repairs

_TO_DASH = lazy.pattern(r"(?:\s|#.*)*+")
_ANCHOR = lazy.pattern(r"(?:&\S+\s*)?")


class Locator:
    def __init__(self, text: str, source: str) -> None:
        """`source` is the YAML part of `text`, with the same line numbers."""
        self.text = text
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        _, repaired = parse_with_repairs(source, "")
        self.positions = Positions("", source, repaired)
        self.events: Any = yaml.parse(repaired, Loader)

    def _offset(self, mark: Any) -> int:
        if mark.line >= len(self.positions.yaml_lines):
            return len(self.text)
        line, column = self.positions.position(mark)
        return self.line_starts[line - 1] + column - 1

    def root(self) -> Member:
        """For an empty document, this is the place where the first key would go."""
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
            entry.value_start = end - 1 if is_bracketed else end
            entry.end = self._offset(self._add_children(entry, event).end_mark)
            entry.form = "brackets" if is_bracketed else "scalar"
        else:
            entry.form = "lines"
            self._add_children(entry, event)
            entry.value_start, entry.end = entry.children[0].start, entry.children[-1].end
        return entry

    def _trim_scalar(self, entry: Member, event: Any) -> None:
        """Leaves out its anchor, and the trailing empty lines that a block scalar drops."""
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

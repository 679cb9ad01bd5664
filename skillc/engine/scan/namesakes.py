"""Commands of one folder that get one written name, as `c++` and `c#` do."""

from collections.abc import Iterable

from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, Span, note, quoted
from skillc.names import marked
from skillc.view.gaps import Holdings
from skillc.view.model import Item, View


class Namesakes:
    def __init__(self, commands: Iterable[tuple[str, Item]]) -> None:
        """Each comes with its written name."""
        groups: dict[tuple[str, str], list[Item]] = {}
        for name, item in commands:
            groups.setdefault((item.place, name), []).append(item)
        self.rivals: dict[str, list[str]] = {}  # by a command's file: the others' names
        self.new_names: dict[str, str] = {}  # by a command's file
        self.notes: dict[str, list[Diagnostic]] = {}  # the same
        for (_, name), items in groups.items():
            for item in items:
                if rivals := [other.name for other in items if other.text != item.text]:
                    self.rivals[item.real] = rivals
                    self._rename(item, name, rivals)

    def _rename(self, item: Item, name: str, rivals: list[str]) -> None:
        """Only the one that is spelt so keeps the name, so no name ever starts another's text."""
        if item.name == name:
            return
        self.new_names[item.real] = new = marked(name, item.name)
        message = f"other tools get `{item.name}` as `{new}`"
        message += f", to keep it apart from {quoted(rivals)}"
        advice = "to choose the name, rename the file with `a-z`, `0-9` and `-`"
        self.notes[item.real] = [note("renamed-command", message, Span(item.path), advice)]

    def holdings(self, item: Item, views: dict[str, View]) -> dict[str, Holdings]:
        """By tool. One that has a rival does not have this command for that."""
        found, rivals = {}, self.rivals[item.real]
        for tool, view in views.items():
            others = [one for one in view.items if not (one.is_typed and one.name in rivals)]
            found[tool] = Holdings(replace(view, items=others))
        return found

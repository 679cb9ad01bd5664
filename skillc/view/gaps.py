"""Whether a tool has something already, in whichever file; and so what it lacks."""

from msgspec.structs import replace

from skillc.view.model import Item, View, words_of
from skillc.view.pointers import stood_for

_SHORTEST_QUOTED = 40  # characters; a shorter text may stand in another by chance


class Holdings:
    def __init__(self, view: View) -> None:
        self._by_sign: dict[object, list[Item]] = {}
        self._by_text: dict[str, list[Item]] = {}
        self._always_on: list[tuple[Item, str]] = []
        for item in view.items:
            self.add(item)

    def add(self, item: Item) -> None:
        for sign in _signs(item):
            self._by_sign.setdefault(sign, []).append(item)
        self._by_text.setdefault(words := words_of(item.text), []).append(item)
        if item.activation == "always":
            self._always_on.append((item, words))

    def like(self, item: Item) -> Item | None:
        """That very file, a copy or another version of it, or a text that holds all of it."""
        for sign in _signs(item):
            for own in self._by_sign.get(sign, ()):
                if own.applies_in(item.folder):
                    return own
        if item.kind == "instructions" or not (words := words_of(item.text)):
            return None
        is_quotable = item.kind == "rule" and len(words) >= _SHORTEST_QUOTED
        holders = [own for own in self._by_text.get(words, ()) if own.kind != item.kind]
        holders += [own for own, text in self._always_on if is_quotable and words in text]
        return next((own for own in holders if own.applies_in(item.folder)), None)


def _signs(item: Item) -> list[object]:
    """What two items share if they are one, the surest first."""
    signs: list[object] = [] if item.is_section else [("file", item.real)]
    if item.kind == "instructions":  # a folder has one such text, under many names
        signs.append(("instructions", item.folder))
    else:
        signs.append(item.identity)
    # Two skills may share a stock text, and differ in their descriptions and files.
    if item.text and item.kind != "skill":
        signs.append(("text", words_of(item.text)))
    elif item.text:
        signs.append(("skill", item.description, words_of(item.text)))
    return signs


def without_pointers(views: dict[str, View]) -> dict[str, View]:
    """A tool that is sent to another tool's file has that file's text."""
    everything = [item for view in views.values() for item in view.items]
    return {
        name: replace(view, items=[stood_for(item, everything) for item in view.items])
        for name, view in views.items()
    }


def gaps(views: dict[str, View]) -> dict[str, list[Item]]:
    """By tool: what any of the others has and it lacks, each once."""
    found, views = {}, without_pointers(views)
    for name, view in views.items():
        own, lacking = Holdings(view), list[Item]()
        noted: set[object] = set()
        for other in views.values():
            for item in other.items if other is not view else ():
                is_skillcs = item.is_section and item.name.startswith("(")  # its index, say
                if (
                    not (is_skillcs or item.is_only_imports)
                    and noted.isdisjoint(_signs(item))
                    and not own.like(item)
                ):
                    lacking.append(item)
                    noted.update(_signs(item))
        found[name] = lacking
    return found

"""Whether a tool has something already, in whichever file; and so what it lacks."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillc.view.model import Item, View, words_of
from skillc.view.pointers import stood_for

_SHORTEST_QUOTED = 40  # characters; a shorter text may stand in another by chance


class Holdings:
    """A tool's items, indexed so that `like` finds its version of another tool's item."""

    def __init__(self, view: View) -> None:
        self._by_sign: dict[object, list[Item]] = {}
        self._by_words: dict[str, list[Item]] = {}
        self._unworded: list[Item] = []  # reading their words is slow, and seldom needed
        self._always_on: list[tuple[Item, str]] = []
        for item in view.items:
            self.add(item)

    def add(self, item: Item) -> None:
        for sign in _signs(item):
            self._by_sign.setdefault(sign, []).append(item)
        self._unworded.append(item)
        if item.activation == "always":
            self._always_on.append((item, words_of(item.text)))

    def like(self, item: Item) -> Item | None:
        """That very file, a copy or another version of it, or a text that holds all of it."""
        return next((own for own in self._alike(item) if own.applies_in(item.folder)), None)

    def _alike(self, item: Item) -> Iterator[Item]:
        """The surest first."""
        for sign in _signs(item):
            yield from self._by_sign.get(sign, ())
        if not item.text or not (self._by_words or self._unworded):
            return
        for own in self._unworded:
            self._by_words.setdefault(own.words_key, []).append(own)
        self._unworded = []
        worded_alike, sign = self._by_words.get(item.words_key, ()), _text_sign(item)
        yield from (own for own in worded_alike if own.text and _text_sign(own) == sign)
        if item.kind != "instructions" and item.words_key:
            yield from (own for own in worded_alike if own.kind != item.kind)
        if item.kind == "rule" and len(words := words_of(item.text)) >= _SHORTEST_QUOTED:
            yield from (own for own, text in self._always_on if words in text)


def _signs(item: Item) -> list[object]:
    """What two items share if they are one, the surest first."""
    signs: list[object] = [] if item.is_section else [("file", item.real)]
    if item.kind == "instructions":  # a folder has one such text, under many names
        signs.append(("instructions", item.folder))
    else:
        signs.append(item.identity)
    return signs


def _text_sign(item: Item) -> object:
    """Two skills may share a stock text, and differ in their descriptions and files."""
    return item.words_key, item.description if item.kind == "skill" else None


def without_pointers(views: dict[str, View]) -> dict[str, View]:
    """A tool that is sent to another tool's file has that file's text."""
    everything = [item for view in views.values() for item in view.items]
    return {
        name: replace(view, items=[stood_for(item, everything) for item in view.items])
        for name, view in views.items()
    }


def gaps(views: dict[str, View]) -> dict[str, list[Item]]:
    """By tool: what any of the others has and it lacks, each once."""
    views = without_pointers(views)
    return {name: _lacked_by(view, views.values()) for name, view in views.items()}


def _lacked_by(view: View, views: Iterable[View]) -> list[Item]:
    own = Holdings(view)
    lacked = []
    noted: set[object] = set()
    for other in views:
        if other is view:
            continue
        for item in other.items:
            if item.is_own_section or item.is_only_imports or own.like(item):
                continue
            signs = _signs(item)
            if item.text:
                signs.append(_text_sign(item))
            if noted.isdisjoint(signs):
                lacked.append(item)
                noted.update(signs)
    return lacked

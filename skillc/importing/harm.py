"""Which changes in a tool's view an import may not cause. A tool may always gain."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property

from msgspec.structs import replace

from skillc import paths
from skillc.frontends.native_dialects import NativePlace
from skillc.glob_meaning import is_misread, meaning, without_exclusions
from skillc.importing.scripts import climbs, is_script, without_paths
from skillc.markdown import relink
from skillc.view.comparing import Aspect, Change, Comparison, key_words, sent_lines_of
from skillc.view.model import Item, words_of
from skillc.view.reading import Content
from skillc.view.tree import NativeFile, NativeTree


class ProofTree(NativeTree):
    """A rule may get another name, and is then known by its text. So its links are blanked."""

    def content(self, file: NativeFile, place: NativePlace) -> Content:
        content = super().content(file, place)
        if place.skills:
            return content
        return replace(content, text=_without_links(content.text))


def _without_links(text: str) -> str:
    return relink(text.replace("](mdc:", "]("), lambda _: ".")


def holds_text(whole: str, part: str) -> bool:
    """Links and paths are mended, and a build may put lines of its own around a text."""
    if part in whole:
        return True
    whole, part = (words_of(without_paths(_without_links(text))) for text in (whole, part))
    return part in whole


class Harm:
    """For one tool."""

    def __init__(
        self, comparison: Comparison, old: NativeTree, new: NativeTree, carried: set[str]
    ) -> None:
        """`carried` are the originals' files, without the secrets and litter among them."""
        self.comparison, self.old, self.new = comparison, old, new
        self.carried = carried
        self._new_lines = sent_lines_of(comparison.after.items)

    def changes(self) -> Iterator[Change]:
        for change in self.comparison.changes:
            item, before = change.item, change.before
            if before:
                aspects = tuple(one for one in change.aspects if self._matters(one, before, item))
                if aspects and not self._is_kept(before, item):
                    yield replace(change, aspects=aspects)
            elif self._is_harmful(change):
                yield change

    def _is_harmful(self, change: Change) -> bool:
        if change.effect == "removed":
            return not self._is_kept(change.item)
        return change.effect == "twice" and self._comes_more_often(change.item)

    def _comes_more_often(self, item: Item) -> bool:
        """A rule may also be listed as the skill that other tools get in its place."""
        if item.activation == "always":
            return True
        before, after = (copies[_copy_key(item)] for copies in self._copies)
        return after > before and (before > 0 or item.activation == "files")

    @cached_property
    def _copies(self) -> list[Counter[object]]:
        views = (self.comparison.before, self.comparison.after)
        return [Counter(map(_copy_key, view.items)) for view in views]

    def _loaded_like(self, old: Item) -> list[Item]:
        """The new items that could stand in for it. What people type must keep its name."""
        if not old.is_typed:
            return self._new_by_loading.get(_loading(old), [])
        namesakes = [new for new in self.comparison.after.items if new.name == old.name]
        return [new for new in namesakes if new.is_typed and _loading(new) == _loading(old)]

    @cached_property
    def _new_by_loading(self) -> dict[Hashable, list[Item]]:
        groups: dict[Hashable, list[Item]] = {}
        for item in self.comparison.after.items:
            groups.setdefault(_loading(item), []).append(item)
        return groups

    def _is_kept(self, old: Item, paired: Item | None = None) -> bool:
        """Of a text that the tool had twice, one copy is enough."""
        if old.activation == "always":
            return sent_lines_of([old]).keys() <= self._new_lines.keys()
        for new in self._loaded_like(old):
            if new is paired:
                continue
            if holds_text(new.text, old.text) and not self._lost_files(old, new):
                return True
        return False

    def _matters(self, aspect: Aspect, old: Item, new: Item) -> bool:
        if aspect == "description":
            # Without one, a tool shows the start of the text, which is still there.
            is_made_up = old.description.rstrip("…") in old.text.partition("\n")[0]
            return not is_made_up and old.description not in new.description
        if aspect == "text":
            return not holds_text(new.text, old.text)
        if aspect == "files":
            return self._lost_files(old, new)
        if aspect == "globs" and is_misread(old.globs, self.comparison.after.tool.glob_traits):
            return meaning(without_exclusions(old.globs)) != meaning(new.globs)
        if aspect == "depth":
            return self._has_climbing_script(old)
        return True

    def _lost_files(self, old: Item, new: Item) -> bool:
        kept, folder = self.new.files_of(new), paths.parent(old.real)
        markers = [tool.manual_file.path for tool in self.new.tools if tool.manual_file]
        for path, digest in self.old.files_of(old).items():
            if kept.get(path) == digest or (path in kept and path in markers):
                continue
            real = f"{folder}/{path}"
            is_left_behind = old.real in self.carried and real not in self.carried
            if not is_left_behind or self.old.files.repositories.tracks(real):
                return True
        return False

    def _has_climbing_script(self, old: Item) -> bool:
        files, folder = self.old.files, paths.parent(old.real)
        reals = (files.probe(f"{folder}/{path}").real for path in self.old.files_of(old))
        return any(is_script(real, files) and climbs(real, files) for real in reals)


def _copy_key(item: Item) -> object:
    """Two skills that only share their text are two things."""
    return item.folder, item.activation, item.is_typed and item.name, words_of(item.text)


def _loading(item: Item) -> Hashable:
    """Equal for two items that a tool loads at the same moments, and runs in the same way."""
    keys = frozenset((key, *words) for key, words in key_words(item).items())
    return item.folder, item.activation, meaning(item.globs), keys

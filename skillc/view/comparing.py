"""What a tool gains, loses or sees changed between two trees.

Always-on text is compared by its lines: to a model, it is all one whichever file it came in.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.glob_meaning import meaning
from skillc.names import name_for_file
from skillc.view.equipment.model import EquipmentChange
from skillc.view.loading import views_of
from skillc.view.model import Item, View, words_of
from skillc.view.pointers import is_needless_pointer
from skillc.view.respelt import is_respelt
from skillc.view.tree import NativeTree

Effect = Literal["added", "removed", "changed", "twice"]
Aspect = Literal[
    "name", "activation", "globs", "keys", "description", "text", "files", "depth", "cut", "listing"
]
Lines = Counter[tuple[str, str]]  # by folder and line
_CONSTRUCT_SIGN = re.compile(r"[$!@{]")
_LIST_ITEM = re.compile(r"[^][,\s]+")


class Change(Struct, frozen=True):
    effect: Effect  # `twice`: it is added, but the tool had its text already
    item: Item  # as it is now, unless it is removed
    before: Item | None = None  # of a changed one
    aspects: tuple[Aspect, ...] = ()
    editions: tuple[str, ...] = ()  # those that it holds for, if not for the whole tool


class Comparison(Struct, frozen=True):
    before: View
    after: View
    changes: list[Change]
    lost_keys: dict[str, list[str]] = {}  # by key: the sources that have newly come to lose it
    equipment: list[EquipmentChange] = []

    @property
    def has_changes(self) -> bool:
        return bool(self.changes or self.equipment)

    @property
    def added_tokens(self) -> int:
        """With every request at the root."""
        return self.after.tokens() - self.before.tokens()


def compare(before: NativeTree, after: NativeTree) -> list[Comparison]:
    """For each tool. Both trees have the same tools."""
    after.parsed = before.parsed
    old, new = views_of(before), views_of(after)
    comparisons, old_files, new_files = [], _SkillFiles(before), _SkillFiles(after)
    for name in new:
        changes = _Comparer(old_files, new_files, old[name], new[name]).changes()
        comparisons.append(Comparison(old[name], new[name], changes))
    return comparisons


def lines_of(items: list[Item]) -> Lines:
    """Those of the always-on texts among them."""
    lines: Lines = Counter()
    for item in items:
        if item.activation == "always":
            worded = filter(None, map(words_of, item.text.split("\n")))
            lines.update((item.folder, line) for line in worded)
    return lines


def sent_lines_of(items: list[Item]) -> Lines:
    """Without those that a tool's limit cuts off, wholly or in part."""
    sent = []
    for item in items:
        if item.cut_at is None:
            sent.append(item)
        else:
            sent.append(replace(item, text=item.sent_text.rpartition("\n")[0]))
    return lines_of(sent)


def key_words(item: Item) -> dict[str, list[str]]:
    """A list may be written in brackets, with commas, or with spaces."""
    return {key: _LIST_ITEM.findall(value) for key, value in item.keys.items()}


def _with_own_text(items: list[Item]) -> list[Item]:
    return [item for item in items if not item.is_only_imports]


def _without_reminders(items: list[Item]) -> list[Item]:
    """A second copy of an always-on text must not pass for its pointer, reworded."""
    kept = []
    for item in items:
        if item.activation != "always" or not is_needless_pointer(item, items):
            kept.append(item)
    return kept


def _are_nested(folder: str, other: str) -> bool:
    return paths.is_within(folder, other) or paths.is_within(other, folder)


def _written_lines(item: Item) -> list[str]:
    return [line.rstrip() for line in item.text.split("\n") if line.strip()]


def _by_name(item: Item) -> Hashable:
    return item.folder, item.is_typed, item.name


def _by_text(item: Item) -> Hashable:
    return item.folder, words_of(item.text) or item.description


def _by_all(item: Item) -> Hashable:
    """The usual case, which spares reading the words."""
    return _by_name(item), item.text, item.description


def _by_both(item: Item) -> Hashable:
    return _by_name(item), _by_text(item)


def _command_signs(item: Item) -> set[Hashable]:
    """What two copies of a command share: the name, or the text and a name that is spelt alike."""
    return {_by_name(item), (name_for_file(item.name), _by_text(item))}


def _by_name_alone(item: Item) -> Hashable:
    return item.folder, item.name


class _SkillFiles:
    """The other files of skills, as far as they concern one tool."""

    def __init__(self, tree: NativeTree) -> None:
        self._tree = tree
        tools = tree.registry.all()
        self._markers = {tool.manual_file.path for tool in tools if tool.manual_file}

    def of(self, item: Item, tool: Tool) -> dict[str, str]:
        """Without the file in which another tool keeps its settings for a skill."""
        files = dict(self._tree.files_of(item))
        for marker in self._markers:
            if not tool.manual_file or tool.manual_file.path != marker:
                files.pop(marker, None)
        return files


class _Comparer:
    def __init__(
        self, old_files: _SkillFiles, new_files: _SkillFiles, old: View, new: View
    ) -> None:
        self.old_files, self.new_files = old_files, new_files
        self.tool, self.old_items, self.new_items = new.tool, old.items, new.items
        old_texts, new_texts = _with_own_text(old.items), _with_own_text(new.items)
        self.gone, self.come = _without_reminders(old_texts), _without_reminders(new_texts)
        old_lines, new_lines = lines_of(old_texts), lines_of(new_texts)
        self.lost, self.gained = old_lines - new_lines, new_lines - old_lines
        self.kept = old_lines & new_lines
        self._kept_by_folder: dict[str, set[str]] = {}

    @cached_property
    def old_texts(self) -> set[Hashable]:
        return {_by_text(item) for item in self.old_items if item.activation != "manual"}

    @cached_property
    def old_commands(self) -> set[Hashable]:
        commands = [item for item in self.old_items if item.activation == "manual"]
        return {sign for item in commands for sign in _command_signs(item)}

    def changes(self) -> list[Change]:
        changes = []
        # Old and new items are paired by the surest likeness first. What is left came or went.
        for key in (_by_all, _by_both, _by_text, _by_name, _by_name_alone):
            for old, new in self._take_pairs(key):
                if aspects := self._aspects(old, new):
                    changes.append(Change("changed", new, old, aspects))
        for item in self.gone:
            if self._has_any(item, self.lost) and not is_needless_pointer(item, self.old_items):
                changes.append(Change("removed", item))
        for item in self.come:
            if self._has_any(item, self.gained) and not is_needless_pointer(item, self.new_items):
                changes.append(Change("twice" if self._was_there(item) else "added", item))
        return [*changes, *self._newly_cut()]

    def _newly_cut(self) -> Iterator[Change]:
        """Always-on files share a limit, so one that grows may push another over it."""
        cut = [one for one in self.new_items if one.cut_at is not None]
        if not cut:
            return
        unsent = sent_lines_of(self.old_items) - sent_lines_of(self.new_items)
        for new in cut:
            lines = (lines_of([new]) - sent_lines_of([new])).keys() & unsent.keys()
            holders = [old for old in self.old_items if lines & sent_lines_of([old]).keys()]
            if holders:
                old = next((one for one in holders if one.name == new.name), holders[0])
                yield Change("changed", new, old, ("cut",))

    def _take_pairs(self, key: Callable[[Item], Hashable]) -> list[tuple[Item, Item]]:
        if not self.gone or not self.come:
            return []
        waiting: dict[Hashable, list[Item]] = {}
        for item in self.come:
            waiting.setdefault(key(item), []).append(item)
        pairs, unpaired = [], []
        for item in self.gone:
            if others := waiting.get(key(item)):
                pairs.append((item, others.pop(0)))
            else:
                unpaired.append(item)
        self.gone, self.come = unpaired, [item for group in waiting.values() for item in group]
        return pairs

    def _has_any(self, item: Item, lines: Lines) -> bool:
        """True of any item that is not always on."""
        return item.activation != "always" or not lines.keys().isdisjoint(lines_of([item]))

    def _was_there(self, item: Item) -> bool:
        if item.activation == "always":
            return self._kept_around(item.folder).issuperset(line for _, line in lines_of([item]))
        if item.activation == "manual":
            return not self.old_commands.isdisjoint(_command_signs(item))
        return bool(self.old_texts) and _by_text(item) in self.old_texts

    def _kept_around(self, folder: str) -> set[str]:
        """In a subfolder, a tool gets that folder's lines and the lines of those above it."""
        if folder not in self._kept_by_folder:
            lines = {line for other, line in self.kept if _are_nested(other, folder)}
            self._kept_by_folder[folder] = lines
        return self._kept_by_folder[folder]

    def _is_reworded(self, old: Item, new: Item) -> bool:
        if old.text == new.text or not self._reads_differently(old, new):
            return False
        return not (_CONSTRUCT_SIGN.search(old.text) and is_respelt(old, new, self.tool))

    def _reads_differently(self, old: Item, new: Item) -> bool:
        is_always_on = old.activation == new.activation == "always"
        if is_always_on and lines_of([old]) != lines_of([new]):  # they may be in another file
            return self._has_any(old, self.lost) or self._has_any(new, self.gained)
        # Only a text that has moved has reason to change its layout, or where its links start.
        if old.real == new.real:
            return _written_lines(old) != _written_lines(new)
        return words_of(old.text) != words_of(new.text)

    def _aspects(self, old: Item, new: Item) -> tuple[Aspect, ...]:
        old_files = self.old_files.of(old, self.tool)
        new_files = self.new_files.of(new, self.tool)
        is_chosen = old.activation == new.activation == "auto"
        tests: dict[Aspect, object] = {
            "name": old.is_typed and (old.name != new.name or not new.is_typed),
            "activation": old.activation != new.activation,
            "listing": bool(old.index) != bool(new.index),
            "globs": old.globs != new.globs and meaning(old.globs) != meaning(new.globs),
            "keys": old.keys != new.keys and key_words(old) != key_words(new),
            "description": is_chosen and old.description != new.description,
            "text": self._is_reworded(old, new),
            "files": old_files != new_files,
            "depth": old_files and old.real.count("/") != new.real.count("/"),
        }
        return tuple(aspect for aspect, differs in tests.items() if differs)

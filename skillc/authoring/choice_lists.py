"""The least change to `enable` and `disable` lists that turns some items on or off."""

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.configure import keeps_comments, open_document, save_document
from skillc.edit import Document
from skillc.engine.project import Project
from skillc.filenames import CONFIG_FILE, PERSONAL_FILE
from skillc.fs.overlay import Overlay
from skillc.ir import Texts
from skillc.resolve.choices import Choices, Layer, Rank
from skillc.resolve.model import Names
from skillc.resolve.selection import EXCEPT, is_name

Asked = dict[str, list[str]]  # patterns, each with the items that it stands for
_LONG_LIST = 50  # is written anew, since editing it item by item is slow


class ChoiceLists:
    """Edits the personal lists if the project was read with them, and else the shared ones."""

    def __init__(self, project: Project) -> None:
        self.is_personal = project.personal is not None
        self.layers = [replace(layer) for layer in project.layers]
        self._before = dict(zip(self.layers, project.layers, strict=True))

    def choices(self, folder: str, names: Names, tool: str = "") -> Choices:
        return Choices(self.layers, folder, names, tool)

    def turn_off(self, asked: Asked, folder: str, names: Names, tool: str = "") -> None:
        own = self._editable(folder, tool)
        for layer in own:
            layer.disable = _without(layer.disable, asked, names, EXCEPT)
            if self.is_personal and layer.enable:
                layer.enable = _without(layer.enable, asked, names)
        choices = self.choices(folder, names, tool)
        for pattern, items in asked.items():
            if due := [name for name in items if name not in choices.disabled]:
                layer = _last_word(due, choices, own)
                layer.disable = _ending_with(layer.disable, pattern)

    def turn_on(self, asked: Asked, folder: str, names: Names, tool: str = "") -> None:
        own = self._editable(folder, tool)
        for layer in own:
            layer.disable = _without(layer.disable, asked, names)
        choices = self.choices(folder, names, tool)
        for pattern, items in asked.items():
            disabled = [name for name in items if name in choices.disabled]
            is_left_out = choices.limit and any(name not in choices.enabled for name in items)
            if self.is_personal:
                by_others = [n for n in disabled if choices.disabled[n].layer not in own]
                disabled = [name for name in disabled if name not in by_others]
                if is_left_out or by_others:
                    own[-1].enable = _ending_with(own[-1].enable or (), pattern)
            elif choices.limit and is_left_out:
                choices.limit.enable = _ending_with(choices.limit.enable or (), pattern)
            if disabled:
                layer = _last_word(disabled, choices, own)
                layer.disable = _ending_with(layer.disable, EXCEPT + pattern)

    def _editable(self, folder: str, tool: str) -> list[Layer]:
        """The first is the file's own pair of lists, which is made if need be."""
        found = []
        for layer in self.layers:
            is_personal = layer.rank == Rank.PERSONAL
            if is_personal == self.is_personal and (is_personal or layer.folder == folder):
                found.append(layer)
        top = found[0]
        if not any(layer.tool == tool and layer.rank == top.rank for layer in found):
            made = Layer(top.rank, top.folder, top.origin, ("per_tool", tool), tool)
            self._before[made] = replace(made)
            self.layers.append(made)
            found.append(made)
        return sorted((one for one in found if one.tool == tool), key=lambda one: one.rank)

    def write(self, overlay: Overlay) -> None:
        for layer, before in self._before.items():
            if (layer.enable, layer.disable) == (before.enable, before.disable):
                continue
            path = PERSONAL_FILE if self.is_personal else paths.join(layer.folder, CONFIG_FILE)
            document = open_document(overlay, path)
            if layer.enable != before.enable:
                document = _with_list(document, (*layer.keys, "enable"), layer.enable or ())
            if layer.disable != before.disable:
                document = _with_list(document, (*layer.keys, "disable"), layer.disable)
            save_document(overlay, document)


def _without(patterns: Texts, asked: Asked, names: Names, prefix: str = "") -> Texts:
    """Without those that were asked for, and without the names of their items."""
    items = {name for found in asked.values() for name in found}
    kept = []
    for written in patterns:
        pattern = written.removeprefix(EXCEPT)
        is_meant = pattern in asked or (is_name(pattern) and names.find(pattern) in items)
        if not is_meant or written != prefix + pattern:
            kept.append(written)
    return tuple(kept)


def _ending_with(patterns: Texts, pattern: str) -> Texts:
    return (*(one for one in patterns if one != pattern), pattern)


def _last_word(items: list[str], choices: Choices, own: list[Layer]) -> Layer:
    """The first list that no pattern about these items comes after."""
    deciding = {choices.deciding[name].layer for name in items if name in choices.deciding}
    return next((layer for layer in reversed(own) if layer in deciding), own[0])


def _with_list(document: Document, keys: Texts, patterns: Texts) -> Document:
    """An empty list goes, with the `per_tool` entry that it leaves empty, but no comment does."""
    if len(patterns) > _LONG_LIST:
        emptied = document.set(keys, [])
        document = emptied if keeps_comments(document, emptied) else document
    document = document.set(keys, list(patterns))
    while keys and not document.get(keys) and (len(keys) != 2 or keys[0] != "profiles"):
        shorter = document.remove(keys)
        if not keeps_comments(document, shorter):
            break
        document, keys = shorter, keys[:-1]
    return document

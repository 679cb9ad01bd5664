"""What one tool makes of one native file: an item, or the reason why it drops the file."""

from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends import blocks, settings
from skillc.backends.tools import Flaw, Tool
from skillc.diagnostics import SkillcError
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.native_dialects import NativePlace
from skillc.ir import Activation, Texts
from skillc.scalars import FLAGS
from skillc.text import shorten, split_outside_brackets
from skillc.view.model import Item, Unread
from skillc.view.reading import Content
from skillc.view.tree import NativeFile, NativeTree

_FIRST_LINE = 100  # characters, which stand in for a missing description
FLAWS: dict[Flaw, tuple[str, str]] = {
    "bad-yaml": ("its frontmatter is not valid YAML", "put each value with `: ` in quotes"),
    "bom": ("it starts with a byte order mark", "save it as plain UTF-8"),
    "not-utf8": ("it is not UTF-8", "save it as UTF-8"),
    "text-above": ("it does not start with frontmatter", "make `---` its first line"),
    "no-name": ("it has no `name`", "add one"),
    "no-description": ("it has no `description`", "add one"),
    "long-name": ("its name is over 64 characters", "shorten it"),
    "long-description": ("its description is over 1,024 characters", "shorten it"),
    "hint-as-list": ("its `argument-hint` is a YAML list", "put it in quotes"),
    "nested": ("it lies more than one folder deep", "move it up"),
    "linked-folder": ("its folder is a link", "put the folder itself there"),
    "linked-file": ("its file is a link", "link the folder instead"),
}
# Such a file is a sample or a draft, so it is no fault if a tool passes it over.
SET_ASIDE: set[Flaw] = {"in-skill", "dot-folder"}


class ItemReader:
    def __init__(self, tree: NativeTree, tool: Tool) -> None:
        self.tree, self.tool, self.loading = tree, tool, tool.loading
        self._manual_marks = {key: yaml.strip("- \n") for key, yaml in tool.manual_keys.items()}

    def read(self, file: NativeFile, folder: str, place: NativePlace) -> Item | Unread | None:
        if place.path in self.loading.as_skills:
            place = replace(place, skills=True)
        try:
            content = self.tree.content(file, place)
        except SkillcError as problem:
            advice = problem.diagnostics[0].help
            return Unread(file.path, "dropped", reason_of(problem, file), advice, file.real)
        flaws = [flaw for flaw in (*file.flaws, *content.flaws) if flaw in self.loading.drops]
        if file.kind == "command" and "text-above" in flaws:  # it needs no frontmatter
            flaws.remove("text-above")
        if file.kind in ("rule", "command") and "/" in file.inner and not place.nested:
            flaws.insert(0, "nested")
        if not flaws:
            return self._item(file, content, folder, place)
        if SET_ASIDE.intersection(file.flaws):
            return None
        is_in_text = set(flaws) <= set(content.flaws)
        unread = Unread(file.path, "dropped", *FLAWS[flaws[0]], file.real, is_in_text=is_in_text)
        return replace(unread, flaw=flaws[0])

    def _item(self, file: NativeFile, content: Content, folder: str, place: NativePlace) -> Item:
        keys = {key: value for key, value in content.keys.items() if key in self.loading.keys}
        name, activation, globs = file.inner, content.activation, content.globs
        if place.skills:
            named = "" if self.loading.names_by_folder else content.keys.get("name")
            name = (named or paths.base(file.inner)).replace(" ", self.loading.space_in_names)
            activation, globs = self._skill_activation(file, keys)
        elif file.kind == "command":
            name = name.replace("/", place.separator)
        elif globs and set(globs) <= set(self.loading.everything):
            activation, globs = "always", ()
        keys.pop(MANUAL_KEY, None)  # the activation says it
        name, description = paths.readable(name), content.description
        if not description and activation == "auto":
            description = shorten(content.text.partition("\n")[0].lstrip("# "), _FIRST_LINE)
        location = (folder, place.path, file.path, file.real)
        item = Item(file.kind, name, *location, activation, content.text, description, globs, keys)
        return replace(item, abridged_from=content.abridged_from) if content.abridged_from else item

    def _skill_activation(self, file: NativeFile, keys: dict[str, str]) -> tuple[Activation, Texts]:
        is_marked = bool(self._manual_marks) and self._manual_marks.items() <= keys.items()
        if is_marked or FLAGS.get(keys.get(MANUAL_KEY, "").lower()) or self._has_manual_file(file):
            return "manual", ()
        globs = tuple(split_outside_brackets(keys.pop("paths"))) if "paths" in keys else ()
        return ("files" if globs else "auto"), globs

    def _has_manual_file(self, file: NativeFile) -> bool:
        marker, files = self.tool.manual_file, self.tree.files
        folder = paths.parent(file.real)
        if not marker or not self.tree.has_name(folder, marker.path.partition("/")[0]):
            return False
        with suppress(SkillcError):
            if real := self.tree.shared_file(f"{folder}/{marker.path}"):
                value = settings.value_at(files.read_text(real), real, marker.key)
                return str(value).lower() == marker.value
        return False


def reason_of(problem: SkillcError, file: NativeFile) -> str:
    """Why a file cannot be read, in words that follow its name."""
    reason = problem.diagnostics[0].message.removeprefix("its tool never loads it, since ")
    return reason.replace(f"{file.real} is ", "it is ", 1)


def parts_of(item: Item) -> list[Item]:
    """Of an always-on file: a person's text, and each section of skillc's block."""
    data, block = item.text.encode(), None
    with suppress(SkillcError):
        block = blocks.find(data, item.path)
    if not block:
        return [item] if item.text else []
    own = blocks.persons_text(data).decode()
    parts = [replace(item, text=own)] if own else []
    for name, text in block.sections.items():
        parts.append(replace(item, kind="rule", name=name, text=text, is_section=True))
    return parts

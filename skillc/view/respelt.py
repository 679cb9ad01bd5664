"""Whether two texts that a tool gets differ only in how their constructs are spelt."""

import re

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.frontends.constructs import (
    FILE_MENTION,
    Setting,
    argument_names,
    parse,
    plugin_paths,
)
from skillc.frontends.locales import offered_locales, words_in
from skillc.frontends.native_dialects import dialect, imports
from skillc.frontends.respelling import Respeller
from skillc.frontends.spellings import SOURCE, WORDS, Spelling, spelling
from skillc.view.model import Item, words_of

_ANY_FOLDER = "\0"
_FOLDER = re.compile(r"[\w./-]+")


def is_respelt(old: Item, new: Item, tool: Tool) -> bool:
    """A command that the tool ran at load, and now leaves to the model, is a change."""
    setting = _setting(old, new)
    # A view has a hint without its brackets, so each number of hinted arguments is tried.
    counts = range(len(set(re.findall(r"\$[1-9]", old.text))) + 1)
    return any(_is_respelt_with(replace(setting, hinted=n), old, new, tool) for n in counts)


def _is_respelt_with(setting: Setting, old: Item, new: Item, tool: Tool) -> bool:
    own = _written_in(old)
    acted_on = own if old.kind == "command" and _is_own(old, tool) else spelling(tool.spelling)
    words = spelling(WORDS)
    options = [_written_in(new), spelling(tool.spelling), words]
    if acted_on.command:
        options = [replace(one, command=one.command or acted_on.command) for one in options]
    constructs = parse(old.text, own, setting)
    choices, position = [], 0
    for construct in constructs:
        printed = {old.text[construct.start : construct.end]}
        for wanted in options:
            for locale in offered_locales():
                respeller = Respeller(own, wanted, words_in(locale), _ANY_FOLDER)
                printed.add(respeller.printed(construct, old.text))
        if construct.kind == "named":  # by way of a source, which may know it by its position
            printed.add(f"$ARGUMENTS[{construct.position}]")
        choices += [{old.text[position : construct.start]}, printed]
        position = construct.end
    return bool(constructs) and _is_made_of([*choices, {old.text[position:]}], new.text)


def _is_made_of(choices: list[set[str]], text: str) -> bool:
    """Of one from each set, in turn. As a pattern, a whole text would be slow to compile."""
    text, reached = _squeezed(text), {0}
    for options in choices:
        reached = {end for one in options for end in _ends(_squeezed(one), text, reached)}
    return len(text) in reached


def _ends(piece: str, text: str, starts: set[int]) -> set[int]:
    """Where a piece may end in a text, if it begins at one of these offsets."""
    for number, literal in enumerate(piece.split(_ANY_FOLDER)):
        if number:
            folders = filter(None, (_FOLDER.match(text, start) for start in starts))
            starts = {end for one in folders for end in range(one.start() + 1, one.end() + 1)}
        starts = {start + len(literal) for start in starts if text.startswith(literal, start)}
    return starts


def _squeezed(text: str) -> str:
    return words_of(text).replace(" ", "")


def _is_own(item: Item, tool: Tool) -> bool:
    place = imports().places.get(item.place)
    return bool(place and place.tool == tool.name)


def _written_in(item: Item) -> Spelling:
    place = imports().places.get(item.place)
    return spelling(dialect(place.dialect).spelling if place and place.dialect else SOURCE)


def _setting(old: Item, new: Item) -> Setting:
    """Generous, since each construct may also have stayed as it was."""
    named = old.keys.get("arguments") or new.keys.get("arguments", "")
    files = tuple(found["file"] for found in FILE_MENTION.finditer(old.text))
    tops = tuple(paths.base(one) for one in re.findall(r"\{skill_dir\}/[\w.-]+", old.text))
    in_plugin = plugin_paths(old.text, old.name)
    return Setting(
        is_command=True,
        is_declared=True,
        names=argument_names(named),
        files=files,
        assets=tops,
        plugin_files=in_plugin,
    )

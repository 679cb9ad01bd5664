"""Items that only say "Read `PATH` and follow it.", as skillc writes them in any language."""

import re
from functools import cache

from skillc import paths
from skillc.frontends.locales import offered_locales, words_in
from skillc.names import name_for_file
from skillc.view.model import Item


def is_needless_pointer(item: Item, others: list[Item]) -> bool:
    return stood_for(item, others) is not item


def stood_for(item: Item, others: list[Item]) -> Item:
    """The one of the others that a pointer only leads to, or else the item itself.

    That may be the original of a rule. Under a name of its own, a pointer is a new command.
    """
    written = _pointed_at(item.text)
    if not written:
        return item
    goals = (paths.normal(item.folder, written), paths.normal("", written))
    for other in others:
        is_same_rule = item.kind == other.kind == "rule" and item.activation == other.activation
        if is_same_rule and item.identity == other.identity and not _pointed_at(other.text):
            return other
        if other is item or (other.path not in goals and other.real not in goals):
            continue
        if item.activation == "always":
            is_alike = other.activation == "always"
        else:
            is_alike = name_for_file(item.name) == name_for_file(other.name)
        if is_alike and other.applies_in(item.folder):
            return other
    return item


def _pointed_at(text: str) -> str:
    match = re.fullmatch(r"([^`\n]*)`([^`\n]+)`([^`\n]*)", text.strip())
    if match and f"{match[1]}{{0}}{match[3]}" in _sentences():
        return match[2]
    return ""


@cache
def _sentences() -> set[str]:
    return {words_in(locale)["follow"] for locale in offered_locales()}

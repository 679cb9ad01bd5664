"""The lint on files that a skill ships, and that nothing would lead an agent to."""

import re
from collections.abc import Iterator
from functools import cache

from skillc import paths
from skillc.diagnostics import Diagnostic, Span, listed, note
from skillc.ir import Outline

# People, tools and package managers find these by their names.
_FOUND_BY_NAME = re.compile(
    r"(?i)(?:^|/)(?:\.|_|(?:licen[cs]e|copying|notice|third.party|readme|change|contributing"
    r"|authors|security|attribution|generation|sync|sources|spec|agents|claude|skill|metadata"
    r"|package|requirements|pyproject|tsconfig|makefile|dockerfile|conftest|go\.|index\.|test_)"
    r"[^/]*$|(?:agents|evals?|evaluations?|tests?|fixtures|licenses)/)"
    r"|[._-](?:test|spec|lock|evals?|licen[cs]e|ofl)(?:\.\w+)?$"
)
_AFTER_FOLDER = re.compile(r"""/(?![\w.-])|/[\w.-]{0,99}[*<{$\[]|["'`)]| (?:folder|directory)""")
_MOST_FILES = 500  # each is looked for in every text


def unmentioned_files(
    skill: Outline, sources: list[str], assets: dict[str, str]
) -> Iterator[Diagnostic]:
    """`assets` has each file's text, by its path. A name counts without its ending too."""
    if not assets or len(assets) > _MOST_FILES:
        return
    texts = [*sources, *assets.values()]

    @cache
    def is_named_whole(folder: str) -> bool:
        return any(_names_folder(text, paths.base(folder)) for text in texts)

    def is_mentioned(path: str) -> bool:
        stem, dot, ending = paths.base(path).partition(".")
        others = (text for text in texts if text is not assets[path])
        if any(stem in text for text in others) or _FOUND_BY_NAME.search(path):
            return True
        if dot and any(f"*.{ending}" in text for text in sources) and "/" not in path:
            return True
        return any(is_named_whole(folder) for folder in paths.parents(path) if folder)

    if unused := [asset for asset in skill.assets if not is_mentioned(asset.path)]:
        names = listed([asset.path for asset in unused], 3)
        message = f"nothing in `{skill.name}` mentions {names}"
        advice = "say in the text when to read or run each, or remove it"
        yield note("unmentioned-file", message, Span(unused[0].source), advice)


def _names_folder(text: str, name: str) -> bool:
    """As a whole, by a glob or by a placeholder, and not on the way to one file in it."""
    start = text.find(name)
    while start >= 0:
        if _AFTER_FOLDER.match(text, start + len(name)):
            return True
        start = text.find(name, start + 1)
    return False

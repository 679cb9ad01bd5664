"""What the files that stay lead to: sources, the index, and the fetched copies of libraries."""

import re
from collections.abc import Iterator
from functools import partial

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.sites import STORE
from skillc.ejecting.marks import text_at, write_text
from skillc.engine.compile import Compilation
from skillc.filenames import LIBRARIES
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.markdown import relative_links, relink

_LIBRARY_FILES = f"{STORE}/_libraries"  # no skill can have that name
_TEXTS_WITH_LINKS = (".md", ".mdc", ".toml")


def files_in(files: Files, path: str) -> Iterator[str]:
    """The files and links at or below a path. No link is followed, and no repository entered."""
    folder = paths.parent(path)
    if not folder or files.probe(folder) == ("folder", folder):
        yield from _below(files, path, files.listing(folder).get(paths.base(path), ""))


def _below(files: Files, path: str, kind: str) -> Iterator[str]:
    listing = files.listing(path) if kind == "folder" else {}
    if kind and (kind != "folder" or ".git" in listing):
        yield path
        return
    for name, inner_kind in listing.items():
        yield from _below(files, f"{path}/{name}", inner_kind)


def _linked(path: str, text: str) -> list[str]:
    links = relative_links(text) if path.endswith(_TEXTS_WITH_LINKS) else []
    return [paths.normal(paths.parent(path), link.path) for link in links]


class References:
    """By a link, or by a path in the text, as in a command that runs a script of the sources."""

    def __init__(self, compilation: Compilation, files: Files) -> None:
        self.files = files
        self.folders = [scope.folder for scope in compilation.scopes]
        self._names = names = {INDEX_FILE}
        for folder in compilation.scan.source_folders:
            names |= {folder, compilation.scope_at(folder).relative(folder)}
        either = "|".join(map(re.escape, sorted(names, reverse=True)))
        self._named = re.compile(rf"(?:{either})(?:/[\w./-]*\w)?")

    def of(self, path: str) -> set[str]:
        text = text_at(self.files, path)
        found = set(_linked(path, text))
        if not any(name in text for name in self._names):  # far quicker than the pattern
            return found
        for match in self._named.finditer(text):
            start = max(0, match.start() - 3)
            # `.claude/skills/x` does not name the source folder `skills`, but `$ROOT/skills/x` may.
            if not re.search(r"(?:[\w-]|[a-z]/)\Z", text[start : match.start()]):
                around = (folder for folder in self.folders if paths.is_within(path, folder))
                found.update(paths.normal(folder, match[0]) for folder in around)
        return found


def naming_libraries(files: Files, outputs: list[str]) -> list[str]:
    """Those that may link to a library's fetched copy."""
    texts = [path for path in outputs if path.endswith(_TEXTS_WITH_LINKS)]
    return [path for path in texts if LIBRARIES in text_at(files, path)]


def take_in_library_files(tree: Overlay, outputs: list[str]) -> list[str]:
    """Copy what outputs link to in skillc's own folder, and mend the links. Returns the copies."""
    pending: list[str] = []

    def moved(folder: str, written: str) -> str | None:
        target = paths.normal(folder, written)
        if not paths.is_within(target, LIBRARIES) or not tree.probe(target).kind:
            return None
        pending.append(target)
        link = paths.relative(_new_home(target), folder)
        return f"{link}/" if written.endswith("/") else link

    for path in outputs:
        write_text(tree, path, relink(text_at(tree, path), partial(moved, paths.parent(path))))
    copies: dict[str, str] = {}
    while pending:
        for path in files_in(tree, pending.pop()):
            kind, real = tree.probe(path)
            if path not in copies and kind == "file" and paths.is_within(real, LIBRARIES):
                copies[path] = _new_home(path)
                tree.copy(copies[path], real)
                onward = _linked(path, text_at(tree, path))
                pending += [one for one in onward if paths.is_within(one, _library_of(path))]
    return sorted(copies.values())


def _library_of(path: str) -> str:
    """A fetched copy lies in `LIBRARIES/KEY/NAME`."""
    return "/".join(path.split("/")[: LIBRARIES.count("/") + 3])


def _new_home(path: str) -> str:
    return _LIBRARY_FILES + path.removeprefix(LIBRARIES)

"""Which texts a rename edits, and which others it only points out."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from skillc import limits, paths
from skillc.authoring.mentions import NewPaths, with_commands
from skillc.authoring.references import whole_word
from skillc.backends import blocks
from skillc.diagnostics import Diagnostic, SkillcError, Span, warning
from skillc.engine.compile import Compilation, CompiledScope
from skillc.filenames import CONFIG_FILE
from skillc.frontends.native_dialects import imports
from skillc.frontends.sources import is_data
from skillc.fs.decoding import patched
from skillc.fs.overlay import Overlay
from skillc.ir import Outline
from skillc.patch_format import is_text
from skillc.text import count

_PROSE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_MOST_LISTED = 20


class Text(NamedTuple):
    scope: CompiledScope
    # Those that start a skill in it. In a script, `/old` is a path and `$old` a variable.
    signs: str
    starts: list[str]  # the folders that its paths may start at, besides its own and the project's


def editable_texts(before: Compilation, project_files: dict[str, bool]) -> dict[str, Text]:
    """By path: the project's own sources, and what people wrote for the tools."""
    texts = {}
    for path in _hand_written(before, project_files):
        is_prose = path.endswith((*_PROSE_ENDINGS, ".toml", "rules"))
        texts[path] = Text(before.scope_at(path), "/$" if is_prose else "", [])
    for scope in before.scopes:
        kind, real = before.files.probe(paths.join(scope.folder, CONFIG_FILE))
        if kind:
            texts[real] = Text(scope, "/$", [])
        for source in scope.own.sources:
            if source.boundary:
                continue
            for path in source.borrowed:
                texts.setdefault(path, Text(scope, _signs_in(path), []))
            for skill in (*(item.common for item in source.equipment), *source.skills):
                texts |= _texts_of(skill, scope)
    return texts


def _texts_of(skill: Outline, scope: CompiledScope) -> dict[str, Text]:
    """`../old/run.sh` may be meant for the output, where all skills lie side by side."""
    origin, texts = skill.origin, {}
    folder = origin.folder or paths.parent(origin.path)
    installed = f"{scope.sites.store.path}/{skill.name}"
    for asset in skill.assets:
        starts = [paths.join(installed, paths.parent(asset.path)), folder, installed]
        texts[asset.source] = Text(scope, _signs_in(asset.path), starts)
    for path in filter(None, (origin.path, origin.companion)):
        texts[path] = Text(scope, "/$", [folder, installed])
    return texts


def _signs_in(path: str) -> str:
    if path.lower().endswith(_PROSE_ENDINGS):
        return "/$"
    return "$" if is_data(path) and not path.endswith(".json") else ""


def _hand_written(before: Compilation, project_files: dict[str, bool]) -> list[str]:
    folders = [scope.folder for scope in before.scopes]
    shared = {paths.base(path) for path in imports().shared_files}
    samples = set(imports().samples)
    known = [*imports().places, *imports().shared_files]
    for tool in before.project.registry.all():
        known += tool.project.personal
    places = tuple(f"{paths.join(folder, place)}/" for folder in folders for place in known)
    in_places, elsewhere = [], []
    for path, is_link in project_files.items():
        if f"{path}/".startswith(places):
            in_places.append(before.files.probe(path).real if is_link else path)
        elif paths.base(path) in shared and not is_link and samples.isdisjoint(path.split("/")):
            elsewhere.append(path)
    ignored = before.files.repositories.ignored(elsewhere)  # as in a vendored or built folder
    found = [path for path in in_places if path in project_files]
    found += [path for path in elsewhere if path not in ignored]
    generated = generated_files(before)
    repositories = before.files.repositories
    own = repositories.around("")
    return [path for path in found if path not in generated and repositories.of(path) is own]


def generated_files(before: Compilation) -> set[str]:
    found = {file.path for item in before.outputs.files for file in item.files}
    found |= {path for path in before.records.by_path if before.records.owns(path)}
    return found | {before.records.shared_path}


class Mending:
    """Edits the texts in `overlay`."""

    def __init__(
        self, overlay: Overlay, new_paths: NewPaths, old: str, commands: dict[str, str]
    ) -> None:
        """`commands` has the new name for each that people type after `/` or `$`."""
        self.overlay, self.new_paths, self.old, self.commands = overlay, new_paths, old, commands
        self._needles = [os.fsencode(name) for name in {*commands, *new_paths.old_names}]
        if any(b" " in needle for needle in self._needles):
            self._needles.append(b"%20")  # as a link spells a space
        self._still_named: list[Span] = []

    def mend(self, path: str, text: Text, by_name: bool) -> None:
        """`by_name`: the old name means this skill there, and not another package's."""
        data = self.overlay.written.get(path) or self._read(path)
        if not any(needle in data for needle in self._needles) or not is_text(data):
            return
        change = partial(self._mended, path=path, text=text, by_name=by_name)
        block = blocks.find(data, path)
        start, end = (block.start, block.end) if block else (len(data), len(data))
        head, tail = patched(data[:start], path, change), patched(data[end:], path, change)
        if (mended := head + data[start:end] + tail) != data:
            self.overlay.write(path, mended)
        if by_name:
            rest = (head + b"\n" * data.count(b"\n", start, end) + tail).decode("utf-8-sig")
            if found := whole_word(self.old).search(rest):
                self._still_named.append(Span(path, 1).within(rest, *found.span()))

    def _read(self, path: str) -> bytes:
        with suppress(SkillcError):  # what cannot be read names nothing
            return self.overlay.base.read(path, limits.SOURCE_BYTES) or b""
        return b""

    def _mended(self, content: str, path: str, text: Text, by_name: bool) -> str:
        folder = paths.parent(path)
        content = self.new_paths.with_paths(content, [folder, *text.starts, text.scope.folder, ""])
        if text.signs:
            content = self.new_paths.with_links(content, folder)
        if text.signs and by_name:
            for old, new in self.commands.items():
                content = with_commands(content, old, new, text.signs)
        return content

    def stale_paths(self, passed_over: set[str]) -> Iterator[Diagnostic]:
        """Of the tracked files that are not `passed_over`, and that name an old path."""
        repository = self.overlay.repositories.around("")
        for path in repository.holding(self.new_paths.old_names) if repository else ():
            if path in passed_over:
                continue
            content = self._read(path).decode("utf-8-sig", "replace")
            starts = [paths.parent(path), *paths.parents(paths.parent(path)), ""]
            if found := self.new_paths.first_in(content, starts):
                position, written, new = found
                span = Span(path, 1).within(content, position, position + len(written))
                message = f"{path} names {written}, and is not skillc's to edit"
                yield warning("stale-path", message, span, f"it is now {new}")

    def stale_names(self, new_path: Callable[[str], str]) -> Iterator[Diagnostic]:
        """In prose, the name may be only a word."""
        places = [f"{new_path(span.path)}:{span.line}" for span in self._still_named]
        notes = sorted(places)[:_MOST_LISTED]
        if rest := len(places) - len(notes):
            notes.append(f"and {rest:,} more")
        if places:
            message = f"the word `{self.old}` is left in {count(len(places), 'file')}"
            yield warning("stale-name", message, None, "change it where it means the skill", notes)

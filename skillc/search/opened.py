"""A project or package, for queries. It uses the last build's catalog, or compiles if stale."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from skillc.diagnostics import SkillcError
from skillc.engine.catalog import CATALOGS, Catalog
from skillc.engine.root import find_root
from skillc.engine.workspace import Workspace
from skillc.fs.stat_keys import key_of, status_of

if TYPE_CHECKING:
    from skillc.engine.compile import CompiledScope

_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_LARGEST_TEXT = 64 * 1024 * 1024
# A source in place is read as it was saved, perhaps with a byte order mark and CRLF.
_FRONTMATTER = re.compile(rb"(?:\xef\xbb\xbf)?---\r?\n(?:.*\n)*?---(?=\r?\n)")


class OpenedScope:
    def __init__(self, root: str, folder: str) -> None:
        self.root, self.folder = root, folder
        self._keys: dict[str, int] = {}  # of the files that the last build wrote

    @classmethod
    def at(cls, directory: str | os.PathLike[str]) -> OpenedScope:
        """The package that a folder lies in, or else the root. Errors in it are raised."""
        return cls.in_workspace(Workspace(find_root(directory)), directory)

    @classmethod
    def in_workspace(cls, workspace: Workspace, directory: str | os.PathLike[str]) -> OpenedScope:
        root = workspace.root
        here = os.path.relpath(os.path.realpath(directory), root).replace(os.sep, "/")
        catalog = workspace.saved_by_last_build(CATALOGS, here)
        if catalog is None:
            return cls.of(_compiled_scope(workspace, here))
        opened = cls(root, "")
        opened.catalog, opened._keys = catalog, workspace.seen.outputs
        return opened

    @classmethod
    def of(cls, scope: CompiledScope) -> OpenedScope:
        opened = cls(scope.compilation.files.root, scope.folder)
        opened.scope = scope
        return opened

    @cached_property
    def scope(self) -> CompiledScope:
        return _compiled_scope(Workspace(self.root), self.folder)

    @cached_property
    def catalog(self) -> Catalog:
        from skillc.engine.compile import catalog_of

        return catalog_of(self.scope)

    def local(self, path: str | os.PathLike[str]) -> str:
        """A file as globs see it. A relative path already starts from this folder."""
        if os.path.isabs(path):
            real = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
            with suppress(ValueError):  # on another drive
                path = os.path.relpath(real, os.path.join(self.root, self.folder))
        return os.path.normpath(path).replace(os.sep, "/")

    def body(self, position: int) -> bytes:
        """A card's compiled text, without its frontmatter."""
        path, digest = self.catalog.bodies[position]
        if path:
            text = self._written(path, digest) or self._rendered(self.catalog.cards[position].name)
        else:
            text = digest.encode()
        frontmatter = _FRONTMATTER.match(text)
        return text[frontmatter.end() :] if frontmatter else text

    def _written(self, path: str, digest: str) -> bytes | None:
        """Reading is quicker than rendering, where the file is just what a build would write."""
        try:
            descriptor = os.open(f"{self.root}/{path}", _READ)
            try:
                status = status_of(descriptor)
                data = os.read(descriptor, min(status.st_size, _LARGEST_TEXT))
            finally:
                os.close(descriptor)
        except OSError:
            return None
        if not digest or self._keys.get(path) == key_of(status):  # a source in place has none
            return data
        from skillc.fs.digests import content_digest

        return data if content_digest(data) == digest else None

    def _rendered(self, name: str) -> bytes:
        from skillc.engine.compile import text_output, writer_of

        if name not in self.scope.entries:  # it was removed since the catalogue was read
            return b""
        scope = writer_of(self.scope, name)
        output = text_output(entry := scope.entries[name])
        with suppress(SkillcError):  # or edited since
            return scope.text_of(entry, output) if output else b""
        return b""


def _compiled_scope(workspace: Workspace, folder: str) -> CompiledScope:
    """Compiles, and raises any error but a failed trigger test, which `match` helps to debug."""
    from skillc.checks.contains import TRIGGER_TEST

    compilation = workspace.compile()
    if errors := [one for one in compilation.errors if one.code != TRIGGER_TEST]:
        raise SkillcError(*errors)
    return compilation.scope_at(folder)

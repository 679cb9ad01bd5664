"""Telling which skills were installed from elsewhere, and so are not edited here."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from skillc import paths
from skillc.diagnostics import SkillcError
from skillc.edit import Document
from skillc.engine.compile import Compilation
from skillc.frontends.native_dialects import InstallerLock, imports

# What a collection links there from its own `skills/` has another real path, and so is no match.
_IN_A_TOOLS_FOLDER = re.compile(r"(?:^|/)\.[^/]+/skills/([^/]+)")
_VENDORED = re.compile(r"(?:^|/)(?:vendor(?:ed)?|third[-_]party)/[^/]+/")


class Installed:
    def __init__(self, compilation: Compilation) -> None:
        self.files, self._listed_in = compilation.files, cache(self._read_locks)
        self._marked: set[str | None] = set()  # the folders of skills with an installer's key
        for scope in compilation.scopes:
            for skill in scope.declared.values():
                if skill.origin.in_place and skill.metadata.keys() & imports().installer_keys:
                    self._marked.add(skill.origin.folder)

    def has(self, path: str) -> bool:
        """Of a real path."""
        if paths.is_outside(path):
            return False
        folders = list(paths.parents(path))
        if not self._marked.isdisjoint(folders) or _VENDORED.search(path):
            return True
        if any(map(self.files.repositories.has_git, folders)):  # a submodule
            return True
        in_tools_folder = _IN_A_TOOLS_FOLDER.search(path)
        for folder in [*folders, ""]:
            names, deployed = self._listed_in(folder)
            if not deployed.isdisjoint([path, *folders]):
                return True
            if in_tools_folder and in_tools_folder[1] in names:
                return True
        return False

    def _read_locks(self, folder: str) -> tuple[set[str], set[str]]:
        """The names of skills, and the paths, that the locks in a folder list."""
        names, deployed = set(), set()
        for local, lock in imports().installer_locks.items():
            for name, entry in self._entries(paths.join(folder, local), lock):
                if not lock.paths_key:
                    names.add(name)
                elif isinstance(written := entry.get(lock.paths_key), list):
                    deployed |= {paths.normal(folder, str(path)) for path in written}
        return names, deployed

    def _entries(self, path: str, lock: InstallerLock) -> Iterator[tuple[str, dict[str, Any]]]:
        """Those from elsewhere. A lock that cannot be read has none."""
        kind, real = self.files.probe(path)
        if kind != "file" or paths.is_outside(real):
            return
        try:
            entries = Document(self.files.read_text(real), path).get((lock.key,))
        except SkillcError:
            return
        if isinstance(entries, list):
            entries = dict(enumerate(entries))
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict) and entry.get(lock.origin_key) != "local":
                yield str(name), entry

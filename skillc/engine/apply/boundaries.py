"""Where a build may write and remove. Anything else is refused before the first write."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.registry import is_safe_place
from skillc.backends.sites import STORE
from skillc.backends.tools import BLOCK_FORM
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.engine.project.loading import Project
from skillc.names import PORTABLE_NAME, folded


def overlaps(places: set[str], sources: list[str], borrowed: set[str]) -> Iterator[Diagnostic]:
    """`borrowed` are the files that links and includes bring in from elsewhere."""
    pairs = _within([*sources, *sorted(borrowed)], places).items()
    found = {place: source for source, place in pairs} | _within(sorted(places), sources)
    for place, source in sorted(found.items()):
        message = f"{source} is a source, but skillc writes {place}"
        advice = "keep sources apart from the tools' folders; `skillc import` moves them"
        yield error("output-overlaps-source", message, Span(source), advice)


def _within(inner: list[str], outer: Iterable[str]) -> dict[str, str]:
    """Each inner path that is, or lies in, an outer one, with that one."""
    spelled = {folded(path): path for path in outer}
    found = {}
    for path in inner:
        for step in map(folded, (path, *paths.parents(path))):
            if step in spelled:
                found[path] = spelled[step]
    return found


class RecordedPaths:
    """Judges the paths in a record that this checkout did not write itself."""

    def __init__(self, project: Project, record: str) -> None:
        self.project, self.record = project, record
        self._nested = {"": False}

    def check(self, path: str) -> None:
        has_drive = path[1:2] == ":"  # any other colon may be part of a file's name
        if not is_safe_place(path if has_drive else path.replace(":", "_")):
            message = f"the record of ownership names {path}, which skillc would never write"
            advice = "it was tampered with: remove that line"
            raise SkillcError(error("unsafe-path", message, Span(self.record), advice))

    def is_output(self, path: str) -> bool:
        matches = self._pattern.fullmatch(path) or self._equipment_pattern.fullmatch(path)
        return bool(matches) and not self.is_nested(path)

    def is_settings(self, path: str) -> bool:
        """Whether skillc writes servers or hooks to such a file."""
        from skillc.engine.apply.equipment_places import settings_pattern

        return bool(settings_pattern(self.project.registry.all()).fullmatch(path))

    @cached_property
    def _equipment_pattern(self) -> re.Pattern[str]:
        from skillc.engine.apply.equipment_places import whole_files_pattern

        return whole_files_pattern(self.project.registry.all())

    def is_nested(self, path: str) -> bool:
        return self._is_in_repository(paths.parent(path))

    def _is_in_repository(self, folder: str) -> bool:
        if folder not in self._nested:
            has_own = os.path.lexists(self.project.files.full(f"{folder}/.git"))
            self._nested[folder] = has_own or self._is_in_repository(paths.parent(folder))
        return self._nested[folder]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """A tool's hidden folder counts anywhere, since its package may be gone. A plain one,
        such as `skills/`, may well be a person's, and counts only while its tool is a target."""
        registry, name = self.project.registry, PORTABLE_NAME.pattern
        found = [("(?:.+/)?", STORE, "skill")]
        for tool in registry.all():
            hidden = [
                (path, form) for path, form in tool.project.places().items() if path[0] == "."
            ]
            found += [("(?:.+/)?", path, form) for path, form in hidden]
        for scope in self.project.scopes:
            places = [pair for tool in scope.tools for pair in tool.project.places().items()]
            found += [("", paths.join(scope.folder, path), form) for path, form in places]
        patterns = {f"(?:.+/)?{re.escape(INDEX_FILE)}"}
        for tool in registry.all():  # these may be a copy of a folder's instructions
            shared = (path for path, form in tool.project.always.items() if form == BLOCK_FORM)
            patterns |= {f"(?:.+/)?{re.escape(path)}" for path in shared}
        for prefix, path, form_name in found:
            if not (form := registry.form(form_name)).is_shared:
                tail = "/.+" if form.is_folder else re.escape(form.suffix)
                patterns.add(f"{prefix}{re.escape(path)}/{name}{tail}")
        return re.compile("|".join(patterns))

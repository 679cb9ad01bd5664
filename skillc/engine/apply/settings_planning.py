"""Which settings files a build looks at, and what it wants in each."""

from collections.abc import Callable

from skillc.backends.entries import OwnedEntry
from skillc.diagnostics import Span, warning
from skillc.engine.apply.plan import Planning
from skillc.engine.apply.settings_files import plan_settings
from skillc.engine.apply.settings_keys import WantedKeys
from skillc.engine.compile.existing import ExistingInProject
from skillc.engine.compile.outputs import Outputs, SettingsEntry
from skillc.engine.project.owned_entries import recorded_entries
from skillc.engine.project.record import is_owned_entry


class SettingsPlanner:
    def __init__(
        self, planning: Planning, outputs: Outputs, existing: ExistingInProject, has_errors: bool
    ) -> None:
        self.planning, self.files, self.records = planning, planning.files, planning.records
        self.keys, self.existing, self.has_errors = outputs.keys, existing, has_errors
        self.entries: dict[str, list[SettingsEntry]] = {}
        for entry in outputs.entries:
            self.entries.setdefault(entry.path, []).append(entry)

    def plan(self, path: str, is_spared: Callable[[OwnedEntry], bool]) -> None:
        keys, wanted = self._wanted_keys(path), self.entries.get(path, [])
        if not keys and wanted and self._is_served_through_link(path):
            return
        recorded = self._recorded(path)
        if keys or wanted or recorded:
            plan_settings(self.planning, path, keys, wanted, recorded, is_spared)
        elif self.has_errors:
            self.planning.plan.lines += [key.line(path) for key in self.records.keys_in(path)]

    def _recorded(self, path: str) -> list[OwnedEntry]:
        lines = list(filter(is_owned_entry, self.records.lines_for(path)))
        if not lines:
            return []
        is_known = path in self.entries or self.records.vouched.issuperset(lines)
        if is_known or self.planning.recorded.is_settings(path):
            return recorded_entries(self.records, self.files, path)
        message = f"the record names an entry in {path}, which is no tool's settings, so it stays"
        self.planning.plan.diagnostics.append(warning("unknown-place", message, Span(path)))
        return []

    def _is_served_through_link(self, path: str) -> bool:
        """People link one tool's settings to another's, which may get all that both need."""
        real = self.files.probe(path).real
        there = [(entry.keys, entry.value) for entry in self.entries.get(real, [])]
        return real != path and all((one.keys, one.value) in there for one in self.entries[path])

    def _wanted_keys(self, path: str) -> WantedKeys | None:
        """None if those on record are to stay as they are."""
        keys = [key for key in self.keys if key.path == path]
        tools = [key.tool for key in keys]
        for recorded in () if self.has_errors else self.records.keys_in(path):
            if tool := self.existing.registry.find(recorded.tool):
                tools.append(tool)
        setting = self.existing.reads(tools[0]).setting if tools else None
        if not setting or not f"/{path}".endswith("/" + setting.file.lstrip("/")):
            return None
        return WantedKeys(tools[0].name, setting, [key.value for key in keys])

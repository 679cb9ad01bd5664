"""Which shared files and settings files a plan must look at, and what each should hold."""

from skillc import paths
from skillc.backends.tools import Tool
from skillc.engine.apply.blocks import SharedFileEditor
from skillc.engine.apply.boundaries import RecordedPaths
from skillc.engine.apply.history import History
from skillc.engine.apply.outputs import Requested
from skillc.engine.apply.plan import Plan
from skillc.engine.compile import shared_files
from skillc.engine.compile.existing import ExistingInProject
from skillc.engine.compile.scopes import CompiledScope
from skillc.engine.project import user
from skillc.engine.project.loading import Project
from skillc.engine.project.record import BLOCK, ENTRY, Records
from skillc.engine.request import Request
from skillc.fs.lookup import Lookup


class SharedFilesPlanner:
    def __init__(
        self,
        project: Project,
        records: Records,
        request: Request,
        lookup: Lookup,
        history: History,
        plan: Plan,
    ) -> None:
        self.project, self.records, self.plan = project, records, plan
        self.recorded = RecordedPaths(project, records.shared_path)
        label = user.label(project.files.root) if request.user else ""
        self.parts = SharedFileEditor(lookup, records, history, plan, request, label)
        kind = user.ExistingInHome if request.user else ExistingInProject
        folders = (scope.folder for scope in project.scopes)
        self.existing_by_folder = {
            f: kind(project.files, f, project.registry, records) for f in folders
        }

    def run(self, scopes: list[CompiledScope], requested: Requested, failed: bool) -> None:
        """With `failed`, there were errors, and what a broken skill put somewhere stays."""
        self.existing_by_folder |= {scope.folder: scope.existing for scope in scopes}
        blocks = {path: sections for scope in scopes for path, sections in scope.blocks.items()}
        private = {}
        for scope in scopes:
            for path, sections in scope.blocks.items():
                private[path] = scope.private(
                    None if shared_files.INDEX_SECTION in sections else sections
                )
        sound = {
            name for scope in scopes if failed for name in scope.entries.keys() - scope.unsound
        }
        for path in dict.fromkeys([*blocks, *self._on_record(BLOCK), *self._block_files()]):
            self.project.files.probe(path)
            with self.plan.reporting(lines := self.records.by_path.get(path, [])):
                if path in requested:
                    self.parts.keep_block(path, blocks.get(path, {}), sound if failed else None)
                    self.parts.keep_private(path, private.get(path, 0))
                else:
                    self.plan.lines += lines
        for path, (tool, values) in self._entries(scopes).items():
            setting = self.existing_by_folder[""].reads(tool).setting
            with self.plan.reporting(lines := self.records.by_path.get(path, [])):
                if path not in requested or (failed and not values):
                    self.plan.lines += lines
                elif setting and f"/{path}".endswith("/" + setting.file.lstrip("/")):
                    self.parts.keep_entries(path, tool.name, setting, values)

    def _on_record(self, kind: str) -> list[str]:
        by_path = self.records.by_path
        found = [path for path, lines in by_path.items() if any(line[0] == kind for line in lines)]
        if not self.records.travels:
            return found
        for path in found:
            self.recorded.check(path)
        return [path for path in found if not self.recorded.is_nested(path)]

    def _block_files(self) -> list[str]:
        """A block carries its own proof, so one is found even where no record names it."""
        return [
            paths.join(scope.folder, path)
            for scope in self.project.scopes
            for tool in scope.tools
            for path, form in self.existing_by_folder[scope.folder].reads(tool).places().items()
            if self.project.registry.form(form).kind == "block"
        ]

    def _entries(self, scopes: list[CompiledScope]) -> dict[str, tuple[Tool, list[str]]]:
        wanted: dict[str, tuple[Tool, list[str]]] = {}
        for scope in scopes:
            for path, tool, value in shared_files.wanted_entries(scope):
                wanted.setdefault(path, (tool, []))[1].append(value)
        for path in self._on_record(ENTRY):
            for entry in self.records.entries_in(path):
                if known := self.project.registry.find(entry.tool):
                    wanted.setdefault(path, (known, []))
        return wanted

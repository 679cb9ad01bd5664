"""The MCP servers of one scope, as each tool's outputs."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.server_files import ROOT, ServerFile, files_of
from skillc.backends.equipment.server_writing import Loss, Written, written
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, Span, note, quoted, warning
from skillc.engine.compile.equipping.server_paths import ServerPaths
from skillc.engine.compile.equipping.wanted import Wanted, wanted_of
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.outputs import Outputs, SettingsEntry, Shortfall
from skillc.engine.compile.shared_files import AssembledScope
from skillc.equipment import Equipment


class _Reader(Struct, frozen=True):
    """A tool, and one settings file that it reads."""

    tool: Tool
    file: ServerFile
    path: str

    @property
    def title(self) -> str:
        return self.file.title or self.tool.title


def supply_servers(scope: AssembledScope, wanted: list[Wanted]) -> Outputs:
    by_server: dict[str, list[Wanted]] = {}
    for one in wanted:
        if not _is_found_at_root(scope, one):
            by_server.setdefault(one.item.key, []).append(one)
    supply = _Supply(scope)
    for of_server in by_server.values():
        supply.add(of_server)
    return supply.finish()


def _is_found_at_root(scope: AssembledScope, wanted: Wanted) -> bool:
    root = scope.parent
    if not (root and wanted.is_inherited and wanted.item.key in root.equipment):
        return False
    return wanted.tool in root.sites.tools and "skill" in wanted.tool.inherits


class _Supply:
    def __init__(self, scope: AssembledScope) -> None:
        self._scope, self._for_user = scope, scope.request.user
        self._outputs, self._findings = Outputs(), Findings(scope.config)
        self._unable: set[str] = set()  # titles of tools
        self._served: list[_Reader] = []
        self._readers: list[_Reader] = []
        for tool in scope.sites.tools:
            for file in files_of(tool, self._for_user):
                self._readers.append(_Reader(tool, file, self._path_of(tool, file)))

    def _path_of(self, tool: Tool, file: ServerFile) -> str:
        existing = self._scope.existing
        is_moved = tool.home and existing.files.variable(tool.home.variable)
        if self._for_user and file.user_if_moved and is_moved:
            return existing.located(file.user_if_moved, tool)
        taken = [reader.path for reader in self._readers if reader.file.is_written]
        for name in file.names(self._for_user):
            path = existing.located(name, tool)
            if path in taken or existing.is_shared_file(path):
                return path
        return existing.located(file.new_name(self._for_user), tool)

    def add(self, wanted: list[Wanted]) -> None:
        """One server, as each tool is to get it."""
        item, origin = wanted[0].item, wanted[0].item.origin
        entries: dict[str, tuple[_Reader, dict[str, Any]]] = {}  # by path, with whom it is for
        results: list[tuple[_Reader, Written]] = []
        for one in wanted:
            for reader in self._readers:
                if reader.tool != one.tool or not reader.file.is_written:
                    continue
                result = self._written(one, reader)
                results.append((reader, result))
                if any(loss.is_fatal for loss in result.losses):
                    continue
                if "server-trust" not in item.common.silence:
                    self._served.append(reader)
                first, entry = entries.setdefault(reader.path, (reader, result.entry))
                if entry != result.entry:
                    message = f"{reader.title} gets `{item.name}` as {first.title} does"
                    self._report_shared(item, message, reader, "overrides")
        for path, (reader, entry) in entries.items():
            keys = (reader.file.key, item.name)
            self._outputs.entries.append(
                SettingsEntry(path, keys, entry, item.key, origin.path, private=origin.private)
            )
            self._outputs.places.add(path)
        self._report_unwanted(wanted, set(entries))
        self._report_losses(item, results)
        self._report_launcher(item, results)
        if "server-left-out" not in item.common.silence:
            able = [reader.tool for reader in self._readers]
            self._unable.update(one.tool.title for one in wanted if one.tool not in able)

    def _written(self, wanted: Wanted, reader: _Reader) -> Written:
        server, scope = wanted.item.server, self._scope
        assert server
        file, files = reader.file, scope.project.files
        others = [one.file for one in self._readers if one.path == reader.path]
        file = replace(file, expands="|".join(sorted({one.expands for one in others} - {""})))
        if server.url:
            return written(server, file, "")
        if any(one.refuses for one in others):  # a variable would cost that tool the whole file
            file = replace(file, variable="")
        folder = "" if wanted.is_inherited else scope.folder
        own_paths = ServerPaths(server, files, folder)
        if self._for_user:
            root = files.full(folder).replace("\\", "/").rstrip("/")
            return written(own_paths.below(root), file, "")
        needs_root = file.searches_upwards and own_paths.has_any()
        steps_up = [".."] * len(scope.folder.split("/")) if folder != scope.folder else []
        if prefix := "/".join([ROOT, *steps_up] if file.root else steps_up):
            server = own_paths.below(prefix)
        return written(server, file, scope.relative(reader.path) if needs_root else "")

    def _report(self, item: Equipment, diagnostic: Diagnostic) -> None:
        self._findings.add([diagnostic], item.common)

    def _report_shared(self, item: Equipment, message: str, reader: _Reader, key: str) -> None:
        message += f", since it reads {reader.path} too"
        advice = "treat these tools alike, or put `server-shared` under `silence`"
        self._report(item, warning("server-shared", message, item.origin.span(key), advice))

    def _report_unwanted(self, wanted: list[Wanted], written_to: set[str]) -> None:
        item = wanted[0].item
        declared = self._scope.equipment[item.key]
        meant = [one.tool for one in wanted_of(self._scope, declared, self._scope.sites.tools)]
        for reader in self._readers:
            is_meant = reader.tool in meant or reader.tool.name in item.holders
            if reader.path in written_to and not is_meant:
                message = f"{reader.title} gets `{item.name}` though it is not in its `targets`"
                self._report_shared(item, message, reader, "targets")

    def _report_losses(self, item: Equipment, results: list[tuple[_Reader, Written]]) -> None:
        titles: dict[Loss, list[str]] = {}
        for reader, result in results:
            fatal = [loss for loss in result.losses if loss.is_fatal]
            for loss in fatal[:1] or dict.fromkeys(result.losses):
                titles.setdefault(loss, []).append(reader.title)
            if result.losses and not reader.file.title:  # not just one edition of the tool
                code = "server-left-out" if fatal else "server-differs"
                shortfall = Shortfall(self._scope.folder, item.key, reader.tool.name, code)
                self._outputs.shortfalls.append(shortfall)
        for loss, tools in titles.items():
            span, who = item.origin.span(loss.mark), ", ".join(tools)
            advice = "give that tool other values under `overrides`, or accept it with `silence`"
            if loss.is_fatal:
                message = f"`{item.name}` is left out of {who}: the tool {loss.what}"
                self._report(item, warning("server-left-out", message, span, advice))
            else:
                message = f"`{item.name}` differs in {who}: the tool {loss.what}"
                self._report(item, warning("server-differs", message, span, advice))

    def _report_launcher(self, item: Equipment, results: list[tuple[_Reader, Written]]) -> None:
        if tools := [reader.title for reader, result in results if result.launcher_purposes]:
            purposes = sorted({one for _, result in results for one in result.launcher_purposes})
            message = (
                f"`{item.name}` starts through `sh` in {', '.join(tools)}, to "
                f"{' and '.join(purposes)}; on Windows that needs Git's `usr\\bin` in PATH"
            )
            advice = "`launcher: false` does without"
            self._report(item, note("server-launcher", message, item.origin.span(), advice))

    def _report_unable(self) -> None:
        if self._unable:
            whose = "the user's" if self._for_user else "a project's"
            message = f"servers are left out of {', '.join(sorted(self._unable))}: "
            message += f"no file for {whose} servers is known"
            advice = "add them in the tool's own settings"
            self._findings.add([note("server-left-out", message, None, advice)])

    def finish(self) -> Outputs:
        self._report_unable()
        if not self._for_user:
            self._report_hidden_files()
            self._report_trust()
        self._outputs.diagnostics.extend(self._findings.diagnostics)
        return self._outputs

    def _report_hidden_files(self) -> None:
        for reader in self._readers:
            first, *rest = (paths.join(self._scope.folder, name) for name in reader.file.paths)
            if reader.file.first_hides_rest and first in self._outputs.places:
                for path in filter(self._scope.existing.is_shared_file, rest):
                    message = f"{reader.title} does not read {path} beside {first}"
                    advice = f"move its servers to {quoted([first])}, or to skillc.yaml"
                    self._findings.add([warning("server-shared", message, Span(path), advice)])

    def _report_trust(self) -> None:
        steps = {f"{one.title}: {one.file.trust}" for one in self._served if one.file.trust}
        if steps:
            message = "a project's servers start once you allow them. " + "; ".join(sorted(steps))
            self._findings.add([note("server-trust", message)])

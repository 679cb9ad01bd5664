"""Subagents and servers as new sources, and what becomes of their originals."""

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.configure import extend_enable, extend_list, set_key
from skillc.authoring.relocate import relinked
from skillc.authoring.start import sources_folder
from skillc.authoring.tree import record_tree
from skillc.authoring.yaml_form import as_markdown
from skillc.edit import Document
from skillc.engine.project import Line, Project
from skillc.equipment import Agent
from skillc.filenames import CONFIG_FILE
from skillc.fs.decoding import decode_as_is
from skillc.fs.digests import content_digest, loosely
from skillc.fs.overlay import Overlay
from skillc.importing.equipment_finding import EquipmentFind
from skillc.ir import Texts
from skillc.view.equipment.homes import homes_of


def source_path(find: EquipmentFind, project: Project) -> str:
    if find.item.server:
        return paths.join(find.first.folder, CONFIG_FILE)
    return f"{sources_folder(project, find.first.folder)}/{find.item.name}.agent.md"


class EquipmentStage:
    def __init__(self, overlay: Overlay, finds: list[EquipmentFind]) -> None:
        self.overlay = overlay
        self.claims: list[Line] = []
        self.added_targets: list[str] = []
        for find in finds:
            self._configure(find)
        project = Project(overlay)
        for find in finds:
            if find.item.agent:
                self._move_agent(find, find.item.agent, _audience(find, project))
            else:
                self._move_server(find, _audience(find, project))

    def _configure(self, find: EquipmentFind) -> None:
        """A tool whose file is taken over becomes a target, and `enable` gains the item."""
        project = Project(self.overlay)
        scopes = {scope.folder: scope for scope in project.scopes}
        scope = scopes.get(find.first.folder, scopes[""])
        config, path = scope.config, paths.join(scope.folder, CONFIG_FILE)
        added = [
            tool.name for tool in project.registry.named(find.owners) if tool not in scope.tools
        ]
        holder = path if "targets" in config.origin.marks else CONFIG_FILE
        extend_list(self.overlay, holder, "targets", config.targets, added)
        self.added_targets += added
        if scope.folder == find.first.folder:
            extend_enable(self.overlay, path, config, [find.item.key])

    def _move_agent(self, find: EquipmentFind, agent: Agent, targets: Texts) -> None:
        def redirect(_: str, path: str) -> str | None:
            return path if not paths.is_outside(path) and self.overlay.probe(path).kind else None

        folders = paths.parent(find.first.real), paths.parent(find.source)
        prompt = relinked(find.item.common.instructions, *folders, redirect)
        keys = {"name": agent.name, **record_tree(replace(agent, targets=targets))}
        self.overlay.write(find.source, as_markdown(Agent, keys, prompt.strip()).encode())
        for original in find.originals:
            digest = loosely(content_digest(self.overlay.read_bytes(original.real)))
            self.claims.append((digest, original.real, find.source))
            self.overlay.to_back_up.append(original.real)

    def _move_server(self, find: EquipmentFind, targets: Texts) -> None:
        """Its entries go at once. A claim would outlast an undone `skillc.yaml`, and lose them."""
        assert find.item.server
        keys = record_tree(replace(find.item.server, name="", targets=targets))
        set_key(self.overlay, find.source, ("mcp", find.item.name), keys)
        for original in find.originals:
            path = original.real
            document = Document(decode_as_is(self.overlay.read_bytes(path), path), path)
            self.overlay.write(path, document.remove(original.native.keys).text.encode())
            if path not in self.overlay.to_back_up:
                self.overlay.to_back_up.append(path)


def _audience(find: EquipmentFind, project: Project) -> Texts:
    """Empty for all. A server reaches no new tool, unless `sources` already sent it there."""
    chosen = find.entry.targets if find.entry else ()
    if not chosen and (find.entry or find.item.agent):
        return ()
    scopes = {scope.folder: scope for scope in project.scopes}
    tools = scopes.get(find.first.folder, scopes[""]).tools
    files = [f"/{original.path}" for original in find.originals]
    names = [*(tool.name for tool in project.registry.named(chosen)), *find.owners]
    for home in homes_of(tools, (find.first.native.kind,)):
        if any(f"/{home.native.path}/" in f"{path}/" for path in files) and home.native.is_written:
            names.append(home.tool.name)
    return tuple(dict.fromkeys(names))

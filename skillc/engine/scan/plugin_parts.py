"""A plugin's commands, subagents, servers and hooks, read as the items of a library."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment import agents, servers
from skillc.backends.equipment.native import NativeItem
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.engine.scan.named_files import with_named_files
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source, Unparsed
from skillc.equipment import Equipment
from skillc.frontends.constructs import PLUGIN_PATH
from skillc.frontends.equipment import Found, unreadable
from skillc.frontends.native import NOT_CARRIED, as_skill, check_carried, parse_rule
from skillc.frontends.native_dialects import dialect
from skillc.frontends.native_summary import summary
from skillc.frontends.native_text import in_words
from skillc.frontends.plugin_layouts import Layout, layouts
from skillc.frontends.skills import broken
from skillc.frontends.sources import Parsed
from skillc.ir import EquipmentKind, Origin, Skill
from skillc.lockfile import LOCK_FILE
from skillc.shipping import Shipment, with_commands

_KINDS: dict[str, EquipmentKind] = {"agents": "agent", "servers": "mcp", "hooks": "hook"}
_SERVERS, _HOOKS = "mcpServers", "hooks"


def _layout(form: str) -> tuple[Layout, str]:
    name, _, part = form.partition("/")
    if name not in layouts() or part not in layouts()[name].parts:
        message = f"{LOCK_FILE} has the `form` `{form}`, which this skillc does not know"
        raise SkillcError(error("bad-lock", message, Span(LOCK_FILE), "upgrade skillc"))
    return layouts()[name], part


class PluginReader:
    def __init__(self, scanner: Scanner, library: str, root: str, form: str) -> None:
        self.scanner, self.library, self.root = scanner, library, root
        self.layout, self.part = _layout(form)

    def command(self, path: str, name: str) -> Source:
        origin = Origin(path)
        try:
            parsed = Parsed([self._as_skill(path, name)], [])
        except SkillcError as problem:
            found = [_as_unusable(one) for one in problem.diagnostics]
            parsed = Parsed([broken(Skill(name=name, origin=origin))], found)
        source = Source(origin, name, boundary=self.library)
        unparsed = Unparsed(source, parsed.skills[0].assets, [])
        return self.scanner.reader.complete(unparsed, parsed)

    def _as_skill(self, path: str, name: str) -> Skill:
        form = dialect(self.layout.dialect)
        rule = parse_rule(self._text(path), path, form)
        check_carried(rule, path, form)
        skill = as_skill(rule, path, form, name)
        # It gets the plugin's files that it names, as one of the plugin's skills would.
        as_folder = replace(skill.origin, folder=f"{self.root}/skills/{paths.base(path)}")
        exclusions = self.scanner.exclusions
        named = with_named_files(replace(skill, origin=as_folder), exclusions, self.library)
        description = skill.description or summary(in_words(skill), skill.name)
        return replace(named, description=description, origin=skill.origin)

    def items(self, path: str, name: str) -> list[Found]:
        try:
            text = self._text(path)
            if self.part == "agents":
                return [self._portable(one) for one in agents.read(self._tool(), path, text)]
            data = _object(text, path)
            if self.part == "servers":
                return list(self._servers(path, data))
            return [self._hooks(path, name, data)]
        except SkillcError as problem:
            return [(unreadable(_KINDS[self.part], name, Origin(path)), list(problem.diagnostics))]

    def _text(self, path: str) -> str:
        """In a project, a server's tools do not have its plugin's name in theirs."""
        text = self.scanner.files.read_text(path)
        if prefix := self.layout.server_prefix:
            return re.sub(f"(?<=mcp__){prefix.replace('…', '[a-z0-9-]+')}", "", text)
        return text

    def _tool(self) -> Tool:
        return Registry({}).find(self.layout.tool) or Tool()

    def _portable(self, native: NativeItem, obstacle: str = "") -> Found:
        if obstacle or not native.portable:
            message = f"it cannot be taken from its plugin: {obstacle or native.obstacle}"
            found = error("bad-library", message, Span(native.path), "declare it in the project")
            return unreadable(native.kind, native.name, Origin(native.path)), [found]
        common = native.portable.common
        common = replace(common, origin=replace(common.origin, in_place=False))
        agent = native.portable.agent
        if agent:  # in a project, a skill does not have its plugin's name in front
            agent = replace(agent, skills=tuple(one.rpartition(":")[2] for one in agent.skills))
        return replace(native.portable, common=common, agent=agent), []

    def _servers(self, path: str, data: dict[str, Any]) -> Iterator[Found]:
        entries = data.get(_SERVERS, data)  # some plugins leave the key out
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            cwd = entry.get("cwd") if isinstance(entry, dict) else None
            if self.layout.starts_in_root and cwd in ("./", f"${{{self.layout.root}}}"):
                del entry["cwd"]
            text = json.dumps({_SERVERS: {name: entry}})
            for native in servers.read(self._tool(), path, text):
                yield self._portable(native, self._obstacle(text))

    def _obstacle(self, text: str) -> str:
        if found := re.search(self.layout.unavailable, text):
            return f"only an installed plugin has `{found[0]}`"
        others = re.search(rf"\$\{{(?!{self.layout.root}\}})\w+[^}}]*\}}", text)
        if others and not self.layout.expands_variables:
            return f"`{others[0]}` is plain text there, and would be a variable here"
        return ""

    def _hooks(self, path: str, name: str, data: dict[str, Any]) -> Found:
        """All of a file's hooks are one item, which stays in its tool's own format."""
        events = data.get(_HOOKS)
        if isinstance(events, dict) and isinstance(events.get(_HOOKS), dict):
            events = events[_HOOKS]
        if not isinstance(events, dict) or not all(map(_are_groups, events.values())):
            raise SkillcError(error("bad-library", "these are not hooks by event", Span(path)))
        text = json.dumps(events)
        if obstacle := self._obstacle(text):
            return self._portable(NativeItem("hook", name, path), obstacle)
        common = Skill(
            name=name,
            kind="hook",
            description=str(data.get("description") or f"The hooks of the plugin {name}."),
            targets=(self.layout.tool,),
            extra={_HOOKS: text},
            origin=Origin(path),
        )
        return Equipment(common), []


def _as_unusable(found: Diagnostic) -> Diagnostic:
    return replace(found, code="bad-library", help="") if found.code == NOT_CARRIED else found


def _object(text: str, path: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise SkillcError(error("bad-library", "this is not a JSON object", Span(path)))
    return data


def _are_groups(groups: Any) -> bool:
    if not isinstance(groups, list):
        return False
    handlers = [group.get(_HOOKS) if isinstance(group, dict) else None for group in groups]
    return all(isinstance(one, list) and all(isinstance(h, dict) for h in one) for one in handlers)


def with_plugin_root(item: Equipment, form: str, shipment: Shipment) -> Equipment:
    """A plugin's programs may use any of its files, so one that starts there brings them all."""
    layout, _ = _layout(form)
    variable = re.compile(rf"\$(?:\{{{layout.root}\}}|{layout.root}\b)")
    home = shipment.reached if item.server else f"{layout.project_root}/{shipment.home}"

    def moved(text: str) -> str:
        if layout.starts_in_root:
            text = shipment.with_scripts(text)
        if shipment.parts or variable.search(text):
            shipment.take_all(hidden_too=(paths.parent(layout.manifest),))
        return variable.sub(lambda _: home, text)

    item = with_commands(item, moved)
    if item.server and shipment.parts:
        env = {layout.root: home} | item.server.env
        return replace(item, server=replace(item.server, env=env))
    common = item.common
    if item.agent:
        for found in PLUGIN_PATH.finditer(common.instructions):
            # No consent covers a hidden file, so none may arrive beside a server's scripts.
            if not (path := paths.normal("", found["plugin"])).startswith((".", "/")):
                shipment.take(paths.join(shipment.root, path))
        common = replace(common, instructions=variable.sub(shipment.home, common.instructions))
    elif _HOOKS in common.extra:
        start = layout.hook_guard + f'export {layout.root}="{home}"; ' * bool(shipment.parts)
        common = replace(common, extra={_HOOKS: _with_start(common.extra[_HOOKS], start)})
    return replace(item, common=common)


def _with_start(text: str, start: str) -> str:
    events = json.loads(text)
    for groups in events.values():
        for handler in (handler for group in groups for handler in group[_HOOKS]):
            is_for_sh = "args" not in handler and handler.get("shell", "bash") == "bash"
            if is_for_sh and isinstance(handler.get("command"), str):
                handler["command"] = start + handler["command"]
    return json.dumps(events)

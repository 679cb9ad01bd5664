"""The subagents, servers and hooks of one package, with the scripts that they start."""

import json
import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.equipment.agents import flaw_in, parsed
from skillc.backends.equipment.hook_files import handler
from skillc.backends.equipment.hook_lines import RUNNER_FOLDER, Call, runner_files
from skillc.backends.equipment.hook_styles import hook_styles
from skillc.backends.equipment.server_files import ServerFile, files_of
from skillc.backends.equipment.server_writing import written
from skillc.backends.variants import reading_for
from skillc.diagnostics import listed, note, quoted
from skillc.equipment import Equipment, Server
from skillc.frontends.plugin_layouts import Layout, layouts
from skillc.ir import Asset
from skillc.lockfile import LIBRARY_SCRIPTS
from skillc.packing.agents import packed_agent
from skillc.packing.contents import NOT_IN_FORMAT, PACKED_SCRIPTS, PackageContents
from skillc.resolve.specialize import specialize
from skillc.server_text import references_in
from skillc.shipping import Shipment, with_commands

_PARTS = {"agent": "agents", "mcp": "servers", "hook": "hooks"}
_WORDS = {"agent": "subagents", "mcp": "servers", "hook": "hooks"}
_SCRIPTS = "files"
_ROOT = "/skillc-plugin-root"  # stands for the package's folder until each kind spells that
_ROOT_IN_HOOKS = "SKILLC_PLUGIN"
_SAFE_URL = re.compile(r"https://|http://(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$)")


class _LacksScript(Exception):
    """With the script's path."""


class PackedEquipment:
    """Paths start at the plugin's folder."""

    def __init__(self, contents: PackageContents, package: str) -> None:
        self.contents, self.scope, self.package = contents, contents.scope, package
        self.layout = layouts().get(contents.format.layout, Layout())
        self.keys: list[str] = []  # of what the package holds
        self.files: dict[str, bytes | Asset] = {}
        self.servers: dict[str, dict[str, Any]] = {}
        self.variables: set[str] = set()  # the user's, which the servers need
        self.private = 0
        self._hooks: dict[str, list[dict[str, Any]]] = {}
        self._lacking: dict[str, list[str]] = {}  # keys, by the reason
        adders: dict[str, Callable[[Equipment], str]] = {
            "mcp": self._add_server,  # first, since subagents name them
            "hook": self._add_hook,
            "agent": self._add_agent,
        }
        for kind, add in adders.items():
            for item in contents.equipment:
                if item.common.kind == kind:
                    self._try(item, add)
        if self._hooks:
            text = json.dumps({"hooks": self._hooks}, indent=2, ensure_ascii=False) + "\n"
            self.files[self.layout.parts["hooks"]] = text.encode()
        if self._lacking and NOT_IN_FORMAT not in self.scope.config.silence:
            lacking = [f"{quoted(keys)} ({reason})" for reason, keys in self._lacking.items()]
            message = f"the `{contents.format.name}` package lacks {'; '.join(lacking)}"
            contents.diagnostics.append(note(NOT_IN_FORMAT, message))

    def _try(self, item: Equipment, add: Callable[[Equipment], str]) -> None:
        """`add` returns why it cannot, if so."""
        common, scope = item.common, self.scope
        if _PARTS[common.kind] not in self.layout.parts:
            reason = f"the format has no {_WORDS[common.kind]}"
        elif not self.contents.is_among(common.targets):
            reason = f"only for {quoted(common.targets)}"
        else:
            tool, registry = self.contents.tool, self.contents.registry
            reading = reading_for(common, tool, registry, scope.config, scope.request.variables)
            own = item.overridden(reading.override_name(common))
            try:
                reason = add(replace(own, common=specialize(common, scope.config, reading)))
            except _LacksScript as script:
                reason = f"its script {script} is ignored, and so is not packed"
        if reason:
            self._lacking.setdefault(reason, []).append(item.key)
        else:
            self.keys.append(item.key)
            self.private |= item.origin.private

    def _with_scripts(self, item: Equipment) -> tuple[Equipment, dict[str, Asset]]:
        if assets := item.common.assets:  # a library's, which are gathered already
            old, new = f"./{LIBRARY_SCRIPTS}/", f"{_ROOT}/{_SCRIPTS}/"
            moved = with_commands(item, lambda text: text.replace(old, new))
            return moved, {one.path.replace(LIBRARY_SCRIPTS, _SCRIPTS, 1): one for one in assets}
        scope, span = self.scope, item.origin.span()
        exclusions = scope.scan.reader.exclusions
        root = scope.folder if item.key in scope.own.equipment else ""
        shipment = Shipment(
            scope.project.files,
            lambda path: exclusions.resolve(path, "", span),
            root,
            _SCRIPTS,
            _ROOT,
        )
        item = shipment.with_scripts_of(item)
        if shipment.left_out:
            raise _LacksScript(shipment.left_out[0])
        return item, {asset.path: asset for asset in shipment.assets()}

    def _ship(self, item: Equipment, scripts: dict[str, Asset]) -> None:
        self.files |= scripts
        if scripts:
            held = [path.removeprefix(f"{_SCRIPTS}/") for path in scripts]
            message = f"for `{item.key}`, packages hold {listed(held)}"
            self.contents.report(note(PACKED_SCRIPTS, message), item.key)

    def _add_server(self, item: Equipment) -> str:
        item, scripts = self._with_scripts(item)
        server, layout = item.server, self.layout
        assert server
        texts = (server.command, server.url, *server.args, *server.env.values())
        variables = [one.name for one in references_in(*texts, *server.headers.values())]
        if layout.server_types and (reason := _why_not_portable(server, variables)):
            return reason
        if layout.server_types:
            file = ServerFile(stdio_type=layout.server_types[0], http_type=layout.server_types[1])
        else:
            file = files_of(self.contents.tool, False)[0]
        result = written(server, file, "")
        for loss in result.losses:
            if loss.is_fatal:
                return f"its tool {loss.what}"
            message = f"in the `{self.contents.format.name}` package, the tool {loss.what}"
            self.contents.report(note("nearest-form", message), item.key)
        root = "." if layout.starts_in_root else f"${{{layout.root}}}"
        entry = json.loads(json.dumps(result.entry).replace(_ROOT, root))
        self.servers[item.name] = entry | (layout.in_root if scripts else {})
        self.variables.update(variables)
        self._ship(item, scripts)
        return ""

    def _add_hook(self, item: Equipment) -> str:
        if not item.hook:
            return "it is another plugin's"
        if item.hook.skill:
            return "only a skillc project can start a skill"
        item, scripts = self._with_scripts(item)
        hook, tool = item.hook, self.contents.tool.name
        assert hook
        if hook.event not in hook_styles()[tool].events:
            return "its event never fires there"
        hook = replace(hook, run=re.sub(f"([\"']?){_ROOT}", _root_in_shell, hook.run))
        runner = paths.join(paths.parent(self.layout.parts["hooks"]), "run.py")
        keys, group = handler(tool, Call(item.name, hook), f"{_ROOT}/{runner}")
        root = f'"${{{self.layout.root}}}"'
        for action in group["hooks"]:
            line = action["command"].replace(_ROOT, root).replace(RUNNER_FOLDER, runner)
            if scripts:
                line = f"export {_ROOT_IN_HOOKS}={root}; {line}"
            action["command"] = line
        self._hooks.setdefault(keys[-1], []).append(group)
        self.files |= {path: text.encode() for path, text in runner_files(runner).items()}
        self._ship(item, scripts)
        return ""

    def _add_agent(self, item: Equipment) -> str:
        if item.common.assets:
            return "it needs its library's files"
        name, text = packed_agent(
            self.contents, item, self.layout, self.package, list(self.servers)
        )
        form = agent_formats()[self.contents.tool.name]
        if flaw := flaw_in(form, parsed(form, name, text)):
            return flaw
        self.files[f"{self.layout.parts['agents']}/{name}"] = text.encode()
        return ""


def _root_in_shell(found: re.Match[str]) -> str:
    """The variable is quoted, whichever quote the author opened the path with."""
    if found[1] == '"':
        return f'"${_ROOT_IN_HOOKS}'
    return f'"${_ROOT_IN_HOOKS}"{found[1]}'


def _why_not_portable(server: Server, variables: list[str]) -> str:
    if variables:
        return "the format gives a server none of the user's variables"
    if server.url and not _SAFE_URL.match(server.url):
        return "the format takes only HTTPS for another machine"
    if "/" in server.command and not server.command.startswith(_ROOT):
        return "its program is neither in the package nor a bare name"
    return ""

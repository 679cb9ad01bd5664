"""The subagents of one scope, as each tool's outputs."""

import re
from itertools import product
from typing import Any

from skillc import paths
from skillc.backends.equipment.agent_access import as_in_a_source, denied_in_any_format
from skillc.backends.equipment.agent_formats import AgentFormat, agent_formats, owner_of
from skillc.backends.equipment.agent_keys import AgentKeys, data_of
from skillc.backends.equipment.agent_rules import ANY, as_rules
from skillc.backends.equipment.agents import flaw_in, parsed
from skillc.backends.filters import code
from skillc.backends.tools import Tool
from skillc.diagnostics import SkillcError, error, note
from skillc.edit import Document
from skillc.engine.compile.equipping.agent_losses import Losses
from skillc.engine.compile.equipping.agent_prompts import Prompt
from skillc.engine.compile.equipping.wanted import Wanted
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.outputs import File, ItemFiles, Outputs, SettingsEntry, Shortfall
from skillc.engine.compile.shared_files import AssembledScope
from skillc.equipment import AgentOverride, Equipment
from skillc.fs.digests import content_digest
from skillc.ir import Skill


def supply_agents(scope: AssembledScope, wanted: list[Wanted]) -> Outputs:
    by_key: dict[str, list[Wanted]] = {}
    for one in wanted:
        by_key.setdefault(one.item.key, []).append(one)
    supplier = _Supplier(scope)
    for key, item in scope.equipment.items():
        if item.agent and key not in scope.unsound:
            supplier.supply(item, by_key.get(key, []))
    return supplier.result()


class _Supplier:
    def __init__(self, scope: AssembledScope) -> None:
        self.scope, self.outputs, self.losses = scope, Outputs(), Losses()
        self.findings = Findings(scope.config)
        self.servers = [item.name for item in scope.declared_equipment.values() if item.server]
        self.trust: dict[str, str] = {}  # what to do, by the tool's title

    def result(self) -> Outputs:
        self.findings.add(self.losses.diagnostics())
        if self.trust:
            steps = "; ".join(f"in {title}, {step}" for title, step in self.trust.items())
            self.findings.add([note("agent-trust", f"before subagents load: {steps}")])
        self.outputs.diagnostics.extend(self.findings.diagnostics)
        return self.outputs

    def supply(self, item: Equipment, wanted: list[Wanted]) -> None:
        files, texts, written = [], {}, set()
        for one in wanted:
            form = agent_formats().get(one.tool.name)
            is_from_root = self._is_as_at_the_root(item, one.tool)
            losses = Losses() if is_from_root else self.losses  # the root has reported them
            folder = self._folder(one.tool, form) if form else ""
            if not form or not folder:
                what = "it gets no subagents for the user" if form else "it gets no subagents"
                losses.add_loss("agent-changed", item.common, one.tool, what)
                continue
            if not re.fullmatch(form.names, item.name):
                what = "it rejects the name, so it gets no file"
                losses.add_loss("agent-changed", item.common, one.tool, what)
                continue
            written.add(one.tool.name)
            if is_from_root and form.inherits:
                continue
            path = form.file(folder, item.name)
            try:
                text, private = self._text(one, form, path, losses)
            except SkillcError as problem:
                self.findings.add(problem.diagnostics)
                return
            if form.syntax == "entries":
                keys, values = (form.entries_key,), parsed(form, path, text).values
                entry = SettingsEntry(path, keys, values, item.key, item.origin.path, True, private)
                self.outputs.entries.append(entry)
            else:
                texts[path] = text.encode()
                files.append(File(path, content_digest(texts[path]), private=private))
                self.outputs.places.add(folder)
            is_quiet = (
                is_from_root or self.scope.request.user or "agent-trust" in item.common.silence
            )
            if form.trust and not is_quiet:
                self.trust[one.tool.title] = form.trust
        if files:
            source = item.origin
            self.outputs.files.append(
                ItemFiles(source.path, tuple(files), lambda file: texts[file.path], source.in_place)
            )
        self._check_other_readers(item, written)

    def _is_as_at_the_root(self, item: Equipment, tool: Tool) -> bool:
        scope, root = self.scope, self.scope.parent
        if not root or item.key in scope.own.equipment or item.key not in root.equipment:
            return False
        needed = scope.resolution.needs.get(item.key, ())
        has_same_values = root.values.get(item.key) == scope.values.get(item.key)
        is_alike = has_same_values and root.say is scope.say and scope.inherited.issuperset(needed)
        return is_alike and tool in root.sites.tools

    def _folder(self, tool: Tool, form: AgentFormat) -> str:
        if not self.scope.request.user:
            return paths.join(self.scope.folder, form.folder)
        return form.user_folder and self.scope.existing.located(form.user_folder, tool)

    def _text(self, one: Wanted, form: AgentFormat, path: str, losses: Losses) -> tuple[str, int]:
        """With the permission bits that its file may not have."""
        scope, agent, common, tool = self.scope, one.item.agent, one.item.common, one.tool
        assert agent
        find = scope.project.registry.find
        own = [override for name, override in agent.overrides.items() if find(name) is tool]
        rules = self._rules_in_settings(tool, form)
        override = own[0] if own else AgentOverride()
        keys = AgentKeys(agent, override, form, self.servers, rules)
        prompt = Prompt(scope, one, form, keys.can_read())
        self.findings.add(prompt.diagnostics, common)
        text = prompt.text(self._limits_in_words(keys) if form.unheld else "")
        if len(text.strip()) < form.shortest:
            text = f"{common.description}\n\n{text}"
            what = (
                f"it drops a prompt under {form.shortest} characters, so the description is added"
            )
            losses.add_loss("agent-changed", common, tool, what)
        for pattern in filter(None, (form.fails_on, form.fills_in)):
            text, changes = re.subn(pattern, lambda found: f"{found[0][0]}\\{found[0][1:]}", text)
            if changes:
                what = "text that it would take for a variable has a backslash added"
                losses.add_loss("agent-changed", common, tool, what)
        if form.longest and len(text) > form.longest:
            what = f"it takes a prompt of {form.longest:,} characters at most"
            losses.add_loss("agent-lacks", common, tool, what)
        for name in prompt.missing:
            what = f"the skill `{name}` is not built for it"
            losses.add_loss("agent-lacks", common, tool, what, "skills")
        _add_lost_keys(keys, common, tool, losses)
        if keys.tools and form.unheld:
            shortfall = Shortfall(scope.folder, one.item.key, tool.name, "agent-not-held")
            self.outputs.shortfalls.append(shortfall)
        values = {"description": common.description, "keys": keys.entries(prompt.preloaded)}
        name = "" if form.is_named_by_file else common.name
        content = scope.project.templates.render(
            form.template, values | {"name": name, "prompt": text}
        )
        _check_output(form, path, content, text, common)
        return content, prompt.private

    def _rules_in_settings(self, tool: Tool, form: AgentFormat) -> list[tuple[str, Any]]:
        """The permissions that people have set, the weakest first."""
        scope = self.scope
        folders = ["$home"] if scope.request.user else dict.fromkeys(["", scope.folder])
        rules: list[tuple[str, Any]] = []
        for folder, name in product(folders, form.rule_files):
            path = paths.join(folder, name)
            if scope.request.user:
                path = scope.existing.located(path, tool)
            if scope.existing.is_shared_file(path):
                settings = Document(scope.existing.files.read_text(path), path)
                rules += as_rules(settings.get((form.tools_key,))).items()
        return rules

    def _limits_in_words(self, keys: AgentKeys) -> str:
        if keys.tools is None:
            return ""
        say, names = self.scope.say, as_in_a_source(keys.tools.abilities)
        listed = say["comma"].join(map(code, names))
        return say["only_tools"].format(listed) if names else say["no_tools"]

    def _check_other_readers(self, item: Equipment, written: set[str]) -> None:
        """Some tools also read another's folder, unless their own has that name."""
        for tool in () if self.scope.request.user else self.scope.sites.tools:
            form = agent_formats().get(tool.name)
            if not form or tool.name in written or self._is_as_at_the_root(item, tool):
                continue
            owner = owner_of(item.origin.path) if item.origin.in_place else ""
            if tool.name in item.holders and owner in form.also:
                if reason := _why_not_held(item, form):
                    what = f"it reads {agent_formats()[owner].folder} as it is, and {reason}"
                    self.losses.add_loss("agent-not-held", item.common, tool, what, "tools")
            elif tool.name not in item.holders and written.intersection(form.also):
                folder = agent_formats()[min(written.intersection(form.also))].folder
                what = f"it reads {folder}"
                self.losses.add_loss("agent-seen-by-others", item.common, tool, what, "targets")


def _why_not_held(item: Equipment, reader: AgentFormat) -> str:
    assert item.agent
    extra = {key: data_of(yaml) for key, yaml in item.agent.extra.items()}
    has_denials = denied_in_any_format(extra) is not None
    has_list = item.agent.tools is not None and ANY not in item.agent.tools
    if reader.unheld and (has_list or has_denials):
        return reader.unheld
    return "heeds no limit there but `tools`" if has_denials else ""


def _add_lost_keys(keys: AgentKeys, common: Skill, tool: Tool, losses: Losses) -> None:
    for key in keys.lost:
        mark = key if key == "model" else f"extra.{key}"
        losses.add_loss("agent-changed", common, tool, f"`{key}` is left out", mark)
    if keys.cannot_ask:
        what = "it cannot be told to `ask`, so its own settings decide whether it asks first"
        losses.add_loss("agent-changed", common, tool, what)
    if keys.tools and keys.form.unheld:
        losses.add_loss("agent-not-held", common, tool, keys.form.unheld, "tools")
    elif keys.tools:
        if keys.agent.tools is None:
            what = "what is denied becomes a list of the other common tools and declared servers"
            losses.add_loss("agent-changed", common, tool, what)
        for name in keys.tools.lost:
            if name.startswith("mcp:") and "/" not in name and not keys.form.names_whole_servers:
                what = f"it cannot be given all of `{name}`, so also list each `{name}/TOOL`"
                losses.add_loss("agent-lacks", common, tool, what, "tools")
            else:
                what = f"the tool `{name}` is not given"
                losses.add_loss("agent-changed", common, tool, what, "tools")


def _check_output(form: AgentFormat, path: str, content: str, prompt: str, common: Skill) -> None:
    try:
        file = parsed(form, path, content)
        problem = flaw_in(form, file)
        if not problem and prompt.strip() not in file.prompt:
            problem = "its prompt does not read back"
    except SkillcError as failure:
        problem = str(failure)
    if problem:
        advice = "check its `overrides` and the project's templates"
        message = f"{path} would not load: {problem}"
        raise SkillcError(error("bad-output", message, common.origin.span(), advice))

"""Running the lints that rest on what a tool has built in, for the tools that get each item."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from skillc import paths
from skillc.backends.equipment.agent_formats import agent_formats, owner_of
from skillc.backends.tools import Tool
from skillc.checks.lints.built_ins import FILE, BuiltIns, Keys, built_ins
from skillc.checks.lints.commands import check_name
from skillc.checks.lints.tool_keys import Setting, check_setting, values_in
from skillc.diagnostics import Diagnostic, Span
from skillc.engine.compile import Compilation, CompiledScope
from skillc.equipment import AgentSettings, Equipment
from skillc.frontends.key_styles import style_in
from skillc.frontends.tool_names import SOURCE_VOCABULARIES, vocabulary
from skillc.ir import Origin, Override, Skill
from skillc.scalars import FLAGS

_INVOCABLE = "user-invocable"
_Values = dict[str, tuple[str, ...]]  # by key


class _Arrival(NamedTuple):
    """How one tool gets a skill."""

    tool: Tool
    kind: str  # of the form
    name: str


class BuiltInLints:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation, self.registry = compilation, compilation.project.registry
        self.facts = built_ins(self.registry.custom.get(FILE, ""))
        self.command_names, self.key_names = set[str](), set[str]()
        for own in self.facts.values():
            self.command_names.update(own.commands.names, own.commands.minor)
            for keys in (own.skill, own.rule, own.agent):
                self.key_names.update(keys.tool_lists, keys.flags, keys.values)

    def of_skill(self, scope: CompiledScope, skill: Skill) -> Iterator[Diagnostic]:
        shared = self._skill_values(skill.extra, skill.allowed_tools)
        if shared or skill.overrides or skill.origin.in_place or skill.name in self.command_names:
            arrivals = self._arrivals(scope, skill)
            yield from self._names(scope, skill, arrivals, shared)
            yield from _once(self._skill_keys(skill, arrivals, shared))

    def of_agent(self, scope: CompiledScope, item: Equipment) -> Iterator[Diagnostic]:
        if not item.agent or item.origin.broken:
            return
        owner = owner_of(item.origin.path) if item.origin.in_place else ""
        only = self.registry.named(filter(self.registry.find, item.common.targets))
        # Its shared keys are spelled as in the first format, and are translated for the others.
        native = next(iter(agent_formats()))
        for tool in scope.sites.tools:
            own = self._facts_of(tool)
            if (only and tool not in only) or (owner and tool.name != owner):
                continue
            settings: dict[str, Setting] = {}
            foreign = set[str]()
            shared = self._agent_values(item.agent)
            if tool.name != native:
                shared = {key: shared[key] for key in shared.keys() & item.agent.extra}
            elif not owner:
                foreign.update(*(vocabulary(name).names for name in SOURCE_VOCABULARIES))
                foreign.update(name for name in item.agent.tools or () if name.startswith("mcp:"))
            settings |= _settings(shared, item.origin, "", bool(owner))
            for name, override in item.agent.overrides.items():
                if self.registry.find(name) == tool:
                    values = self._agent_values(override)
                    settings |= _settings(values, item.origin, f"overrides.{name}.", True)
            yield from _checked(settings, tool, own, own.agent, foreign)

    def _facts_of(self, tool: Tool) -> BuiltIns:
        return self.facts.get(tool.name) or _NO_FACTS

    def _arrivals(self, scope: CompiledScope, skill: Skill) -> list[_Arrival]:
        entry, found = scope.entries[skill.name], []
        for tool in scope.sites.tools:
            if tool.name not in self.facts:
                continue
            if held := self._held.get((tool.name, skill.origin.path)):
                found.append(_Arrival(tool, *held))
            elif self._gets_copy(skill, tool, entry.holders):
                site = entry.context.site.variant_for(tool.name).site
                seen = entry.layout.seen.get(tool.name, ())
                for place in site.all_places():
                    if place.local in seen:
                        found.append(_Arrival(tool, place.form.kind, skill.name))
        return found

    def _gets_copy(self, skill: Skill, tool: Tool, holders: tuple[str, ...]) -> bool:
        """With no project nothing is copied, but a collection's skills are there to be installed."""
        if tool.name in holders:
            return False
        return not (self.compilation.request.as_it_lies and holders)

    @cached_property
    def _held(self) -> dict[tuple[str, str], tuple[str, str]]:
        """By tool and path: the kind and name under which it has a source in place."""
        originals, found = self.compilation.scan.originals, {}
        for name, view in originals.views.items() if originals else ():
            for item in view.items if name in self.facts else ():
                found[name, item.real] = item.form_kind, item.name
        return found

    def _names(
        self, scope: CompiledScope, skill: Skill, arrivals: list[_Arrival], shared: _Values
    ) -> Iterator[Diagnostic]:
        is_invocable = FLAGS.get("".join(shared.get(_INVOCABLE, ())).lower(), True)
        for name in sorted({one.name for one in arrivals} & self.command_names):
            tools = {}
            for tool, kind, called in arrivals:
                commands = self._facts_of(tool).commands
                is_offered = is_invocable or _INVOCABLE not in tool.loading.keys
                is_command = called == name and kind in commands.kinds and is_offered
                if is_command and not self._is_in_plugin(skill, tool):
                    tools[tool.title] = commands
            yield from check_name(scope.skills[skill.name], name, tools)

    def _is_in_plugin(self, skill: Skill, tool: Tool) -> bool:
        path = skill.origin.path
        if not self.compilation.request.as_it_lies or (tool.name, path) in self._held:
            return False
        for folder in ("", *paths.parents(path)):
            for sign in self._facts_of(tool).commands.prefixed_below:
                if self.compilation.files.probe(paths.join(folder, sign)).kind:
                    return True
        return False

    def _skill_keys(
        self, skill: Skill, arrivals: list[_Arrival], shared: _Values
    ) -> Iterator[Diagnostic]:
        origin = skill.origin
        owners = style_in(origin.path).tools if origin.in_place else ()
        for tool, kind, _ in arrivals if shared or skill.overrides else ():
            own, is_owner = self._facts_of(tool), tool.name in owners
            keys = own.skill if kind in ("skill", "command") else own.rule
            settings = _settings(shared, origin, "", is_owner)
            for name, override in skill.overrides.items():
                if self.registry.find(name) == tool:
                    values = self._override_values(override)
                    settings |= _settings(values, origin, f"overrides.{name}.", True)
            others = [one.tool for one in arrivals if one.tool is not tool and not is_owner]
            foreign = {name for one in others for name in self._facts_of(one).all_tools().known}
            yield from _checked(settings, tool, own, keys, foreign)

    def _extra_values(self, extra: dict[str, str]) -> _Values:
        return {key: values_in(yaml) for key, yaml in extra.items() if key in self.key_names}

    def _skill_values(self, extra: dict[str, str], allowed_tools: str | None) -> _Values:
        values = self._extra_values(extra)
        return values | {"allowed-tools": (allowed_tools,)} if allowed_tools else values

    def _override_values(self, override: Override) -> _Values:
        return self._skill_values(override.frontmatter(), override.allowed_tools)

    def _agent_values(self, agent: AgentSettings) -> _Values:
        named = {"tools": agent.tools or (), "model": (agent.model,) if agent.model else ()}
        return self._extra_values(agent.extra) | {key: one for key, one in named.items() if one}


_NO_FACTS = BuiltIns()


def _settings(values: _Values, origin: Origin, at: str, is_alone: bool) -> dict[str, Setting]:
    return {key: Setting(key, values[key], _span(origin, at, key), is_alone) for key in values}


def _span(origin: Origin, at: str, key: str) -> Span:
    """A file in place has at its top the keys that a source has under `overrides`."""
    for mark in (f"{at}extra.{key}", f"{at}{key}", key):
        if mark in origin.marks:
            return origin.marks[mark]
    return origin.span(at.rstrip("."))


def _checked(
    settings: dict[str, Setting], tool: Tool, own: BuiltIns, keys: Keys, foreign: set[str]
) -> Iterator[Diagnostic]:
    for key, setting in settings.items():
        if key in keys:
            names = () if setting.is_for_it_alone else foreign
            yield from check_setting(setting, tool.title, own, keys, names)


def _once(found: Iterator[Diagnostic]) -> list[Diagnostic]:
    """Where several tools would refuse one value alike, one of them stands for all."""
    kept: dict[object, Diagnostic] = {}
    for one in found:
        kept.setdefault((one.span, one.message.partition("`")[2]), one)
    return list(kept.values())

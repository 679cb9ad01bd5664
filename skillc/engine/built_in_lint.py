"""Running the lints that rest on what a tool has built in, for the tools that get each item."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from skillc.backends.equipment.agent_formats import agent_formats, owner_of, source_format
from skillc.backends.tools import Tool
from skillc.checks.lints.built_ins import FILE, BuiltIns, Keys, built_ins
from skillc.checks.lints.commands import check_name
from skillc.checks.lints.tool_keys import Setting, check_setting, values_in
from skillc.diagnostics import Diagnostic, Span
from skillc.engine.compile import Compilation, CompiledScope
from skillc.equipment import AgentSettings, Equipment
from skillc.frontends.key_styles import style_in
from skillc.frontends.tool_names import in_a_source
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
            if shared or skill.overrides:
                yield from self._skill_keys(skill, arrivals, shared)

    def of_agent(self, scope: CompiledScope, item: Equipment) -> Iterator[Diagnostic]:
        if not item.agent or item.origin.broken:
            return
        owner = owner_of(item.origin.path) if item.origin.in_place else ""
        only = self.registry.named(filter(self.registry.find, item.common.targets))
        for tool in scope.sites.tools:
            is_for_it = tool.name == owner if owner else not only or tool in only
            if is_for_it and tool.name in self.facts:
                own, settings = self.facts[tool.name], self._agent_settings(item, tool)
                yield from _checked(settings, tool, own, own.agent, set())

    def _agent_settings(self, item: Equipment, tool: Tool) -> dict[str, Setting]:
        assert item.agent
        shared = self._agent_values(item.agent)
        if agent_formats().get(tool.name) is not source_format():  # skillc translates these two
            shared.pop("tools", None)
            shared.pop("model", None)
        elif "tools" in shared and not item.origin.in_place:
            shared["tools"] = tuple(name for name in shared["tools"] if not in_a_source(name))
        settings = _settings(shared, item.origin, "", item.origin.in_place)
        for name, override in item.agent.overrides.items():
            if self.registry.find(name) == tool:
                values = self._agent_values(override)
                settings |= _settings(values, item.origin, f"overrides.{name}.", True)
        return settings

    def _arrivals(self, scope: CompiledScope, skill: Skill) -> list[_Arrival]:
        entry, found = scope.entries[skill.name], []
        for tool in scope.sites.tools:
            if tool.name not in self.facts:
                continue
            if held := self._held.get((tool.name, skill.origin.path)):
                found.append(_Arrival(tool, *held))
            elif tool.name not in entry.holders and not self.compilation.request.as_it_lies:
                site = entry.context.site.variant_for(tool.name).site
                seen = entry.layout.seen.get(tool.name, ())
                for place in site.all_places():
                    if place.local in seen:
                        found.append(_Arrival(tool, place.form.kind, skill.name))
        return found

    @cached_property
    def _held(self) -> dict[tuple[str, str], tuple[str, str]]:
        """By tool and path: the kind and name under which it has a source in place."""
        originals = self.compilation.scan.originals
        found: dict[tuple[str, str], tuple[str, str]] = {}
        views = originals.views if originals else {}
        for name in views.keys() & self.facts.keys():
            for item in views[name].items:
                found[name, item.real] = item.form_kind, item.name
        return found

    def _names(
        self, scope: CompiledScope, skill: Skill, arrivals: list[_Arrival], shared: _Values
    ) -> Iterator[Diagnostic]:
        is_invocable = FLAGS.get("".join(shared.get(_INVOCABLE, ())).lower(), True)
        for name in sorted({one.name for one in arrivals} & self.command_names):
            tools = {}
            for tool, kind, called in arrivals:
                commands = self.facts[tool.name].commands
                is_offered = is_invocable or _INVOCABLE not in tool.loading.keys
                if called == name and kind in commands.kinds and is_offered:
                    tools[tool.title] = commands
            yield from check_name(scope.skills[skill.name], name, tools)

    def _skill_keys(
        self, skill: Skill, arrivals: list[_Arrival], shared: _Values
    ) -> Iterator[Diagnostic]:
        origin = skill.origin
        owners = style_in(origin.path).tools if origin.in_place else ()
        for tool, kind, _ in arrivals:
            own, is_owner = self.facts[tool.name], tool.name in owners
            keys = own.skill if kind in ("skill", "command") else own.rule
            settings = _settings(shared, origin, "", is_owner)
            for name, override in skill.overrides.items():
                if self.registry.find(name) == tool:
                    values = self._override_values(override)
                    settings |= _settings(values, origin, f"overrides.{name}.", True)
            foreign: set[str] = set()
            for other in arrivals:
                if other.tool is not tool:
                    foreign.update(self.facts[other.tool.name].all_tools().known)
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

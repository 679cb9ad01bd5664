"""Tools, grouped by the text that they need of one skill."""

from collections.abc import Iterator

from msgspec import Struct

from skillc.backends.registry import Registry, unknown_target
from skillc.backends.tools import Tool
from skillc.config import Config
from skillc.diagnostics import Diagnostic, SkillcError, error, suggest
from skillc.frontends.spans import KEY_MARK
from skillc.ir import Outline, Texts
from skillc.resolve.specialize import Reading, specialize
from skillc.resolve.variables import values_for


class Group(Struct):
    tools: list[Tool]
    reading: Reading
    skill: Outline  # as these tools get it
    outcomes: tuple[bool, ...]  # of its conditions

    def differs_for(self, other: "Group", tool: Tool) -> bool:
        """Whether a tool could tell the two texts apart. It skips keys that it does not know."""
        return self._meaning(tool.loading.keys) != other._meaning(tool.loading.keys)

    def _meaning(self, keys: Texts) -> object:
        skill, extra = self.skill, self.reading.override(self.skill).frontmatter()
        extra["allowed-tools"] = skill.allowed_tools
        loading = (skill.description, skill.activation, skill.globs)
        return self.outcomes, self.reading.values, loading, [extra.get(key) for key in keys]


def grouped(
    skill: Outline, tools: list[Tool], registry: Registry, config: Config, given: dict[str, str]
) -> list[Group]:
    """Those that get the plain text come first. `given` are the variables of the command line."""
    plain = _group(skill, _reading(skill, (), config, given), config)
    groups = {_key(plain): plain}
    for tool in tools:
        reading = reading_for(skill, tool, registry, config, given)
        group = _group(skill, reading, config) if reading.names else plain
        groups.setdefault(_key(group), group).tools.append(tool)
    return [group for group in groups.values() if group.tools]


def _key(group: Group) -> object:
    return group.outcomes, repr(group.reading.override(group.skill))


def reading_for(
    skill: Outline, tool: Tool, registry: Registry, config: Config, given: dict[str, str]
) -> Reading:
    names = tuple(name for name in _tool_names(skill) if registry.find(name) is tool)
    return _reading(skill, names, config, given)


def _reading(skill: Outline, names: Texts, config: Config, given: dict[str, str]) -> Reading:
    own = Reading({}, names).override_name(skill)
    values, problems = values_for(skill, config, given, own)
    if problems:
        raise SkillcError(*problems)
    return Reading(values, names)


def _group(skill: Outline, reading: Reading, config: Config) -> Group:
    outcomes = tuple(map(reading.holds, skill.conditions))
    return Group([], reading, specialize(skill, config, reading), outcomes)


def _tool_names(skill: Outline) -> list[str]:
    variables = {variable.name for variable in skill.variables}
    asked = [name for one in skill.conditions for name in one.names if name not in variables]
    return list(dict.fromkeys([*skill.overrides, *asked]))


def check_names(skill: Outline, registry: Registry) -> Iterator[Diagnostic]:
    """Those under `overrides`, and in conditions."""
    overridden: dict[str, str] = {}
    for name in skill.overrides:
        span, tool = skill.origin.span(f"overrides.{name}{KEY_MARK}"), registry.find(name)
        if tool is None:
            yield unknown_target(name, registry.names(), span)
        elif overridden.setdefault(tool.name, name) != name:
            message = f"`{name}` and `{overridden[tool.name]}` are the same tool"
            yield error("repeated-key", message, span, "keep one")
    kinds = {variable.name: variable.kind for variable in skill.variables}
    for condition in skill.conditions:
        for name in condition.names:
            if kinds.get(name, "boolean") != "boolean":
                message = f"this depends on `{name}`, which is not a boolean"
                yield error("variable-type", message, condition.span, "give it `type: boolean`")
            elif name not in kinds and registry.find(name) is None:
                otherwise = "declare it under `variables`; `skillc targets --all` lists the tools"
                advice = suggest(name, [*kinds, *registry.names()], otherwise)
                message = f"`{name}` is neither a variable nor a tool"
                yield error("unknown-variable", message, condition.span, advice)

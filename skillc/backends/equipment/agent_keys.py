"""The keys of one subagent, as one tool takes them."""

from typing import Any

from skillc.backends.as_typed import text_value
from skillc.backends.equipment.agent_access import (
    denied_by,
    denied_in_any_format,
    limiting_keys,
    tool_list,
)
from skillc.backends.equipment.agent_formats import AgentFormat, agent_formats, source_format
from skillc.backends.equipment.agent_rules import Rules, as_rules, has_action, permissions
from skillc.backends.filters import to_json
from skillc.edit.yaml_writer import Style, after, line, on_one_line
from skillc.equipment import Agent, AgentOverride
from skillc.frontends.key_styles import key_styles
from skillc.frontends.nodes import as_data
from skillc.frontends.tool_names import Ability, vocabulary
from skillc.frontends.yaml_tree import parse_yaml


def data_of(yaml: str) -> Any:
    """Of a value as `extra` has it."""
    return as_data(parse_yaml(f"key:{yaml}\n", ""))["key"]


class AgentKeys:
    """`agent` has `own` applied, which is what its author wrote for this very tool."""

    def __init__(
        self,
        agent: Agent,
        own: AgentOverride,
        form: AgentFormat,
        servers: list[str],
        rules: Rules = (),  # the permissions in its settings
    ) -> None:
        self.agent, self.own, self.form = agent, own, form
        self.lost: list[str] = []  # keys
        self._passed = {key: yaml for key, yaml in agent.extra.items() if self._is_passed(key)}
        rest = {key: data_of(yaml) for key, yaml in agent.extra.items() if key not in self._passed}
        self._declared = _declared_rules(rest)
        asking = [key for key in rest if _asks(_declared_rules({key: rest[key]}))]
        self.cannot_ask = bool(asking) and form.limit != "permissions"
        self.lost += [key for key in rest if key not in asking and not _is_limit(key, rest[key])]
        denied = denied_in_any_format(rest)
        self.tools = tool_list(agent.tools, denied, form, servers, own.tools is not None)
        self._entries = form.fixed | self._limits(rules) | self._model()

    def may(self, ability: Ability) -> bool:
        own = {key: data_of(yaml) for key, yaml in self._passed.items()}
        if ability in (denied_by(own, self.form) or ()):
            return False
        return self.tools is None or ability in self.tools.abilities

    def can_read(self) -> bool:
        """Where `read` comes only with searching, a subagent that may not search has neither."""
        if not self.may("read") or self.tools is None or self.form.limit == "none":
            return self.may("read")
        words = vocabulary(self.form.vocabulary)
        return any("read" in words.abilities(name) for name in self.tools.names)

    def entries(self, preloaded: list[str]) -> dict[str, str]:
        """Each value as the tool's file has it."""
        form, entries = self.form, dict(self._entries)
        if preloaded:
            entries[form.preloads] = " " + on_one_line(preloaded)
        for key, yaml in self._passed.items():
            is_merged = key == form.tools_key and form.limit == "permissions" and key in entries
            if is_merged and isinstance(rules := data_of(yaml), dict):
                yaml = _as_block(data_of(entries[key]) | rules)
            entries[key] = yaml
        if form.syntax == "toml":
            return {key: _as_toml(data_of(yaml)) for key, yaml in entries.items()}
        return entries

    def _is_passed(self, key: str) -> bool:
        form = self.form
        if form.rejects(key) or key in form.templates_keys:
            return False
        if key in self.own.extra or key in form.keys:
            return True
        if form is not source_format():
            return False
        others = (one for one in agent_formats().values() if key in limiting_keys(one))
        return key in limiting_keys(form) or not any(others)

    def _model(self) -> dict[str, str]:
        name = self.agent.model
        if self.own.model:
            return {self.form.model_key: text_value(name)}
        if name in ("", *key_styles().defaults["model"]):
            return {}
        if resolved := self.form.model_for(name):
            return {self.form.model_key: text_value(resolved)}
        self.lost.append("model")
        return {}

    def _limits(self, rules: Rules) -> dict[str, str]:
        form = self.form
        if self.tools is None and form.limit == "permissions" and _asks(self._declared):
            return {form.tools_key: _as_block(permissions(None, form, rules, self._declared))}
        if self.tools is None:
            return {form.tools_key: " " + on_one_line(form.all_tools)} if form.all_tools else {}
        if form.limit == "none":
            switches = [one for one in form.switches if not any(map(self.may, one.withholds))]
            return {switch.key: " " + switch.value for switch in switches}
        names = self.tools.names or list(form.no_tools)
        if form.limit == "permissions":
            return {form.tools_key: _as_block(permissions(names, form, rules, self._declared))}
        if form.limit == "commas" and names:
            return {form.tools_key: " " + line(", ".join(names))}
        return {form.tools_key: " " + on_one_line(names)}


def _declared_rules(keys: dict[str, Any]) -> Rules:
    """The permissions among a source's keys."""
    rules: dict[str, Any] = {}
    for form in agent_formats().values():
        if form.limit == "permissions":
            rules |= as_rules(keys.get(form.tools_key))
    return list(rules.items())


def _asks(rules: Rules) -> bool:
    return any(has_action(rule, "ask") for _, rule in rules)


def _is_limit(key: str, value: Any) -> bool:
    return denied_in_any_format({key: value}) is not None


def _as_block(rules: dict[str, Any]) -> str:
    return after("key:", rules, "", Style())


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{to_json(key)} = {_as_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_toml, value)) + "]"
    return to_json("" if value is None else value)

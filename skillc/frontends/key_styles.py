"""What `targets/keys.yaml` may say: how tools spell the keys that change how a skill runs."""

import re
from functools import cache
from typing import Annotated

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.frontends.tool_names import Names
from skillc.ir import Record, Texts


class KeyStyle(Record, frozen=True):
    tools: Annotated[Texts, Key("The tools that have it.")] = ()
    forms: Annotated[Texts, Key("The forms in which they do.")] = ()
    places: Annotated[Texts, Key("Where a source in place has it.")] = ()
    keys: Annotated[Texts, Key("Those that the tools act on.")] = ()
    vocabulary: Annotated[str, Key("Of a model's tools, from tool-names.yaml.")] = ""
    approves: Annotated[str, Key("The key that lists tools which need no approval.")] = ""
    limits: Annotated[str, Key("The key that lists the only tools to be had.")] = ""
    forks: Annotated[str, Key("The flag that runs it in a subagent.")] = ""
    models: Annotated[str, Key("A pattern for the models that it can resolve.")] = ""
    model_aliases: Annotated[dict[str, str], Key("Its models, with patterns for others'.")] = {}
    names_agent: Annotated[Texts, Key("The keys that choose one of its own agents.")] = ()
    agents: Annotated[dict[str, str], Key("Its built-in agents, with a source's names.")] = {}
    subagents: Annotated[Texts, Key("Agents that run apart without `forks`.")] = ()
    default_agents: Annotated[Texts, Key("Agents that change nothing.")] = ()
    agents_without: Annotated[Names, Key("What each agent may not do.")] = {}

    def has_agent(self, name: str) -> bool:
        return name.lower() in (*self.agents, *self.default_agents, *self.agents_without)

    def model_for(self, name: str) -> str:
        """Empty, if it may not be able to resolve it."""
        if self.models and re.fullmatch(self.models, name):
            return name
        for alias, pattern in self.model_aliases.items():
            if re.fullmatch(pattern, name):
                return alias
        return ""


class KeyStyles(Record, frozen=True):
    defaults: Annotated[dict[str, Texts], Key("By key: values that ask for nothing.")] = {}
    styles: Annotated[dict[str, KeyStyle], Key("By name. Sources have the first.")] = {}


NO_STYLE = KeyStyle()


@cache
def key_styles() -> KeyStyles:
    return read_descriptor(KeyStyles, "targets/keys.yaml")


def source_style() -> KeyStyle:
    return next(iter(key_styles().styles.values()))


def style_in(path: str) -> KeyStyle:
    """Of a tool's own file."""
    for style in key_styles().styles.values():
        if any(f"/{place}/" in f"/{path}" for place in style.places):
            return style
    return NO_STYLE


@cache
def styles_of(form: str, tools: Texts | None = None) -> tuple[KeyStyle, ...]:
    """Those that these tools have in a form, or else any tool."""
    styles = [style for style in key_styles().styles.values() if form in style.forms]
    return tuple(one for one in styles if tools is None or not set(tools).isdisjoint(one.tools))

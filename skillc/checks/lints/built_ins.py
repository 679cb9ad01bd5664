"""What `targets/built-ins.yaml` may say: a tool's own commands, tools and values."""

from functools import cache
from typing import Annotated, Literal

from skillc import resources
from skillc.backends.registry import PROJECT_FOLDER
from skillc.declare import Key
from skillc.diagnostics import SkillcError
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader
from skillc.frontends.tool_names import vocabulary
from skillc.frontends.yaml_tree import parse_yaml
from skillc.ir import Record, Texts
from skillc.scalars import pattern

FILE = "built-ins.yaml"


class Commands(Record, frozen=True):
    names: Annotated[Texts, Key("Its own slash commands.")] = ()
    minor: Annotated[Texts, Key("Aliases, and prompts that a project may mean to replace.")] = ()
    winner: Annotated[Literal["project", "tool"], Key("Whose command keeps the name.")] = "project"
    kinds: Annotated[
        tuple[Literal["skill", "command"], ...], Key("What becomes a slash command.")
    ] = ("skill", "command")


class Values(Record, frozen=True):
    known: Annotated[Texts, Key("Those that it takes; of a mapping, the keys.")] = ()
    others: Annotated[
        str, Key("A pattern for more that it may take, but for slips of those.", check=pattern)
    ] = ""
    ignores_case: Annotated[bool, Key("Whether capitals make no difference.")] = False


class Keys(Record, frozen=True):
    tool_lists: Annotated[Texts, Key("The keys that list its model's tools.")] = ()
    flags: Annotated[Texts, Key("The keys that take true or false.")] = ()
    values: Annotated[dict[str, Values], Key("What other keys take.")] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.tool_lists or key in self.flags or key in self.values


class BuiltIns(Record, frozen=True):
    commands: Annotated[Commands, Key("Its slash commands.")] = Commands()
    vocabulary: Annotated[
        Literal["", "claude", "copilot", "gemini"], Key("Its names in tool-names.yaml.")
    ] = ""
    tools: Annotated[Values, Key("The rest of its model's tools.")] = Values()
    skill: Annotated[Keys, Key("The keys of its skills and commands.")] = Keys()
    rule: Annotated[Keys, Key("The keys of its rules.")] = Keys()
    agent: Annotated[Keys, Key("The keys of its subagents.")] = Keys()

    def all_tools(self) -> Values:
        if not self.vocabulary:
            return self.tools
        words = vocabulary(self.vocabulary)
        return Values((*words.names, *words.aliases, *self.tools.known), self.tools.others)


class _ByTool(Record, frozen=True):
    tools: Annotated[dict[str, BuiltIns], Key("By name.")] = {}


@cache
def built_ins(own: str = "") -> dict[str, BuiltIns]:
    """By tool. `own` is the text of a project's file, whose entries replace the shipped ones."""
    shipped = _read(resources.read(f"targets/{FILE}"), f"targets/{FILE}")
    return shipped | _read(own, f"{PROJECT_FOLDER}/{FILE}")


def _read(text: str, path: str) -> dict[str, BuiltIns]:
    reader, node = Reader(), parse_yaml(text, path)
    found = reader.record(_ByTool, Node({"tools": node}, node.span))
    if reader.diagnostics:
        raise SkillcError(*reader.diagnostics)
    return found.tools

"""What `targets/tool-names.yaml` says, and a model's tools under another coding tool's names.

A name is translated through the abilities that it gives, so that a translation never gives more.
"""

import re
from collections.abc import Collection
from functools import cache
from typing import Annotated, Literal, NamedTuple

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts

Action = Literal["read", "edit", "write", "shell", "grep", "glob", "fetch", "web-search"]
Names = dict[str, tuple[Action, ...]]


class McpTool(NamedTuple):
    server: str
    tool: str = ""  # empty: all of the server's


Ability = Action | McpTool


class Vocabulary(Record, frozen=True):
    names: Annotated[Names, Key("What each name lets a model do.")] = {}
    aliases: Annotated[Names, Key("Names that are understood, and never written.")] = {}
    mcp_tool: Annotated[str, Key("One tool of an MCP server.")] = ""
    mcp_server: Annotated[Texts, Key("All of a server's tools. The first is written.")] = ()

    def abilities(self, name: str) -> tuple[Ability, ...]:
        """None, for a name that is not known."""
        if actions := self.names.get(name) or self.aliases.get(name):
            return actions
        for pattern in filter(None, (self.mcp_tool, *self.mcp_server)):
            if found := _compiled(pattern).fullmatch(name):
                return (McpTool(**found.groupdict()),)
        return ()

    def names_within(self, abilities: Collection[Ability]) -> list[str]:
        """The names that give some of these, and nothing else."""
        names = [name for name, actions in self.names.items() if set(actions) <= set(abilities)]
        for one in abilities:
            if isinstance(one, McpTool):
                pattern = self.mcp_tool if one.tool else next(iter(self.mcp_server), "")
                names += [pattern.format(**one._asdict())] if pattern else []
        return names


class Vocabularies(Record, frozen=True):
    vocabularies: Annotated[dict[str, Vocabulary], Key("By name.")] = {}


@cache
def _known() -> dict[str, Vocabulary]:
    return read_descriptor(Vocabularies, "targets/tool-names.yaml").vocabularies


def vocabulary(name: str) -> Vocabulary:
    return _known()[name]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[\\w.-]+?)", re.escape(pattern)))


SOURCE_VOCABULARIES = ("portable", "claude")


def in_a_source(name: str) -> tuple[Ability, ...]:
    """What a name in a subagent's `tools` gives."""
    for words in map(vocabulary, SOURCE_VOCABULARIES):
        if abilities := words.abilities(name):
            return abilities
    return ()

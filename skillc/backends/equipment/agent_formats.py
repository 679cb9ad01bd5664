"""What `targets/agents.yaml` may say about how a tool takes a subagent."""

import re
from functools import cache
from typing import Annotated, Any, Literal

from skillc.declare import Key
from skillc.frontends.key_styles import key_styles
from skillc.frontends.reader import read_descriptor
from skillc.frontends.tool_names import Action
from skillc.ir import Record, Texts


class Switch(Record, frozen=True):
    """A key that takes some abilities away. It is written where there is no list of tools."""

    key: Annotated[str, Key("Its name.", required=True)] = ""
    value: Annotated[str, Key("The value that does so.", required=True)] = ""
    withholds: Annotated[tuple[Action, ...], Key("What the subagent then cannot do.")] = ()


class Declarations(Record, frozen=True):
    """A settings file that names and describes subagents, each with the path of its own file."""

    file: Annotated[str, Key("In a project.", required=True)] = ""
    key: Annotated[str, Key("Its table of subagents.", required=True)] = ""
    path_key: Annotated[str, Key("Of each: its file, from the settings'.", required=True)] = ""


class AgentFormat(Record, frozen=True):
    folder: Annotated[str, Key("In a project; or the one file that has all.", required=True)] = ""
    user_folder: Annotated[str, Key("For the user.")] = ""
    endings: Annotated[Texts, Key("Of its files. The first is written.")] = (".md",)
    also: Annotated[Texts, Key("The tools whose folders it reads after its own.")] = ()
    inherits: Annotated[bool, Key("Whether it finds the root's from a package.")] = False
    template: Annotated[str, Key("A file in `templates/`.")] = "agent.md.j2"
    syntax: Annotated[Literal["markdown", "toml", "entries"], Key("Of a file.")] = "markdown"
    entries_key: Annotated[str, Key("Where the one file lists them.")] = ""
    name_key: Annotated[str, Key("The key with the name.")] = "name"
    description_key: Annotated[str, Key("The key with the description.")] = "description"
    prompt_keys: Annotated[Texts, Key("Those with the prompt, if it is not the body.")] = ()
    needs: Annotated[Texts, Key("The keys without which it drops a file.")] = ()
    declared: Annotated[Declarations | None, Key("Where a file can get those keys from.")] = None
    names: Annotated[str, Key("A pattern for the names that it takes.")] = ".+"
    is_named_by_file: Annotated[bool, Key("Whether `name` is left out.")] = False
    fixed: Annotated[dict[str, str], Key("Keys for every subagent.", collapse="yaml")] = {}
    keys: Annotated[Texts, Key("Those of `extra` that it acts on.")] = ()
    only_keys: Annotated[
        Texts, Key("If given, it drops a file with any but these and `keys`.")
    ] = ()

    limit: Annotated[
        Literal["none", "list", "commas", "permissions"], Key("How the tools are listed.")
    ] = "none"
    tools_key: Annotated[str, Key("Where they are.")] = "tools"
    vocabulary: Annotated[str, Key("From tool-names.yaml.")] = "portable"
    built_in: Annotated[str, Key("A pattern for its own tools that look like a server's.")] = ""
    server_names: Annotated[str, Key("A pattern for the servers that a list can name.")] = ".+"
    names_whole_servers: Annotated[bool, Key("Whether one name gives all of a server.")] = True
    no_tools: Annotated[Texts, Key("The list that gives none.")] = ()
    all_tools: Annotated[Texts, Key("The list that gives all, if one is needed.")] = ()
    rules: Annotated[dict[str, Any], Key("The permissions that are not just `allow`.")] = {}
    kept_rules: Annotated[dict[str, Any], Key("Permissions that are about no tool.")] = {}
    rule_files: Annotated[Texts, Key("The settings with permissions, the weakest first.")] = ()
    denies: Annotated[str, Key("The key that lists tools to take away.")] = ""
    switches: Annotated[tuple[Switch, ...], Key("Other keys that take some away.")] = ()
    unheld: Annotated[str, Key("Why it cannot hold a subagent to a list.")] = ""

    preloads: Annotated[str, Key("The key that lists skills to start with.")] = ""
    follows_links: Annotated[bool, Key("Whether it can always read a skill's file.")] = True
    model_key: Annotated[str, Key("The key that names the model.")] = "model"
    style: Annotated[str, Key("The style in keys.yaml that knows its models.")] = ""
    models: Annotated[str, Key("Or else a pattern for them.")] = ""
    fails_on: Annotated[str, Key("A pattern for text that stops it in a prompt.")] = ""
    fills_in: Annotated[str, Key("A pattern for text that it would replace there.")] = ""
    shortest: Annotated[int, Key("Characters of a prompt, below which it drops a file.")] = 0
    longest: Annotated[int, Key("Characters of a prompt. Zero is no known limit.")] = 0
    trust: Annotated[str, Key("What a user must do before it loads a project's.")] = ""

    @property
    def templates_keys(self) -> Texts:
        """Those that its template writes by itself."""
        return ("name", self.name_key, self.description_key, *self.prompt_keys)

    def file(self, folder: str, name: str) -> str:
        return f"{folder}/{name}{self.endings[0]}" if self.endings else folder

    def rejects(self, key: str) -> bool:
        return bool(self.only_keys) and key not in (*self.only_keys, *self.keys)

    def model_for(self, name: str) -> str:
        """Empty, if it may not be able to resolve it."""
        if self.style:
            return key_styles().styles[self.style].model_for(name)
        return name if re.fullmatch(self.models, name) else ""


class AgentFormats(Record, frozen=True):
    formats: Annotated[dict[str, AgentFormat], Key("By tool. Sources have the first.")] = {}


@cache
def agent_formats() -> dict[str, AgentFormat]:
    return read_descriptor(AgentFormats, "targets/agents.yaml").formats


def source_format() -> AgentFormat:
    return next(iter(agent_formats().values()))


def owner_of(path: str) -> str:
    """The tool in whose folder a project's file lies, if any."""
    for name, form in agent_formats().items():
        if f"/{form.folder}/" in f"/{path}/":
            return name
    return ""

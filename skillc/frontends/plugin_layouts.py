"""Where each kind of plugin keeps its commands, subagents, servers and hooks."""

from functools import cache
from typing import Annotated

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts


class Layout(Record, frozen=True):
    """The parts are `commands`, `agents`, `servers` and `hooks`."""

    tool: Annotated[str, Key("The tool whose formats its parts have.", required=True)] = ""
    manifest: Annotated[str, Key("The file that makes a folder such a plugin.")] = ""
    marker: Annotated[str, Key("A text that the manifest must hold.")] = ""
    marketplace: Annotated[str, Key("A file that lists plugins, which need no manifest.")] = ""
    root: Annotated[str, Key("The variable that stands for the plugin's folder.")] = ""
    starts_in_root: Annotated[bool, Key("Whether a server's paths start there.")] = False
    parts: Annotated[dict[str, str], Key("The folder or file of each part that it has.")] = {}
    keys: Annotated[dict[str, str], Key("The manifest's key for more of each part.")] = {}
    dialect: Annotated[str, Key("Of its commands, from imports.yaml.")] = ""
    expands_variables: Annotated[bool, Key("Whether a server can use the user's.")] = True
    server_types: Annotated[Texts, Key("For stdio and HTTP, if its servers are no tool's.")] = ()
    in_root: Annotated[dict[str, str], Key("The keys that start a server in its folder.")] = {}
    server_prefix: Annotated[str, Key("Of a server's name, with `…` for the plugin's.")] = ""
    skill_prefix: Annotated[str, Key("The same, of a skill's.")] = ""
    ignored_keys: Annotated[Texts, Key("Those that have no effect in its subagents.")] = ()
    unavailable: Annotated[str, Key("A pattern for what only an installed plugin has.")] = ""
    hook_settings: Annotated[str, Key("The project's file that takes its hooks.")] = ""
    project_root: Annotated[str, Key("How a hook there spells the project's folder.")] = ""
    hook_guard: Annotated[str, Key("Shell code that ends a hook in any other tool.")] = ""


class Layouts(Record, frozen=True):
    layouts: Annotated[dict[str, Layout], Key("By name.")] = {}


@cache
def layouts() -> dict[str, Layout]:
    return read_descriptor(Layouts, "targets/packages/layouts/layouts.yaml").layouts

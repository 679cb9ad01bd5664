"""What `targets/servers.yaml` says about the files that hold each tool's MCP servers."""

import re
from functools import cache
from typing import Annotated

from skillc.backends.tools import Tool
from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts
from skillc.server_text import Reference, parts_of

NAME_MARK = "…"
ROOT = "\0"  # stands for the project's folder until a tool spells it; no argument can hold it
BEARER_HEADER, BEARER = "Authorization", "Bearer "


class Forwarding(Record, frozen=True):
    """The keys with which a tool that expands nothing takes variables by name."""

    env: Annotated[str, Key("Lists those that a program gets.")] = ""
    headers: Annotated[str, Key("Maps a header to the one that is its value.")] = ""
    bearer: Annotated[str, Key("Names the one with a bearer token.")] = ""


class ServerFile(Record, frozen=True):
    """One settings file, as one tool reads it."""

    title: Annotated[str, Key("Who reads it, if only one edition of the tool does.")] = ""
    paths: Annotated[Texts, Key("Its names. The first that exists is written.")] = ()
    user: Annotated[Texts, Key("The same, for the user.")] = ()
    user_if_moved: Annotated[str, Key("The user's, while a variable moves the tool's home.")] = ""
    new: Annotated[str, Key("How the name to create ends, unless it is the first.")] = ""
    first_hides_rest: Annotated[bool, Key("Whether only one of `paths` is read.")] = False
    is_written: Annotated[bool, Key("False for another tool's file.")] = True
    searches_upwards: Annotated[bool, Key("Whether it is found from a subfolder.")] = True
    trust: Annotated[str, Key("What a user does before a project's servers start.")] = ""

    key: Annotated[str, Key("Holds the servers, by name.")] = "mcpServers"
    type_key: Annotated[str, Key("Holds one of the next two.")] = "type"
    stdio_type: Annotated[str, Key("Marks a program.")] = ""
    http_type: Annotated[str, Key("Marks a URL.")] = ""
    args: Annotated[str, Key("Empty if `command` is one list with the arguments.")] = "args"
    env: Annotated[str, Key("Holds a program's variables.")] = "env"
    url: Annotated[str, Key("Holds the URL.")] = "url"
    older_url: Annotated[str, Key("Another key that it takes for that.")] = ""
    headers: Annotated[str, Key("Holds the headers.")] = "headers"

    variable: Annotated[str, Key("Its spelling of one, with `…` for the name.")] = ""
    has_defaults: Annotated[bool, Key("Whether `:-default` may follow the name.")] = False
    has_bare_variables: Annotated[bool, Key("Whether `$NAME` is one too.")] = False
    root: Annotated[str, Key("Its spelling of the project's folder.")] = ""
    expands: Annotated[str, Key("A pattern for the start of all that it replaces.")] = ""
    refuses: Annotated[str, Key("A pattern for text that makes it drop servers.")] = ""
    misreads: Annotated[str, Key("A pattern for variables that it leaves as text.")] = ""
    withholds_variables: Annotated[bool, Key("Whether a program gets only those named.")] = False
    forwarding: Annotated[Forwarding | None, Key("How it takes variables by name.")] = None

    def names(self, for_user: bool) -> Texts:
        return self.user if for_user else self.paths

    def new_name(self, for_user: bool) -> str:
        return next(name for name in self.names(for_user) if name.endswith(self.new))

    @property
    def passes_variables(self) -> bool:
        """Whether a program can get the user's at all."""
        return bool(self.variable or self.forwarding or not self.withholds_variables)

    def would_expand(self, literal: str) -> bool:
        return bool(self.expands and re.search(self.expands, literal))

    def can_spell(self, text: str) -> bool:
        for part in parts_of(text):
            if isinstance(part, str):
                if self.would_expand(part):
                    return False
            elif (
                not self.variable
                or (part.default is not None and not self.has_defaults)
                or self.would_expand(part.default or "")
            ):
                return False
        return True

    def spelt(self, text: str) -> str:
        """Without the defaults, if the tool has none."""
        return "".join(map(self._spelt_part, parts_of(text)))

    def _spelt_part(self, part: str | Reference) -> str:
        if isinstance(part, str):
            return part.replace(ROOT, self.root)
        if not self.variable:
            return part.default or ""
        if part.default is not None and self.has_defaults:
            return self.variable.replace(NAME_MARK, f"{part.name}:-{part.default}")
        return self.variable.replace(NAME_MARK, part.name)


class ServerFormats(Record, frozen=True):
    tools: Annotated[dict[str, tuple[ServerFile, ...]], Key("By the tool's name.")] = {}
    dispensable: Annotated[Texts, Key("Keys that a copy can do without.")] = ()
    defaults: Annotated[dict[str, str], Key("Keys' values, as JSON, when left out.")] = {}
    switches: Annotated[Texts, Key("Keys that switch a server off.")] = ()


@cache
def formats() -> ServerFormats:
    return read_descriptor(ServerFormats, "targets/servers.yaml")


def files_of(tool: Tool, for_user: bool) -> list[ServerFile]:
    known = formats().tools
    files = known.get(tool.name, ())
    if not files and not for_user:  # the user's files of the tool that it is like are not its own
        files = known.get(tool.like, ())
    return [file for file in files if file.names(for_user)]

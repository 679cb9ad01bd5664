"""What skills depend on besides skills: subagents, MCP servers and hooks, and their keys."""

from typing import Annotated, Literal, TypeVar

from msgspec.structs import asdict, replace

from skillc import scalars
from skillc.declare import Key
from skillc.ir import Origin, Record, Skill, Texts, Variable

Event = Literal["session_start", "prompt", "before_shell", "after_edit", "stop"]
_NAME = Key("What `requires` and the tools call it.")
_REQUIRES = Key("Skills and other items that it needs.", commas=True, check=scalars.requirement)
_TARGETS = Key("Only these tools.", commas=True)
_TAGS = Key("For `enable` and `disable`.", commas=True, brackets=True)
_SILENCE = Key("Codes of warnings not to report.", commas=True)
_OVERRIDES = Key("Other keys for a tool, by its name.")


class AgentSettings(Record, frozen=True):
    """The keys that may differ by tool."""

    description: Annotated[str, Key("When to hand it a task.", prose=True)] = ""
    tools: Annotated[Texts | None, Key("All that it may use; by default, any.", commas=True)] = None
    model: Annotated[str, Key("The model that it runs on.")] = ""
    extra: Annotated[dict[str, str], Key("Other frontmatter.", collapse="yaml")] = {}


class AgentOverride(AgentSettings, frozen=True):
    variables: Annotated[dict[str, str], Key("Values for the subagent's variables.")] = {}


class Agent(AgentSettings, frozen=True):
    name: Annotated[str, _NAME] = ""
    skills: Annotated[
        Texts, Key("Skills that it starts with.", commas=True, check=scalars.requirement)
    ] = ()
    instructions: Annotated[str, Key("The prompt; the body in Markdown.", prose=True)] = ""
    include: Annotated[Texts, Key("Markdown fragments, by relative path.")] = ()
    variables: Annotated[tuple[Variable, ...], Key("Values set per project.", keyed=True)] = ()
    requires: Annotated[Texts, _REQUIRES] = ()
    targets: Annotated[Texts, _TARGETS] = ()
    tags: Annotated[Texts, _TAGS] = ()
    overrides: Annotated[dict[str, AgentOverride], _OVERRIDES] = {}
    silence: Annotated[Texts, _SILENCE] = ()


class ServerSettings(Record, frozen=True):
    """The keys that may differ by tool."""

    command: Annotated[str, Key("The program that serves on its standard input.")] = ""
    args: Annotated[Texts, Key("The program's arguments.")] = ()
    env: Annotated[dict[str, str], Key("Its variables; `${NAME}` is the user's own.")] = {}
    url: Annotated[str, Key("Where it serves over HTTP.")] = ""
    headers: Annotated[dict[str, str], Key("Sent with each request.")] = {}
    launcher: Annotated[bool | None, Key("With `false`, it never starts through `sh`.")] = None


class Server(ServerSettings, frozen=True):
    name: Annotated[str, _NAME] = ""
    description: Annotated[str, Key("What it is for.", prose=True)] = ""
    targets: Annotated[Texts, _TARGETS] = ()
    tags: Annotated[Texts, _TAGS] = ()
    overrides: Annotated[dict[str, ServerSettings], _OVERRIDES] = {}
    silence: Annotated[Texts, _SILENCE] = ()


class HookSettings(Record, frozen=True):
    """The keys that may differ by tool."""

    files: Annotated[Texts, Key("Only after edits of these.", commas=True, check=scalars.glob)] = ()
    match: Annotated[
        str, Key("Only for a command or prompt with this pattern.", check=scalars.pattern)
    ] = ""
    run: Annotated[str, Key("A command, which may take `{file}` or `{command}`.")] = ""
    deny: Annotated[str, Key("Blocks the call, with this reason.", prose=True)] = ""
    skill: Annotated[str, Key("A skill for `skillc run`.")] = ""
    timeout: Annotated[float | None, Key("In seconds.", check=scalars.seconds)] = None


class Hook(HookSettings, frozen=True):
    name: Annotated[str, _NAME] = ""
    description: Annotated[str, Key("What it is for.", prose=True)] = ""
    event: Annotated[Event, Key("When it fires.", required=True)] = "after_edit"
    requires: Annotated[Texts, _REQUIRES] = ()
    targets: Annotated[Texts, _TARGETS] = ()
    tags: Annotated[Texts, _TAGS] = ()
    overrides: Annotated[dict[str, HookSettings], _OVERRIDES] = {}
    silence: Annotated[Texts, _SILENCE] = ()


Declared = TypeVar("Declared", Agent, Server, Hook)


class Equipment(Record, frozen=True):
    """One item. Just one of `agent`, `server` and `hook` is set, unless it could not be read."""

    common: Skill  # what it shares with a skill: name, relations, origin, and a subagent's prompt
    agent: Agent | None = None
    server: Server | None = None
    hook: Hook | None = None
    holders: Texts = ()  # the tools that have it without skillc

    @property
    def key(self) -> str:
        return self.common.key

    @property
    def name(self) -> str:
        return self.common.name

    @property
    def origin(self) -> Origin:
        return self.common.origin

    def overridden(self, tool: str) -> "Equipment":
        """`tool` is a name under its `overrides`, or empty."""
        if not tool:
            return self
        return replace(
            self,
            agent=self.agent and _overridden(self.agent, tool),
            server=self.server and _overridden(self.server, tool),
            hook=self.hook and _overridden(self.hook, tool),
        )


# An override that gives one way of working takes the place of the others.
_ALTERNATIVES = (
    (("command", "args", "env"), ("url", "headers")),
    (("run",), ("deny",), ("skill",)),
)


def _overridden(record: Declared, tool: str) -> Declared:
    override = record.overrides[tool]
    blank = asdict(type(override)())
    given = {key: value for key, value in asdict(override).items() if value != blank[key]}
    given.pop("variables", None)  # they are in the text by now
    for ways in _ALTERNATIVES:
        if any(way[0] in given for way in ways):
            unused = (key for way in ways if way[0] not in given for key in way)
            given = {key: blank[key] for key in unused} | given
    for key in given.keys() & {"extra", "env", "headers"}:
        given[key] = given[key] and getattr(record, key) | given[key]
    return replace(record, **given)

"""The keys of `skillc.yaml`."""

from typing import Annotated, Literal

from msgspec.structs import replace

from skillc import scalars
from skillc.declare import Key
from skillc.equipment import Hook, Server
from skillc.filenames import DEFAULT_SOURCES
from skillc.ir import Field, FlowStep, Origin, Record, Texts

DEFAULT_TARGETS = ("claude", "codex", "copilot", "cursor", "gemini")
NO_PROFILE = "none"
IndexFormat = Literal["markdown", "xml", "json"]


class SourcePath(Record, frozen=True):
    path: Annotated[
        str, Key("A folder of skills, or a tool's own file or folder.", required=True, short=True)
    ] = ""
    targets: Annotated[Texts, Key("Only these tools get what it holds.", commas=True)] = ()
    skipped: Annotated[
        Texts, Key("Of a tool's own files: the paths to pass over.", name="except")
    ] = ()


class IndexOptions(Record, frozen=True):
    file: Annotated[bool, Key("Whether the index file is written.", short=True)] = True
    format: Annotated[IndexFormat, Key("How the index is written.")] = "markdown"
    budget: Annotated[int | None, Key("The most tokens it may take.", check=scalars.positive)] = (
        None
    )
    inline: Annotated[bool, Key("Also put it in AGENTS.md.")] = False


class ListingOptions(Record, frozen=True):
    indexes: Annotated[bool, Key("Whether what does not fit goes behind indexes.", short=True)] = (
        True
    )
    keep: Annotated[Texts, Key("Always listed: names, globs or `tag:NAME`.", commas=True)] = ()


class Combination(Record, frozen=True):
    name: Annotated[str, Key("The name of the skill that it becomes.", required=True)] = ""
    description: Annotated[str, Key("When to use it.", prose=True)] = ""
    skills: Annotated[
        Texts, Key("Its members.", required=True, commas=True, check=scalars.requirement)
    ] = ()
    priority: Annotated[int, Key("The priority of the skill that it becomes.")] = 0


class Workflow(Record, frozen=True):
    name: Annotated[str, Key("The name of the skill that it becomes.", required=True)] = ""
    description: Annotated[str, Key("When to use it.", prose=True)] = ""
    inputs: Annotated[tuple[Field, ...], Key("Used as `{{ inputs.NAME }}`.", keyed=True)] = ()
    steps: Annotated[tuple[FlowStep, ...], Key("Its skills, in order.", required=True)] = ()
    priority: Annotated[int, Key("The priority of the skill that it becomes.")] = 0


class LibrarySource(Record, frozen=True):
    git: Annotated[str, Key("A git URL, or `owner/repo`.", required=True, short=True)] = ""
    ref: Annotated[str, Key("A branch, tag or commit.")] = ""
    path: Annotated[str, Key("The folder that holds its skills.")] = ""
    skills: Annotated[Texts, Key("Only these, and what they require.", commas=True)] = ()
    renames: Annotated[
        dict[str, str], Key("New names, by a skill's name or folder.", name="as")
    ] = {}

    repeat: int = 0  # how many entries before it have this repository and path


def numbered(libraries: tuple[LibrarySource, ...]) -> tuple[LibrarySource, ...]:
    """Tells the versions of one library apart. Entries with one `ref` keep one number."""
    refs: dict[tuple[str, str], dict[str, int]] = {}
    found = []
    for library in libraries:
        known = refs.setdefault((library.git, library.path.strip("/")), {})
        found.append(replace(library, repeat=known.setdefault(library.ref, len(known))))
    return tuple(found)


class PackOptions(Record, frozen=True):
    name: Annotated[str, Key("The name of the plugins and their marketplaces.")] = ""
    version: Annotated[str, Key("A semantic version; by default, made from the contents.")] = ""
    description: Annotated[str, Key("What the skills are for.", prose=True)] = ""
    author: Annotated[str, Key("Who publishes them.")] = ""


class Lists(Record, frozen=True):
    enable: Annotated[Texts | None, Key("Names, globs or `tag:NAME`.", commas=True)] = None
    disable: Annotated[Texts, Key("The same; `!NAME` makes an exception.", commas=True)] = ()


class Profile(Lists, frozen=True):
    description: Annotated[str, Key("What it is for.", prose=True)] = ""
    per_tool: Annotated[dict[str, Lists], Key("What one tool gets, by its name.")] = {}


class Personal(Lists, frozen=True):
    """The keys of `skillc.local.yaml`."""

    per_tool: Annotated[dict[str, Lists], Key("What one tool gets, by its name.")] = {}
    profile: Annotated[str, Key("The profile that you use, or `none`.")] = ""

    origin: Origin = Origin()


class Config(Record, frozen=True):
    targets: Annotated[Texts, Key("The tools to build for.", commas=True)] = DEFAULT_TARGETS
    sources: Annotated[tuple[SourcePath, ...], Key("Where the skills are.")] = (
        SourcePath(DEFAULT_SOURCES),
    )
    packages: Annotated[Texts, Key("Globs of folders with skills of their own.")] = ()
    enable: Annotated[
        Texts | None, Key("Names, globs or `tag:NAME`; by default, all.", commas=True)
    ] = None
    disable: Annotated[Texts, Key("Names, globs or `tag:NAME`.", commas=True)] = ()
    per_tool: Annotated[dict[str, Lists], Key("What one tool gets, by its name.")] = {}
    profiles: Annotated[dict[str, Profile], Key("Sets to switch between, by name.")] = {}
    profile: Annotated[str, Key("The one in use.")] = ""
    variables: Annotated[
        dict[str, str | dict[str, str]], Key("Values, for all skills or under one's name.")
    ] = {}
    locale: Annotated[str, Key("Chooses translations, and skillc's own headings.")] = "en"
    max_risk_level: Annotated[int, Key("Above it a skill is manual.", check=scalars.risk_level)] = 2
    index: Annotated[IndexOptions, Key("The index for system prompts.")] = IndexOptions()
    listing: Annotated[ListingOptions | None, Key("Fits the skills into each tool's budget.")] = (
        None
    )
    combinations: Annotated[
        tuple[Combination, ...], Key("Skills that are used together.", keyed=True)
    ] = ()
    workflows: Annotated[tuple[Workflow, ...], Key("Skills that run in order.", keyed=True)] = ()
    mcp: Annotated[tuple[Server, ...], Key("MCP servers, by name.", keyed=True)] = ()
    hooks: Annotated[tuple[Hook, ...], Key("What runs on a tool's events.", keyed=True)] = ()
    libraries: Annotated[tuple[LibrarySource, ...], Key("Skills from git repositories.")] = ()
    pack: Annotated[PackOptions, Key("What `skillc pack` calls its packages.")] = PackOptions()
    silence: Annotated[Texts, Key("Codes of warnings not to report.", commas=True)] = ()

    origin: Origin = Origin()

"""What a descriptor in `targets/packages/` may say. Nothing here knows a format by name."""

from typing import Annotated, Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from msgspec.structs import replace

from skillc import resources
from skillc.backends.filters import FILTERS
from skillc.backends.tools import Forms
from skillc.declare import Key
from skillc.diagnostics import UsageError, error, quoted, suggest
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts

_FOLDER = "targets/packages"


class Archives(Record, frozen=True):
    """One zip for each skill. Zero is no limit."""

    folder: Annotated[str, Key("Where they go.")] = ""
    suffix: Annotated[str, Key("Follows the skill's name.", required=True)] = ""
    top_folder: Annotated[bool, Key("Whether the files lie in a folder of that name.")] = False
    most_files: Annotated[int, Key("That a reader accepts in one.")] = 0
    most_bytes: Annotated[int, Key("The same, unpacked.")] = 0


class Strict(Record, frozen=True):
    """A format that takes only the frontmatter keys of the Agent Skills specification."""

    reader: Annotated[str, Key("Who is that strict.")] = "an upload"
    replace: Annotated[
        dict[str, str], Key("What a description may not hold, and its stand-in.")
    ] = {}
    words: Annotated[Texts, Key("What some readers refuse in a name.")] = ()


class Format(Record, frozen=True):
    """Paths start at the format's own folder, and `$name` in them is the package's name."""

    title: Annotated[str, Key("Its name for people.", required=True)] = ""
    source: Annotated[str, Key("Where to check these facts.")] = ""
    on_request: Annotated[bool, Key("Whether only `--format` writes it.")] = False
    tool: Annotated[str, Key("The tool that reads it, as in a skill's `targets`.")] = ""
    folders: Annotated[str, Key("Where each skill gets a folder.")] = ""
    archives: Annotated[Archives | None, Key("Where each skill gets a zip.")] = None
    alone: Annotated[
        dict[str, Forms], Key("By activation, the place of a skill that is only a text.")
    ] = {}
    manual_key: Annotated[bool, Key("Whether `disable-model-invocation` is kept.")] = False
    in_words: Annotated[bool, Key("Whether its readers fill in less than `tool` does.")] = False
    strict: Annotated[Strict | None, Key("What an upload refuses.")] = None
    manifests: Annotated[dict[str, str], Key("Files, and the template of each.")] = {}
    layout: Annotated[str, Key("From layouts/, for the folder above `folders`.")] = ""
    servers: Annotated[str, Key("The template of the servers' file, unless a manifest.")] = ""
    reserved: Annotated[Texts, Key("Names that a package cannot have.")] = ()

    name: str = ""


def format_names() -> list[str]:
    return [
        name.removesuffix(".yaml") for name in resources.listing(_FOLDER) if name.endswith(".yaml")
    ]


def formats_for(names: list[str], package: str) -> list[Format]:
    """Those that are named, or else the usual ones."""
    formats = [load_format(name, package) for name in dict.fromkeys(names or format_names())]
    return [form for form in formats if names or not form.on_request]


def load_format(name: str, package: str) -> Format:
    if name not in (known := format_names()):
        advice = suggest(name, known, f"the formats are {quoted(known)}")
        raise UsageError(error("bad-package", f"`{name}` is not a package format", None, advice))
    return replace(read_descriptor(Format, f"{_FOLDER}/{name}.yaml", package), name=name)


def manifest(template: str, values: dict[str, Any]) -> bytes:
    jinja = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    jinja.filters.update(FILTERS)
    jinja.loader = FunctionLoader(lambda name: resources.read(f"{_FOLDER}/templates/{name}"))
    return jinja.get_template(template).render(values).encode()

"""What `targets/hooks.yaml` may say: where each tool keeps hooks, and how it talks to them."""

from functools import cache
from typing import Annotated, Literal

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts

ByEvent = dict[str, str]


class Dialect(Record, frozen=True):
    """All that the runner knows of a tool. Places in a payload are dotted keys."""

    signs: Annotated[
        Texts, Key("Each tells it from the tool whose file it reads: keys, `$VARIABLE`, `!absent`.")
    ] = ()
    tool: Annotated[Texts, Key("Where the name of the model's tool is.")] = ()
    tools: Annotated[ByEvent, Key("Patterns for that name, where no matcher holds.")] = {}
    command: Annotated[Texts, Key("Where the shell command is.")] = ()
    files: Annotated[Texts, Key("Where the edited paths are.")] = ()
    patch: Annotated[Texts, Key("Where a patch is, which names them.")] = ()
    repeats: Annotated[Texts, Key("What marks a prompt or stop that is not the turn's own.")] = (
        "stop_hook_active",
        "agent_id",
    )
    replies: Annotated[
        ByEvent, Key("JSON with `$text`; `plain` for bare text; `status` for exit status 2.")
    ] = {}


class HookStyle(Record, frozen=True):
    shape: Annotated[
        Literal["nested", "flat", "listed", "plugin", "scripts"], Key("Of its file.")
    ] = "nested"
    file: Annotated[str, Key("Where skillc writes; for scripts, a folder.", required=True)] = ""
    user_file: Annotated[str, Key("The same for the user.")] = ""
    endings: Annotated[Texts, Key("If it reads a whole folder: of the files there.")] = ()
    also: Annotated[Texts, Key("Other files that it reads.")] = ()
    user_also: Annotated[Texts, Key("The same for the user.")] = ()
    under: Annotated[str, Key("The key that holds the events.")] = "hooks"
    version: Annotated[str, Key("The `version` that the file needs, as JSON.")] = ""
    packages: Annotated[
        Literal["start", "both", "root"], Key("Whose hooks it loads when started in a package.")
    ] = "root"
    start_variable: Annotated[str, Key("Holds the folder where the session started.")] = ""
    guests: Annotated[Texts, Key("Other tools that run this file's hooks.")] = ()
    events: Annotated[ByEvent, Key("Its name for each event that it has.")] = {}
    matchers: Annotated[ByEvent, Key("The model's tools for an event.")] = {}
    timeout_key: Annotated[str, Key("Of a handler.")] = "timeout"
    ticks: Annotated[int, Key("Units of a timeout in one second.")] = 1
    hears_errors: Annotated[bool, Key("Whether exit status 2 blocks, and says why.")] = True
    trust: Annotated[str, Key("What a user must do before hooks run.")] = ""
    dialect: Annotated[Dialect, Key("Its payloads and replies.")] = Dialect()


class HookStyles(Record, frozen=True):
    styles: Annotated[dict[str, HookStyle], Key("By tool.")] = {}


@cache
def hook_styles() -> dict[str, HookStyle]:
    return read_descriptor(HookStyles, "targets/hooks.yaml").styles

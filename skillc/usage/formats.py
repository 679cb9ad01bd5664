"""What `targets/logs.yaml` may say. A key path has dots, and passes through lists."""

from functools import cache
from typing import Annotated, Literal

from skillc.backends.tools import Home
from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.ir import Record, Texts

Condition = dict[str, str]  # by key path, a regular expression for the whole value


class LoadRule(Record, frozen=True):
    """One way in which a load is logged. It has one of `name`, `file`, `shell` and `text`."""

    row: Annotated[Condition, Key("The rows that it is about.")] = {}
    each: Annotated[str, Key("The calls in a row. Without it, the row is the call.")] = ""
    when: Annotated[Condition, Key("The calls that it is about.")] = {}
    name: Annotated[str, Key("Where a call has the skill's name.")] = ""
    file: Annotated[str, Key("Where it has the path of a file that is read.")] = ""
    shell: Annotated[str, Key("Where it has a shell command.")] = ""
    text: Annotated[str, Key("Where it may have a text.")] = ""
    pattern: Annotated[str, Key("Finds the skill's name in that text.")] = ""
    typed: Annotated[bool, Key("Whether the user asked for the skill.")] = False


class LogFormat(Record, frozen=True):
    home: Annotated[Home | None, Key("Where the logs are, if not in the tool's home.")] = None
    files: Annotated[Texts, Key("Globs, from there.", required=True)] = ()
    storage: Annotated[Literal["lines", "document", "sqlite"], Key("Of the JSON rows.")] = "lines"
    rows: Annotated[str, Key("The key of a document's rows.")] = ""
    sessions_query: Annotated[str, Key("Gives each session's id and folder.")] = ""
    rows_query: Annotated[str, Key("Gives the time and JSON of a session's rows.")] = ""
    folder: Annotated[str, Key("Where a row, or `folder_file`, has the session's folder.")] = ""
    folder_file: Annotated[str, Key("A file beside or above the log that has it.")] = ""
    is_filed_by_folder: Annotated[bool, Key("Whether a log's path has it, dashed.")] = False
    time: Annotated[str, Key("Where a row has its time.")] = "timestamp"
    turn: Annotated[Condition, Key("A row that shows the format to be this one.")] = {}
    idle: Annotated[Condition, Key("The rows of a session in which nothing was said.")] = {}
    marks: Annotated[Texts, Key("A row with a load holds one of these. No other is parsed.")] = ()
    outcome: Annotated[Condition, Key("A row that a load leaves, so one must be found.")] = {}
    ids: Annotated[Texts, Key("What the copies of a row have in common.")] = ()
    loads: Annotated[tuple[LoadRule, ...], Key("Of two that find a load, the first counts.")] = ()
    unlogged: Annotated[
        tuple[Literal["command", "manual"], ...], Key("What may be used and leave no trace.")
    ] = ()


class LogFormats(Record, frozen=True):
    tools: Annotated[dict[str, LogFormat], Key("By name.")] = {}


@cache
def log_formats() -> dict[str, LogFormat]:
    return read_descriptor(LogFormats, "targets/logs.yaml").tools

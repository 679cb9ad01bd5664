"""How to install and drive each tool. Only shipped recipes exist: no project says what is run."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from msgspec import Struct, yaml
from msgspec.structs import asdict

from skillc import resources
from skillc.frontends.tool_names import Action

_FOLDER = "targets/clients"


class ModelAction(Struct, frozen=True, forbid_unknown_fields=True):
    """What the model does: it calls a tool or, where it is offered none, says something."""

    tool: str = ""
    arguments: dict[str, Any] = {}
    say: str = ""
    # Where the model's API has more than plain function calls.
    form: Literal["function", "text", "search"] = "function"
    namespace: str = ""


class ListingMarkers(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a request lists the skills."""

    after: str
    entry: str = ""  # a pattern with the groups `name` and `shown`, its description
    names_after: str = ""  # starts a line of bare names, with commas between
    room: int = 0  # characters; with that many, the list is full


class EquipmentRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    """How the model uses subagents, servers and hooks, and how the scratch project is trusted.

    Also filled in are `{project}`, `{start}` (the folder that the tool starts in) and `{digests}`:
    the SHA-256 of each `digested` file, by its stem.
    """

    shell: ModelAction  # runs `{command}`
    write: ModelAction  # makes the file at `{path}`
    call: list[ModelAction]  # the last calls `{tool}` of `{server}`
    delegate: list[ModelAction]  # the last hands `{task}` to the subagent `{name}`
    server_tool: str  # as it is offered to a model
    offers: dict[str, list[Action]]  # the tool's own tools, and what each lets a model do
    harmless: list[str] = []  # those that any subagent may have
    finish: ModelAction = ModelAction(say="ok")  # how a subagent hands back
    delegates_in_background: bool = False
    not_in_names: str = ""  # a pattern; in a server's name, the tool writes `_` for it
    arguments: list[str] = []  # these three are added to the recipe's own
    environment: dict[str, str] = {}
    home: dict[str, str] = {}
    for_each_server: list[str] = []  # more arguments
    digested: str = ""  # a glob


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """`{url}`, `{home}` and `{prompt}` are filled in; for a skill or file, so are `{name}`,
    `{path}`, `{shell_path}` and `{project_path}`."""

    registry: Literal["npm", "pypi"]
    package: str
    version: str
    command: str
    arguments: list[str]
    load: ModelAction  # of a skill
    read: ModelAction | None = None  # of a file
    listing: ListingMarkers | None = None
    # How a user starts a manual skill, if one can. By itself, `{arguments}` is a word for each.
    invoke: list[str] = []
    most_steps: int = 25  # in one turn
    refusal: str = ""  # starts the line that a step yields where the tool's own sandbox fails
    binary: str = ""  # a glob in the install folder, where npm's scripts would have linked it
    needs: list[str] = []  # other programs
    setup: list[str] = []  # the arguments of a command that comes first
    environment: dict[str, str] = {}
    home: dict[str, str] = {}  # files
    rewrites: dict[str, str] = {}  # what the tool puts in place of some text, and why
    glob_rules: Literal["on match", "at once", "never"] = "on match"
    equipment: EquipmentRecipe | None = None


def recipe_names() -> list[str]:
    return [name.removesuffix(".yaml") for name in resources.listing(_FOLDER)]


@cache
def load_recipe(name: str) -> Recipe:
    return yaml.decode(resources.read(f"{_FOLDER}/{name}.yaml"), type=Recipe)


def filled(template: Any, values: Mapping[str, str]) -> Any:
    """Replace the placeholders, in one pass, so that a value is never taken for one."""
    if isinstance(template, str):
        return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)
    if isinstance(template, ModelAction):
        return ModelAction(**filled(asdict(template), values))
    if isinstance(template, list):
        return [filled(item, values) for item in template]
    if isinstance(template, dict):
        return {key: filled(item, values) for key, item in template.items()}
    return template

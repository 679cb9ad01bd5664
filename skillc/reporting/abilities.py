"""What a descriptor says that a tool can do, in the same words for every tool."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from skillc.backends.registry import Registry
from skillc.backends.tools import FormKind, Reads, Tool
from skillc.view.wording import ACTIVATIONS


class Way(Struct):
    """How one activation reaches a tool."""

    native: bool  # otherwise it is a skill whose description says when it applies
    places: dict[str, FormKind]  # each path, the preferred one first, and the kind of thing there

    @property
    def kind(self) -> str:
        """The kind of its preferred place, or `nearest` if the tool has no native one."""
        return next(iter(self.places.values())) if self.native else "nearest"


def ways(reads: Reads, registry: Registry) -> dict[str, Way]:
    found = {}
    for activation in ACTIVATIONS:
        places, native = reads.options(activation)
        if kinds := {path: registry.form(name).kind for path, name in places.items()}:
            found[activation] = Way(native, kinds)
    return found


def is_custom(tool: Tool, registry: Registry) -> bool:
    """Whether the project adds or overrides it."""
    return f"tools/{tool.name}.yaml" in registry.custom


def as_data(tool: Tool, registry: Registry) -> dict[str, Any]:
    """What `skillc targets --json` prints."""
    setting = tool.project.setting
    return {
        **{key: getattr(tool, key) for key in ("name", "title", "aliases", "evidence", "source")},
        "custom": is_custom(tool, registry),
        "project": ways(tool.project, registry),
        "user": ways(tool.user, registry),
        "home": tool.home,
        "index": tool.project.index,
        "setting": setting and {"file": setting.file, "key": setting.key},
        "lists": tool.lists,
        "inherits": tool.inherits,
        "limits": {key: value for key, value in asdict(tool.limits).items() if value},
        "notes": tool.notes,
    }


def limits_in_words(tool: Tool) -> list[str]:
    limits = tool.limits
    sizes = {"a skill": limits.skill, "a rule": limits.rule, "always-on files": limits.block}
    said = [f"{what} {size:,} {limits.unit}" for what, size in sizes.items() if size]
    if limits.listing:
        said.append(f"listing {limits.listing:,} characters")
    if tool.lists != "descriptions":
        said.append("lists names only" if tool.lists == "names" else "lists no skills")
    return said


def home_in_words(tool: Tool) -> str:
    """What `$home` stands for."""
    if not (home := tool.home):
        return ""
    said = [home.default]
    if home.windows:
        said.append(f"on Windows {home.windows}")
    if home.variable:
        said.append(f"or ${home.variable}" + (f"/{home.below}" if home.below else ""))
    return ", ".join(said)

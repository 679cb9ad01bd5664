"""What the `enable` and `disable` lists of several places decide together.

The lists are read in this order, and the last pattern that matches an item decides: the root's,
the profile's, a package's, and the personal ones.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from skillc.config import Config, Lists, Personal, Profile
from skillc.diagnostics import Diagnostic, Span, error, warning
from skillc.ir import Origin, Texts
from skillc.resolve.model import Names
from skillc.resolve.selection import EXCEPT, is_name, matched, matching


class Rank(IntEnum):
    ROOT = 0
    PROFILE = 1
    PACKAGE = 2
    PERSONAL = 3


class Layer(Struct, eq=False):
    """One `enable` and the `disable` beside it."""

    rank: Rank
    folder: str  # of its file
    origin: Origin
    keys: Texts  # that lead to it there
    tool: str = ""  # the one that it is for; empty for all
    enable: Texts | None = None
    disable: Texts = ()

    def rules(self) -> Iterator["Rule"]:
        for key, patterns in (("enable", self.enable or ()), ("disable", self.disable)):
            for number, pattern in enumerate(patterns):
                yield Rule(self, key, number, pattern)

    def label(self, key: str) -> str:
        shown = "`" + ".".join((*self.keys, key)) + "`"
        return f"{shown} in {self.origin.path}" if self.rank == Rank.PERSONAL else shown


class Rule(NamedTuple):
    layer: Layer
    key: str
    number: int
    pattern: str

    @property
    def disables(self) -> bool:
        return self.key == "disable" and not self.pattern.startswith(EXCEPT)

    @property
    def span(self) -> Span:
        return self.layer.origin.span(".".join((*self.layer.keys, self.key, str(self.number))))

    def __str__(self) -> str:
        return f"{self.layer.label(self.key)} has `{self.pattern}`"


def layers_in(
    holder: Config | Profile | Personal, rank: Rank, folder: str, origin: Origin, keys: Texts = ()
) -> Iterator[Layer]:
    """Tools are named as they were typed."""
    yield Layer(rank, folder, origin, keys, "", holder.enable, holder.disable)
    lists: Lists
    for tool, lists in holder.per_tool.items():
        below = (*keys, "per_tool", tool)
        yield Layer(rank, folder, origin, below, tool, lists.enable, lists.disable)


def all_layers_in(config: Config, folder: str = "") -> Iterator[Layer]:
    """Those of every profile too, in use or not."""
    yield from layers_in(config, Rank.PACKAGE if folder else Rank.ROOT, folder, config.origin)
    for name, profile in config.profiles.items():
        yield from layers_in(profile, Rank.PROFILE, folder, config.origin, ("profiles", name))


def limit_in(config: Config) -> Layer | None:
    """Of one file, whose `enable` leaves the rest out: the chosen profile's, or else its own."""
    found = None
    for layer in all_layers_in(config):
        if layer.keys in ((), ("profiles", config.profile)) and layer.enable is not None:
            found = layer
    return found


class Choices:
    """For the root or one package: for all its tools, or what is added for one."""

    def __init__(self, layers: list[Layer], folder: str, names: Names, tool: str = "") -> None:
        own = [one for one in layers if one.tool == tool and one.folder in ("", folder)]
        self.layers = sorted(own, key=lambda layer: layer.rank)
        self.limit: Layer | None = None  # whose `enable` leaves the rest out
        self.enabled: dict[str, Rule] = {}
        self.deciding: dict[str, Rule] = {}  # by item: the last rule that disables or restores it
        for layer in self.layers:
            if layer.rank != Rank.PERSONAL and layer.folder == folder and layer.enable is not None:
                self.limit = layer
        for layer in self.layers:
            self._read(layer, names)
        self.disabled = {name: rule for name, rule in self.deciding.items() if rule.disables}

    def _read(self, layer: Layer, names: Names) -> None:
        """A personal `enable` only adds, and prevails over what others have disabled."""
        is_personal = layer.rank == Rank.PERSONAL
        if is_personal or layer is self.limit:
            rules = {rule.pattern: rule for rule in layer.rules() if rule.key == "enable"}
            for name, pattern in matched(layer.enable or (), names).items():
                self.enabled[name] = rules[pattern]
                if is_personal:
                    self.deciding[name] = rules[pattern]
        for rule in layer.rules():
            if rule.key == "disable":
                found = matching(rule.pattern.removeprefix(EXCEPT), names)
                self.deciding.update(dict.fromkeys(found, rule))

    def allows(self, name: str) -> bool:
        return name not in self.disabled and (not self.limit or name in self.enabled)


def check_patterns(layer: Layer, names: Names, is_in_force: bool) -> Iterator[Diagnostic]:
    """Patterns that match nothing. A typo under `enable` removes outputs, so it is an error."""
    for rule in layer.rules():
        pattern = rule.pattern.removeprefix(EXCEPT)
        if not matching(pattern, names):
            limits = is_in_force and rule.key == "enable" and layer.rank != Rank.PERSONAL
            is_typo = limits and is_name(rule.pattern) and pattern == rule.pattern
            report, code = (error, "unknown-skill") if is_typo else (warning, "unused-pattern")
            message = f"{rule}, which matches no skill"
            yield report(code, message, rule.span, names.suggest(pattern, "remove it"))

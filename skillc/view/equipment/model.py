"""One tool's subagents, servers and hooks."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.native import NativeItem
from skillc.backends.tools import Tool
from skillc.names import slug
from skillc.view.model import Unread

NOUNS = {"agent": "subagent", "mcp": "server", "hook": "hook"}


class Loaded(Struct, frozen=True):
    """An item in one tool's file."""

    native: NativeItem
    folder: str  # the tool has it when it works there
    path: str
    real: str
    written: object  # its text or its entry, which may hold a secret and is never shown
    prompt: str = ""  # of a subagent
    # Of a server, the keys that only this tool has, such as waiting times and approvals.
    extras: dict[str, object] = {}
    is_borrowed: bool = False  # the file is another tool's

    @property
    def kind(self) -> str:
        return self.native.kind

    @property
    def name(self) -> str:
        return self.native.name

    @property
    def noun(self) -> str:
        return NOUNS[self.kind]

    @property
    def label(self) -> str:
        return f"{self.name} in {self.folder}" if self.folder else self.name

    @property
    def identity(self) -> tuple[str, str]:
        """Equal for the versions of one item that different tools have."""
        return self.kind, slug(self.name) or self.name

    @property
    def meaning(self) -> object:
        """Equal for two spellings of one item. It may hold a secret too."""
        item = self.native.portable
        if item and item.agent:
            return replace(item.agent, name="", instructions=item.common.instructions.strip())
        if item and item.server:
            return replace(item.server, name="")
        if self.kind == "hook":  # its entry may hold other hooks too
            return self.name, self.native.digest
        return self.written

    def is_version_of(self, other: "Loaded") -> bool:
        """It has the other's name, or is the same server under another."""
        is_same_server = self.kind == other.kind == "mcp" and self.meaning == other.meaning
        return self.identity == other.identity or is_same_server


class EquipmentView(Struct, frozen=True):
    tool: Tool
    items: list[Loaded] = []
    dropped: list[Loaded] = []  # each has a `flaw`
    unread: list[Unread] = []  # whole files

    def like(self, item: Loaded) -> Loaded | None:
        for own in self.items:
            if paths.is_within(item.folder, own.folder) and own.is_version_of(item):
                return own
        return None


class EquipmentChange(Struct, frozen=True):
    effect: Literal["added", "removed", "changed"]
    item: Loaded  # as it is now, unless it is removed
    before: Loaded | None = None  # of a changed one
    aspects: tuple[str, ...] = ()  # the facts that differ; or else `text` or `settings`

    @property
    def starts_program(self) -> bool:
        """Whether the tool will run, or connect to, something that it did not before."""
        return self.effect != "removed" and self.item.kind != "agent"


def lacking(view: EquipmentView, views: list[EquipmentView]) -> list[Loaded]:
    """The others' subagents and servers, each once. No two tools' hooks can be told for one."""
    missing = EquipmentView(view.tool)
    for other in views:
        for item in other.items:
            if item.kind != "hook" and not view.like(item) and not missing.like(item):
                missing.items.append(item)
    return missing.items

"""The subagents, servers and hooks that a repository has, and which of them `init` takes."""

from skillc import paths
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.config import SourcePath
from skillc.fs.files import Files
from skillc.view.equipment.homes import owned_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.model import Unread

_SERVERS_STAY = (
    "no other tool gets these servers unasked; to share them, remove the entry's `targets`"
)
_HOOKS_STAY = "a hook reads its own tool's payload, so it stays that tool's"


class EquipmentSurvey:
    def __init__(self, files: Files, registry: Registry, folders: list[str]) -> None:
        self.sources: list[SourcePath] = []
        self.owners: dict[str, str] = {}  # by source: the tool whose home it is
        self.users: set[str] = set()  # the tools that own a home at the root
        self.unmanaged: dict[tuple[str, str], None] = {}  # each a path and a reason
        self.with_faults: set[str] = set()  # the tools with a home of which nothing can be read
        self._tree, tools = EquipmentTree(files, folders, shared_only=True), registry.all()
        for folder in folders:
            self._add_sources(folder, tools)
            for home in owned_homes(tools, ("hook",)).values():
                for item in self._tree.items_in(folder, home, []):
                    self.unmanaged[item.path, _HOOKS_STAY] = None
                    if not folder:
                        self.users.add(home.tool.name)

    def _add_sources(self, folder: str, tools: list[Tool]) -> None:
        """A server starts a program on each teammate's machine, in some tools without a question.
        So it is listed for `requires`, and kept to its own tool."""
        taken: set[str] = set()
        for local, home in owned_homes(tools).items():
            unread: list[Unread] = []
            reals = {item.real for item in self._tree.items_in(folder, home, unread)}
            if not reals:
                for one in unread:
                    self.unmanaged[one.path, f"no tool loads it: {one.reason}"] = None
                    self.with_faults.add(home.tool.name)
            if reals <= taken:
                continue
            taken |= reals
            path, owner = paths.join(folder, local), home.tool.name
            self.owners[path] = owner
            if not folder:
                self.users.add(owner)
            if home.kind == "mcp":
                self.sources.append(SourcePath(path, targets=(owner,)))
                self.unmanaged[path, _SERVERS_STAY] = None
            else:
                self.sources.append(SourcePath(path))

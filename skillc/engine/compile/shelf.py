"""What the place stage hands on about `listing`. The work is in `shelving.py`."""

from msgspec import Struct

from skillc.backends.placement import Layout
from skillc.backends.sites import Site
from skillc.ir import Record, Texts


class Placement(Struct, frozen=True):
    """Shared by all the skills of one activation that are for the same tools."""

    layout: Layout
    site: Site
    key: str  # a digest of the site


class IndexSkill(Record, frozen=True):
    """It is listed in place of its members."""

    name: str
    description: str
    members: Texts
    folders: Texts  # the skills folders that have it, from the project or package
    tools: Texts  # those that find it there
    limit: int  # of its file, in bytes


class Shelf(Struct, frozen=True):
    """Empty without `listing`, and while every tool has room."""

    indexes: list[IndexSkill] = []
    index_of: dict[str, IndexSkill] = {}  # by shelved skill; a package has the root's too
    usual: dict[str, Placement] = {}  # where each of those would be without `listing`

    def listed_by(self, tool: str) -> list[IndexSkill]:
        indexes = {index.name: index for index in self.index_of.values() if tool in index.tools}
        return [indexes[name] for name in sorted(indexes)]

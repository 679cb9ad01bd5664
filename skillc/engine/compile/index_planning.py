"""How many index skills there is room for, and the name, members and description of each."""

import math
import zlib
from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from skillc.backends.filters import Words
from skillc.backends.heading import DESCRIPTION_LIMIT
from skillc.backends.index_skills import BULLET_BYTES, FRAME_BYTES
from skillc.engine.compile.shelf import IndexSkill
from skillc.ir import Record, Texts
from skillc.names import slug
from skillc.routing.cards import INDEX_PREFIX, Member

# Few steps, so that one more skill seldom changes how many groups there are, or how long a text is.
_GROUP_COUNTS = (2, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_LENGTH_STEP = 20
# In characters.
_AMPLE_DESCRIPTION = 240
_SHORTEST_DESCRIPTION = 80
USUAL_NAME = 20
_LONGEST_LABEL = 40

_MOST_MEMBERS = 250


class ShelfPart(Record, frozen=True):
    """The skills that leave the same folders."""

    members: list[Member]
    folders: Texts
    tools: Texts
    limit: int


Room = tuple[int, int]  # the characters that a tool has left, and what each entry adds


def plan_indexes(
    parts: list[ShelfPart], rooms: list[Room], taken: set[str], say: Words
) -> list[IndexSkill]:
    from skillc.routing.grouping import Grouping

    total = sum(len(part.members) for part in parts)
    most = _group_count(total, rooms)
    found = []
    for part in parts:
        grouping = Grouping(part.members)
        share = max(1, round(most * len(part.members) / total))
        for label, names in grouping.groups(share).items():
            for members in _split_to_fit(names, part.limit):
                name = next(one for one in _names_for(label) if one not in taken)
                taken.add(name)
                index = IndexSkill(name, "", members, part.folders, part.tools, part.limit)
                found.append((index, grouping))
    length = _entry_length(max(most, len(found)), rooms)
    indexes = []
    for index, grouping in found:
        room = min(DESCRIPTION_LIMIT, max(_SHORTEST_DESCRIPTION, length - len(index.name)))
        topics = grouping.topics(list(index.members), room - len(say["group_description"]))
        description = say["group_description"].format(
            say["comma"].join(topics or index.members[:1])
        )
        indexes.append(replace(index, description=description))
    return indexes


def _entry_length(groups: int, rooms: list[Room]) -> int:
    """What each index may take for its name and description."""
    length = min(room // groups - entry for room, entry in rooms)
    return length - length % _LENGTH_STEP


def _group_count(skills: int, rooms: list[Room]) -> int:
    """About as many groups as each has members, while there is room to describe them."""
    chosen = _GROUP_COUNTS[0]
    for groups in _GROUP_COUNTS[1:]:
        is_needed = chosen * _MOST_MEMBERS < 2 * skills
        least = _SHORTEST_DESCRIPTION if is_needed else _AMPLE_DESCRIPTION
        if groups <= 1.5 * math.sqrt(skills) and _entry_length(groups, rooms) >= least + USUAL_NAME:
            chosen = groups
    return chosen


def _split_to_fit(names: list[str], limit: int) -> list[Texts]:
    """One list, unless even the bare names would be cut. A hash keeps each in its list."""
    number, room = 1, max(limit - FRAME_BYTES, FRAME_BYTES)
    while True:
        lists: list[list[str]] = [[] for _ in range(number)]
        for name in names:
            lists[zlib.crc32(name.encode()) % number].append(name)
        if all(sum(len(name) + BULLET_BYTES for name in one) <= room for one in lists):
            return [tuple(one) for one in lists if one]
        number += 1


def _names_for(label: str) -> Iterator[str]:
    name = INDEX_PREFIX + (slug(label)[:_LONGEST_LABEL].strip("-") or "group")
    yield name
    yield from (f"{name}-{number}" for number in count(2))

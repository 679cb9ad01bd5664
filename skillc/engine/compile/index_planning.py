"""How many index skills there is room for, and the name, members and description of each."""

import math
import zlib
from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from skillc.backends.filters import Words
from skillc.backends.heading import DESCRIPTION_LIMIT
from skillc.backends.index_skills import FRAME, LINE
from skillc.engine.compile.shelf import IndexSkill
from skillc.ir import Record, Texts
from skillc.names import slug
from skillc.routing.cards import INDEX_PREFIX, Member

# Few steps, so that one more skill seldom changes how many groups there are, or how long a text is.
_GROUP_COUNTS, _LENGTH_STEP = (2, 4, 6, 8, 12, 16, 24, 32, 48, 64), 20
_AMPLE_DESCRIPTION, _SHORTEST_DESCRIPTION, USUAL_NAME, _LONGEST_LABEL = 240, 80, 20, 40
_MOST_MEMBERS = 250


class Section(Record, frozen=True):
    """The skills that leave the same folders."""

    members: list[Member]
    folders: Texts
    tools: Texts
    limit: int


Room = tuple[int, int]  # the characters that a tool has left, and what each entry adds


def plan_indexes(
    sections: list[Section], rooms: list[Room], taken: set[str], say: Words
) -> list[IndexSkill]:
    from skillc.routing.grouping import Grouping

    total = sum(len(section.members) for section in sections)
    most, found = _group_count(total, rooms), []
    for section in sections:
        grouping = Grouping(section.members)
        share = max(1, round(most * len(section.members) / total))
        for label, names in grouping.groups(share).items():
            for part in _parts(names, section.limit):
                taken.add(name := next(one for one in _names_for(label) if one not in taken))
                index = IndexSkill(name, "", part, section.folders, section.tools, section.limit)
                found.append((index, grouping))
    length, indexes = _entry_length(max(most, len(found)), rooms), []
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


def _parts(names: list[str], limit: int) -> list[Texts]:
    """One, unless even the names would be cut. A name alone decides its part."""
    number, room = 1, max(limit - FRAME, FRAME)
    while True:
        parts: list[list[str]] = [[] for _ in range(number)]
        for name in names:
            parts[zlib.crc32(name.encode()) % number].append(name)
        if all(sum(len(name) + LINE for name in part) <= room for part in parts):
            return [tuple(part) for part in parts if part]
        number += 1


def _names_for(label: str) -> Iterator[str]:
    name = INDEX_PREFIX + (slug(label)[:_LONGEST_LABEL].strip("-") or "group")
    yield name
    yield from (f"{name}-{number}" for number in count(2))

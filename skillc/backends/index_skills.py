"""The text of an index skill, which leads to a group of shelved skills."""

from bisect import bisect_left

from skillc import paths
from skillc.backends.defuse import defused, escaped
from skillc.backends.filters import Words, code
from skillc.backends.index import IndexEntry
from skillc.backends.templates import Templates
from skillc.ir import SKILL_FILE
from skillc.text import one_line, shorten, size

LARGEST_INDEX = 40_000  # bytes, even where no tool cuts
FRAME_BYTES = 2000  # the frontmatter and the lead, at most
BULLET_BYTES = 3  # what a line takes beside a name, where there is room for no more
_LENGTHS = (0, 30, 45, 60, 80, 100, 130, 160, 200, 250, 320, 400, 512, 1024)
_SHORTEST_WITH_LINKS = 60


def render_index_skill(
    own: IndexEntry, members: list[IndexEntry], limit: int, templates: Templates, say: Words
) -> str:
    """Over `limit` bytes, descriptions shrink evenly, and then a pattern stands for the links.

    The members' locations are from the index's folder.
    """

    def attempt(longest: int, has_links: bool) -> str:
        lines = []
        for name, description, location, _ in members:
            line = f"[{name}]({location})" if has_links else name
            if longest:
                # A tool fills in and runs parts of a skill's body, but never of a description.
                text = shorten(one_line(description), longest)
                line += f": {defused(text) or escaped(text)}"
            lines.append(line)
        shelf = paths.parent(paths.parent(members[0].location))
        pattern = "" if has_links else code(f"{shelf}/NAME/{SKILL_FILE}")
        values = {"own": own, "lines": lines, "pattern": pattern, "say": say}
        return templates.render("index-skill.md.j2", values)

    if size(whole := attempt(_LENGTHS[-1], True)) <= limit:
        return whole
    has_links = size(attempt(_SHORTEST_WITH_LINKS, True)) <= limit
    fitting = bisect_left(_LENGTHS, True, 1, key=lambda n: size(attempt(n, has_links)) > limit)
    return attempt(_LENGTHS[fitting - 1], has_links)

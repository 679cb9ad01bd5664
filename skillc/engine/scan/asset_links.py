"""The links by which a Markdown asset leaves its skill's folder. Only those can need to move."""

from skillc import lazy, limits, paths
from skillc.diagnostics import SkillcError
from skillc.fs.decoding import decode
from skillc.ir import Texts
from skillc.markdown import relative_links

_CLIMBING = lazy.pattern(rb"""(?:\]\( ?<?|\]: +<?|(?i:href|src)=["']?)(?:\./)?\.\./""")
_LONGEST_LEAD = 12  # of what stands before the `../`


def leaving_links(path: str, data: bytes) -> Texts:
    """As they read from the skill's folder, where `path` starts too."""
    if not path.lower().endswith(".md") or not _has_climbing_link(data):
        return ()
    if len(data) > limits.SOURCE_BYTES or b"\0" in data:
        return ()
    try:
        text = decode(data, path)
    except SkillcError:  # not text, so it is copied as it is
        return ()
    reached = (paths.normal(paths.parent(path), link.path) for link in relative_links(text))
    leaving = dict.fromkeys(one for one in reached if one.partition("/")[0] == "..")
    return tuple(leaving)[: limits.OUTER_LINKS]


def _has_climbing_link(data: bytes) -> bool:
    """Far quicker than a search of the whole file."""
    position = data.find(b"../")
    while position >= 0:
        if _CLIMBING.search(data, max(0, position - _LONGEST_LEAD), position + 3):
            return True
        position = data.find(b"../", position + 3)
    return False

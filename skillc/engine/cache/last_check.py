"""What the last `check` saw and said. A repeated one ends here, so nothing heavy is imported.

It is a snapshot of its own, beside the build's. A check also looks for the tools' files in every
folder, and no stat key shows that one has appeared. So git is asked again what it was asked then.
"""

from __future__ import annotations

from binascii import crc32

from skillc.engine.cache.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from skillc.fs.read_log import Search

CHECK_FILE = "cache/check"


def as_report(answer: dict[str, Any], searches: list[Search]) -> dict[str, object]:
    """What the snapshot keeps, for `standing_answer`."""
    return {"answer": answer, "searches": searches}


def standing_answer(last: Snapshot) -> dict[str, Any] | None:
    """The kept answer, unless git now finds other files. Ask only if no path has changed."""
    report: dict[str, Any] = last.report
    if all(map(_finds_the_same, report["searches"])):
        answer: dict[str, Any] = report["answer"]
        return answer
    return None


def _finds_the_same(search: Search) -> bool:
    from skillc import git

    folder, arguments, variables, checksum = search
    try:
        return crc32(git.output(folder, *arguments, given=b"", **variables)) == checksum
    except Exception:  # a whole check meets the same fault, and reports it
        return False

"""A package that is renamed or copied takes its outputs along. The record still names the old."""

from skillc import paths
from skillc.engine.project.record import BLOCK, ENTRY, Line, Records
from skillc.fs.digests import loosely
from skillc.fs.lookup import Lookup


def lines_after_moves(records: Records, lookup: Lookup, packages: list[str]) -> list[Line]:
    """What the record would say of each package that it does not know."""
    unknown = [folder for folder in packages if not records.has_outputs_in(folder)]
    if not unknown:
        return []
    known = sorted({path.partition("/.")[0] for path in records.by_path if _is_in_package(path)})
    found = []
    for new in unknown:
        candidates = [_moved(records, lookup, old, new) for old in known]
        if candidates:
            longest = max(candidates, key=len)
            found += longest
    return found


def _is_in_package(path: str) -> bool:
    """Of an output in a tool's hidden folder."""
    return not path.startswith(".") and "/." in path


def _moved(records: Records, lookup: Lookup, old: str, new: str) -> list[Line]:
    """The lines of `old` whose files are in `new`. None, unless one of them is unchanged."""
    lines, is_recognised = [], False
    for path, recorded in records.by_path.items():
        if not paths.is_within(path, old):
            continue
        found = lookup.look(new + path.removeprefix(old))
        if found.kind != "file":
            continue
        for digest, _, source in recorded:
            if digest not in (BLOCK, ENTRY) and not is_recognised:
                is_recognised = loosely(lookup.digest(found)) == digest
            if paths.is_within(source, old):
                source = new + source.removeprefix(old)
            lines.append((digest, found.path, source))
    return lines if is_recognised else []

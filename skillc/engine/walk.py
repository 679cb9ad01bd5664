"""Stepping through the sources: what each name in a folder is, once links and exclusions count."""

from collections.abc import Iterator

from msgspec import Struct

from skillc import limits, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit
from skillc.engine.exclusions import IGNORE_FILE, Exclusions, Rules, left_out
from skillc.engine.files import Files
from skillc.engine.recognise import LONGEST_LINK, UNWRITABLE, link_as_text


class Entry(Struct, gc=False):
    name: str
    kind: str
    real: str
    linked: bool


class Walk(Struct, gc=False):
    boundary: str
    rules: Rules
    above: tuple[str, ...] = ()  # the real folders on the way here
    linked: bool = False


class Walker:
    def __init__(self, files: Files, exclusions: Exclusions) -> None:
        self.files, self.exclusions = files, exclusions

    def into(self, folder: Entry, walk: Walk, listing: dict[str, str]) -> Walk:
        if len(walk.above) > limits.NESTING:
            raise over_limit(
                f"these folders nest more than {limits.NESTING} deep", Span(folder.real)
            )
        rules = self.exclusions.rules_above(folder.real) if folder.linked else walk.rules
        if IGNORE_FILE in listing:
            rules = self.exclusions.with_file(rules, folder.real)
        return Walk(walk.boundary, rules, (*walk.above, folder.real), walk.linked or folder.linked)

    def entries(
        self, folder: str, listing: dict[str, str], walk: Walk, found: list[Diagnostic]
    ) -> Iterator[Entry]:
        for name, kind in listing.items():
            path = f"{folder}/{name}"
            if UNWRITABLE.search(name):
                message = f"the name {name!a} in {folder} cannot be written on every system"
                found.append(error("bad-file-name", message, Span(folder), "rename it"))
                continue
            reason = self.exclusions.reason(path, kind == "folder", walk.rules)
            entry = Entry(name, kind, path, False)
            if kind == "link" and reason is None:
                try:
                    entry, reason = self._follow(name, path, path, walk)
                except SkillcError as problem:
                    found += problem.diagnostics
                    continue
            if reason is None and entry.kind not in ("file", "folder"):
                reason = "it is not a file" if entry.kind else "it is a link to nothing"
            if reason is None:
                yield entry
            elif reason:
                found.append(left_out(path, reason))

    def _follow(self, name: str, link: str, target: str, walk: Walk) -> tuple[Entry, str | None]:
        kind, real, reason = self.exclusions.resolve(target, walk.boundary, Span(link))
        if (kind == "folder" and paths.is_within(link, real)) or real in walk.above:
            reason = "it links back to a folder above it"
        return Entry(name, kind, real, True), reason

    def if_link_as_text(self, entry: Entry, walk: Walk) -> Entry:
        data = self.files.kept.get(entry.real)
        if data is None:
            data = self.files.read_if_under(LONGEST_LINK, entry.real)
        if (written := link_as_text(entry.name, data)) is None:
            return entry
        target = paths.normal(paths.parent(entry.real), written)
        if not paths.is_within(target, walk.boundary):
            return entry
        followed, reason = self._follow(entry.name, entry.real, target, walk)
        return followed if reason is None and followed.kind in ("file", "folder") else entry

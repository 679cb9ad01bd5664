"""Stepping through the sources: what each name in a folder is, once links and exclusions count."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from skillc import limits, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit
from skillc.engine.scan.exclusions import (
    VIRTUAL_ENVIRONMENT,
    Exclusions,
    Rules,
    is_environment,
    left_out,
)
from skillc.engine.scan.recognise import UNWRITABLE, link_as_text
from skillc.fs.files import LONGEST_LINK, Files
from skillc.fs.repository import LINK_MODE


class FolderEntry(Struct, gc=False):
    name: str
    kind: str
    real: str
    linked: bool = False


class Walk(Struct, gc=False):
    boundary: str
    rules: Rules
    above: tuple[str, ...] = ()  # the real folders on the way here
    linked: bool = False
    private: int = 0  # the permissions that some folder on the way denies
    in_place: bool = False


class WalkReport(Struct, gc=False):
    """What a walk has to report."""

    problems: list[Diagnostic] = []
    left_out: dict[str, str] = {}  # the reason, by path

    def diagnostics(self) -> list[Diagnostic]:
        return [*self.problems, *left_out(self.left_out)]


class Walker:
    def __init__(self, files: Files, exclusions: Exclusions) -> None:
        self.files, self.exclusions = files, exclusions

    def into(self, folder: FolderEntry, walk: Walk, listing: dict[str, str]) -> Walk:
        if len(walk.above) > limits.NESTING:
            raise over_limit(
                f"these folders nest more than {limits.NESTING} deep", Span(folder.real)
            )
        outer = self.exclusions.rules_in(paths.parent(folder.real)) if folder.linked else walk.rules
        return Walk(
            walk.boundary,
            self.exclusions.entering(outer, folder.real, listing),
            (*walk.above, folder.real),
            walk.linked or folder.linked,
            walk.private | self.files.private.get(folder.real, 0),
            walk.in_place,
        )

    def entries(
        self,
        folder: str,
        listing: dict[str, str],
        walk: Walk,
        found: WalkReport,
        is_known: Callable[[str], object] | None = None,
    ) -> Iterator[FolderEntry]:
        """`is_known` says of a path that it was not left out, and that nothing has changed."""
        rules = walk.rules
        prefix = f"{folder}/" if folder else ""
        by_path = {prefix + name: name for name in listing}
        known = set(filter(is_known, by_path)) if is_known else ()
        if rules.only_tracked:
            if is_environment(listing) and not self.exclusions.is_tracked(folder, rules):
                found.left_out[folder] = VIRTUAL_ENVIRONMENT
        elif rules.repository:
            asked = [path for path, name in by_path.items() if path not in known and name != ".git"]
            rules.repository.ask(asked, rules.source_root)
        for path, name in by_path.items():
            entry = FolderEntry(name, listing[name], path, False)
            reason = None
            if path not in known:
                reason = self.exclusions.reason(path, entry.kind == "folder", rules)
            if reason is None and UNWRITABLE.search(name):
                message = f"the name {name!a} in {folder} cannot be written on every system"
                found.problems.append(error("bad-file-name", message, Span(folder), "rename it"))
                continue
            if reason is None and self._is_link(entry, rules):
                try:
                    entry, reason = self._follow(name, path, path, walk)
                except SkillcError as problem:
                    found.problems += problem.diagnostics
                    continue
            if reason is None and entry.kind not in ("file", "folder"):
                reason = "it is not a file" if entry.kind else _dangling(entry.real)
            if reason is None:
                yield entry
            elif reason:
                found.left_out[path] = reason

    def _is_link(self, entry: FolderEntry, rules: Rules) -> bool:
        if entry.kind == "file" and rules.repository and not rules.repository.has_links:
            return rules.repository.mode(entry.real) == LINK_MODE
        return entry.kind == "link"

    def _follow(
        self, name: str, link: str, target: str, walk: Walk
    ) -> tuple[FolderEntry, str | None]:
        kind, real, reason = self.exclusions.resolve(target, walk.boundary, Span(link))
        if (kind == "folder" and paths.is_within(link, real)) or real in walk.above:
            reason = "it links back to a folder above it"
        return FolderEntry(name, kind, real, True), reason

    def if_link_as_text(self, entry: FolderEntry, walk: Walk, found: WalkReport) -> FolderEntry:
        """For a file that some other checkout made of a link, which git here cannot tell."""
        data = self.files.read(entry.real, LONGEST_LINK) or b""
        if (written := link_as_text(entry.name, data)) is None:
            return entry
        target = paths.normal(paths.parent(entry.real), written)
        if not paths.is_within(target, walk.boundary):
            return entry
        followed, reason = self._follow(entry.name, entry.real, target, walk)
        if not followed.kind and written.startswith("../"):
            found.left_out[entry.real] = _dangling(target)
            return followed
        return followed if reason is None and followed.kind in ("file", "folder") else entry


def _dangling(target: str) -> str:
    return f"it is a link to {target}, which does not exist"

"""What a skill's folder holds: its main files, its assets, and any skills inside it."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import limits, paths
from skillc.credentials import holds_private_key
from skillc.diagnostics import SkillcError, Span, over_limit
from skillc.engine.scan.asset_links import leaving_links
from skillc.engine.scan.exclusions import SECRETS
from skillc.engine.scan.recognise import (
    MAIN_FILES,
    has_main,
    link_as_text,
    makes_inner_skill,
    name_problems,
    origin_of,
)
from skillc.engine.scan.sources import Source, Unparsed
from skillc.engine.scan.walk import FolderEntry, Walk, Walker, WalkReport
from skillc.frontends.sources import is_data
from skillc.fs.merge_markers import unresolved_merge
from skillc.ir import SKILL_FILE, Asset, Origin


class SkillFolder:
    """For one top-most folder."""

    def __init__(self, walker: Walker, unchanged: dict[str, Asset]) -> None:
        """`unchanged` are assets that need not be read again, by their source."""
        self.walker, self.files, self.exclusions = walker, walker.files, walker.exclusions
        self._unchanged = unchanged
        self._entries_seen = 0

    def read(self, folder: FolderEntry, walk: Walk, listing: dict[str, str]) -> Iterator[Unparsed]:
        found = WalkReport()
        assets: list[Asset] = []
        nested: list[Unparsed] = []
        origin, manifest = Origin(folder.real, folder.real), ""
        linked = walk.linked or folder.linked
        try:
            walk = self.walker.into(folder, walk, listing)
            entries = list(self.walker.entries(folder.real, listing, walk, found))
            mains = [e for e in entries if e.kind == "file" and e.name.lower() in MAIN_FILES]
            self._collect([e for e in entries if e not in mains], "", walk, assets, nested, found)
            mains = [self.walker.if_link_as_text(main, walk, found) for main in mains]
            origin = origin_of(folder.real, {main.name: main.real for main in mains if main.kind})
            linked = linked or any(main.linked for main in mains)
            if origin.companion or is_data(origin.path):
                manifest = next((e.real for e in entries if e.name == "manifest.json"), "")
        except SkillcError as problem:
            found.problems += problem.diagnostics
        found.problems += name_problems(assets, folder.real)
        if walk.private or walk.in_place:
            origin = replace(origin, private=walk.private, in_place=walk.in_place)
        source = Source(origin, folder.name, manifest, walk.boundary, linked)
        yield Unparsed(source, tuple(assets), found.diagnostics())
        yield from nested

    def _collect(
        self,
        entries: list[FolderEntry],
        prefix: str,
        walk: Walk,
        assets: list[Asset],
        nested: list[Unparsed],
        found: WalkReport,
    ) -> None:
        """Inside a skill: everything is its asset, but for another skill."""
        for entry in entries:
            self._entries_seen += 1
            if self._entries_seen > limits.FILES_PER_SKILL:
                message = f"this skill has more than {limits.FILES_PER_SKILL:,} files"
                raise over_limit(message, Span(walk.above[-1]))
            if entry.kind == "file":
                asset, data = self._asset(prefix, entry, walk, found)
                if link_as_text(entry.name, data):
                    entry = self.walker.if_link_as_text(entry, walk, found)
                if asset and entry.kind == "file" and entry.real != asset.source:
                    asset, _ = self._asset(prefix, entry, walk, found)
                if asset and entry.kind == "file":
                    assets.append(asset)
            if entry.kind != "folder":
                continue
            listing = self.files.listing(entry.real)
            inner = self.walker.into(entry, walk, listing)
            if self._is_inner_skill(entry.real, listing, inner):
                nested += self.read(entry, walk, listing)
            else:
                children = list(self.walker.entries(entry.real, listing, inner, found))
                self._collect(children, f"{prefix}{entry.name}/", inner, assets, nested, found)

    def _is_inner_skill(self, folder: str, listing: dict[str, str], walk: Walk) -> bool:
        if not has_main(listing):
            return False
        for name, kind in listing.items():
            if name.lower() not in MAIN_FILES:
                continue
            if self.exclusions.reason(f"{folder}/{name}", False, walk.rules) is not None:
                continue  # no clone has it
            if is_data(name) and (walk.in_place or name.startswith("Skill.")):
                continue  # no tool takes it for a skill, and `Skill.json` is some program's type
            if name == SKILL_FILE or kind == "link":
                return True
            if kind == "file":
                data = self.files.read(f"{folder}/{name}", limits.SOURCE_BYTES) or b""
                if makes_inner_skill(name, data):
                    return True
        return False

    def _asset(
        self, prefix: str, entry: FolderEntry, walk: Walk, found: WalkReport
    ) -> tuple[Asset | None, bytes]:
        """With its bytes, if they were read. None for a file that its contents keep out."""
        path, real, data = prefix + entry.name, entry.real, b""
        rules = self.exclusions.rules_in(paths.parent(real)) if entry.linked else walk.rules
        if (old := self._unchanged.get(real)) and old.path == path:
            self.files.log.touched.append(real)
            digest, executable, is_key = old.digest, old.executable, old.is_key
            links = old.links
        else:
            digest, executable, data = self.files.hash(real)
            is_key = holds_private_key(entry.name, data)
            links = leaving_links(path, data)
            found.problems += unresolved_merge(self.files, real, data)
        if is_key and not self.exclusions.is_tracked(real, rules):
            found.left_out[real] = SECRETS
            return None, data
        executable = self.exclusions.is_executable(real, executable, rules)
        private = walk.private | self.files.private.get(real, 0)
        return Asset(path, real, digest, executable, private, is_key, links), data

"""The originals that the next build removes, and the texts that name them by path."""

from functools import cached_property

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic
from skillc.frontends.native_dialects import imports
from skillc.importing.finding import Spot
from skillc.importing.mentions import Mentions, PathFinder
from skillc.importing.proof import NAME_IT, would_change
from skillc.importing.reading import Find
from skillc.importing.rehearsal import Causes, Rehearsal
from skillc.importing.scripts import is_script, tracked_files_naming
from skillc.ir import SKILL_FILE


class MovedPaths:
    def __init__(
        self, rehearsal: Rehearsal, spots: list[Spot], scopes: list[str], paths_in: PathFinder
    ) -> None:
        """`spots` are all that was found, in these `scopes`."""
        self.rehearsal, self.after, self.stage = rehearsal, rehearsal.after, rehearsal.stage
        self.files = self.stage.files
        self.finds = [find for find in self.stage.finds if not find.exists]
        self._claimed = {line[1] for line in self.stage.claims}
        self._texts = [(spot.scope, spot.path) for spot in spots if spot.is_ours]
        self._texts += [(s, paths.join(s, name)) for s in scopes for name in imports().shared_files]
        for scope in self.after.scopes:
            sources = (one.origin.path for one in scope.own.sources if not one.origin.in_place)
            self._texts += [(scope.folder, p) for p in sources if p not in self.stage.made_of]
        self.mentions = Mentions(self.stage.overlay, paths_in)

    @cached_property
    def gone(self) -> dict[str, str]:
        """Each with its place in the sources."""
        gone = {}
        for path in self._claimed.intersection(self.rehearsal.removals):
            if (new := self.stage.now_at(path)) and new != path:
                gone[path] = new
        return gone

    @cached_property
    def assets(self) -> dict[str, Find]:
        """Those among them that lie beside a skill's text."""
        assets = {}
        for original, find in self.stage.originals.items():
            for asset in (asset for skill in original.skills for asset in skill.assets):
                if asset.source in self.gone:
                    assets[asset.source] = find
        return assets

    def objections(self) -> Causes:
        """The skills with a script that some text would not find, or find at another depth."""
        causes: Causes = {}
        scripts = [path for path in self.assets if is_script(path, self.files)]
        known = set(scripts)
        for find in self.finds if scripts else ():
            for script in self.mentions.named_in(self.stage.main_file(find), find.spot.scope):
                if script in known and not self._at_old_depth(script):
                    reason = f"`{find.skill.name}` names {script}, which would lie at another depth"
                    causes[self.assets[script]] = would_change(reason)
        mended = {one.skill.origin.path for one, f in self.stage.originals.items() if not f.exists}
        copied = {old for old, _ in self.stage.made_of.values()}
        for holder, script in tracked_files_naming(scripts, self.files):
            is_generated = self.after.records.owns(holder) and holder not in copied
            if holder not in mended and not is_generated:
                reason = f"{holder} names {script}, which the build would remove"
                causes.setdefault(self.assets[script], would_change(reason))
        return causes

    def _at_old_depth(self, asset: str) -> str:
        """A copy that every clone has: the source, or one that the build writes."""
        find, source = self.assets[asset], self.gone[asset]
        entry = self.after.scope_at(find.spot.scope).entries.get(find.skill.name)
        copies = (
            [file.path for file in entry.built.outputs if file.asset == source] if entry else []
        )
        level = [path for path in (source, *copies) if path.count("/") == asset.count("/")]
        ignored = self.stage.ignored(level)
        return next((path for path in level if path not in ignored), "")

    def mend(self) -> None:
        """A new source that says `python .cursor/skills/a/run.py` gets that script's new path."""
        for find in self.finds if self.assets else ():
            main, scope = self.stage.main_file(find), find.spot.scope
            named = self.assets.keys() & self.mentions.named_in(main, scope)
            places = {old: self._at_old_depth(old) or self.gone[old] for old in named}
            if moves := {old: paths.relative(new, scope) for old, new in places.items()}:
                self.mentions.mend(main, scope, moves)

    @cached_property
    def stale(self) -> list[tuple[str, Diagnostic]]:
        """Each removed original that some text still names, once the sources are mended."""
        found: list[tuple[str, Diagnostic]] = []
        if not self.gone:
            return found
        for find in self.finds:
            main = self.stage.main_file(find)
            found += self.mentions.stale(main, find.spot.scope, find.skill.origin.path, self.gone)
        for scope, path in self._texts:
            for text in (path, f"{path}/{SKILL_FILE}"):
                if text not in self._claimed and self.files.probe(text) == ("file", text):
                    found += self.mentions.stale(text, scope, text, self.gone)
        return found

    def still_named(self) -> Causes:
        """The finds that had better stay where the texts say they are."""
        owners = {real: f for one, f in self.stage.originals.items() for real in one.files.values()}
        causes: Causes = {}
        for old, found in self.stale:
            assert found.span
            holder = self.stage.made_of.get(found.span.path, (found.span.path,))[0]
            cause = would_change(f"{holder} names {old}, which the build would remove")
            causes.setdefault(owners[old], replace(cause, help=NAME_IT))
        return causes

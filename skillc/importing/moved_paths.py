"""The originals that the next build removes, and the texts that name them by path."""

from collections.abc import Iterator

from skillc import paths
from skillc.diagnostics import Diagnostic
from skillc.importing.mentions import Mentions
from skillc.importing.proof import would_change
from skillc.importing.reading import Find
from skillc.importing.rehearsal import Causes, Rehearsal
from skillc.importing.scripts import is_script, tracked_files_naming


class MovedPaths:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self.after, self.stage = rehearsal.after, rehearsal.stage
        self.files = self.stage.files
        self.finds = [find for find in self.stage.finds if not find.exists]
        self.gone: dict[str, str] = {}  # each with its place in the sources
        claimed = {line[1] for line in self.stage.claims}
        for path in claimed.intersection(rehearsal.removals):
            if (new := self.stage.now_at(path)) and new != path:
                self.gone[path] = new
        self.assets: dict[str, Find] = {}  # those among them that lie beside a skill's text
        for original, find in self.stage.originals.items():
            for asset in (asset for skill in original.skills for asset in skill.assets):
                if asset.source in self.gone:
                    self.assets[asset.source] = find
        self.mentions = Mentions(self.stage.overlay, self.gone)

    def objections(self) -> Causes:
        """The skills with a script that some text would not find, or find at another depth."""
        causes: Causes = {}
        scripts = [path for path in self.assets if is_script(path, self.files)]
        for find in self.finds if scripts else ():
            for script in self.mentions.named_in(self.stage.main_file(find), find.spot.scope):
                if script in scripts and not self._at_old_depth(script):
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

    def mend(self) -> Iterator[Diagnostic]:
        """A new source that says `python .cursor/skills/a/run.py` gets that script's new path."""
        for find in self.finds if self.gone else ():
            main, scope = self.stage.main_file(find), find.spot.scope
            named = self.assets.keys() & self.mentions.named_in(main, scope)
            moves = {old: self._at_old_depth(old) or self.gone[old] for old in named}
            self.mentions.mend(main, scope, {o: paths.relative(n, scope) for o, n in moves.items()})
            yield from self.mentions.stale(main, scope, find.skill.origin.path)

"""Which sources may go: those whose text every clone still has, and that nothing leads to."""

from collections.abc import Iterable
from functools import cache

from skillc import paths
from skillc.backends import blocks
from skillc.backends.equipment.hook_lines import RUNNER_FOLDER
from skillc.backends.spelling import spelling_at
from skillc.ejecting.last_build import LastBuild
from skillc.ejecting.references import References, files_in
from skillc.engine.compile import ALL_HOOKS, CompiledSkill
from skillc.equipment import Equipment
from skillc.filenames import CONFIG_FILE
from skillc.fs.digests import loosely
from skillc.fs.repository import IGNORE_FILE


class Sources:
    def __init__(self, build: LastBuild, ignored: set[str]) -> None:
        """`ignored` are the outputs that git ignores."""
        self.build, self.ignored = build, ignored
        self.files, self.scan = build.tree.base, build.compilation.scan
        self.present = sorted(
            {path for folder in self.scan.source_folders for path in files_in(self.files, folder)}
        )
        self.kept: dict[str, str] = {}  # why, by a skill's folder or a lone file
        self._parts: dict[str, set[str]] = {}  # the files that each of those was made of
        self._repository_around = cache(self.files.repositories.around)
        self._sort_by_outputs()

    def holds(self, path: str) -> bool:
        """False for a library's skill, and for one that a link brings in."""
        return any(paths.is_within(path, folder) for folder in self.scan.source_folders)

    def _sort_by_outputs(self) -> None:
        entries: dict[tuple[str, str], list[CompiledSkill]] = {}
        for scope in self.build.compilation.scopes:
            for name, entry in scope.entries.items():
                entries.setdefault((entry.skill.origin.path, name), []).append(entry)
        for source in self.scan.sources.values():
            origin = source.origin
            if origin.in_place:
                continue
            home = origin.folder or origin.path
            parts = self._parts.setdefault(home, set())
            parts.update([origin.path, origin.companion, *source.borrowed])
            for skill in source.skills:
                parts.update(f"{origin.folder}/{asset.path}" for asset in skill.assets)
                parts.update(asset.source for asset in skill.assets)
                if reason := self._why_needed(entries.get((origin.path, skill.key), [])):
                    self.kept.setdefault(home, f"`{skill.name}` {reason}")
            for item in source.equipment:
                if reason := self._why_item_needed(item):
                    self.kept.setdefault(home, f"`{item.key}` {reason}")
            if not source.item_count:
                self.kept.setdefault(home, "it is no skill")
        for folder in self.scan.source_folders:  # `init` leaves one in an empty folder
            self._parts[f"{folder}/.gitkeep"] = {f"{folder}/.gitkeep"}
        if self.build.starter:
            self._parts[paths.parent(self.build.starter)] = {self.build.starter}

    def _why_needed(self, entries: list[CompiledSkill]) -> str:
        """For one skill, as the root and each package have it."""
        written = [path for entry in entries for path in _output_paths(entry)]
        if not written:
            return "is disabled, or is built for no tool"
        for entry in entries:
            if stale := self._stale_output(entry):
                return f"has changed since {stale} was edited by hand"
        shared = [path for path in written if path not in self.ignored]
        if self.ignored.issuperset(path for entry in entries for path in _text_paths(entry)):
            return "would be left only in files that git ignores"
        for asset in entries[0].skill.assets if self.ignored else ():
            if not any(path.endswith(f"/{asset.path}") for path in shared):
                return f"would have its {asset.path} only where git ignores it"
        return ""

    def lost_with_configs(self) -> dict[str, str]:
        """Why an item would stay, by its key, if it were not in a `skillc.yaml`."""
        lost = {}
        for scope in self.build.compilation.scopes:
            for item in scope.declared_equipment.values():
                is_in_config = item.origin.path == paths.join(scope.folder, CONFIG_FILE)
                if is_in_config and (reason := self._why_item_needed(item)):
                    lost[item.key] = reason
        return lost

    def _why_item_needed(self, item: Equipment) -> str:
        """For a subagent, server or hook."""
        compilation = self.build.compilation
        written = [one.path for one in compilation.outputs.entries if one.item == item.key]
        for group in compilation.outputs.files:
            names = (paths.base(file.path).partition(".")[0] for file in group.files)
            is_agents = item.agent and group.source == item.origin.path and item.name in names
            if is_agents or (item.hook and group.source == ALL_HOOKS):
                written += [file.path for file in group.files]
        selected = [scope.equipment.get(item.key) for scope in compilation.scopes]
        if not written or not any(one and one.origin.path == item.origin.path for one in selected):
            return "is disabled, or is built for no tool"
        if edited := sorted(set(written).intersection(self.build.edited)):
            return f"may differ from {edited[0]}, which was edited by hand"
        runners = [path for path in written if RUNNER_FOLDER in path]
        if self.ignored.issuperset(set(written).difference(runners)):
            return "would be left only in files that git ignores"
        return ""

    def _stale_output(self, entry: CompiledSkill) -> str:
        """One that stays as edited, although a build would now write something else."""
        if not self.build.edited:
            return ""
        records = self.build.compilation.records
        for file in entry.built.outputs:
            if file.path in self.build.edited:
                recorded = [digest for digest, _, _ in records.lines_for(file.path)]
                if loosely(file.digest) not in recorded:
                    return file.path
        for path, text in entry.built.sections.items():
            if path in self.build.edited:
                block = blocks.find(self.files.read_bytes(path), path)
                if not block or not block.is_marked_as(entry.skill.key, text):
                    return path
        return ""

    def keep_what_is_reached(self, reached: dict[str, str], references: References) -> None:
        """`reached` has the reason for each path. What is kept may lead to more."""
        followed: set[str] = set()
        above = paths.folders_above(self.present)
        above -= {*self.scan.source_folders, *paths.folders_above(self.scan.source_folders)}
        known = above.union(self.present)
        while True:
            for target, reason in reached.items():
                if target in known:
                    around = (one for one in (target, *paths.parents(target)) if one in self._parts)
                    self.kept.setdefault(next(around, target), reason)
            staying = [path for path in self._staying() if path not in followed]
            if not staying:
                return
            followed.update(staying)
            reached = {}
            for path in staying:
                for target in (*references.of(path), self.files.probe(path).real):
                    if target != path:
                        reached[target] = f"{path} refers to it"

    def _staying(self) -> list[str]:
        needed = {part for home in self._parts if self._is_kept(home) for part in self._parts[home]}
        return [path for path in self.present if path in needed or self._is_kept(path)]

    def _is_kept(self, path: str) -> bool:
        return any(step in self.kept for step in (path, *paths.parents(path)))

    def spent(self) -> list[str]:
        """The files and links to remove. What else lies in the source folders is noted as kept."""
        parts = {part for home in self._parts for part in self._parts[home]}
        homes = paths.folders_above(parts)
        staying = set(self._staying())
        going, others = [], []
        kept_homes = paths.folders_above(filter(self._is_kept, parts))
        for path in self.present:
            if path in staying:
                if not self._is_kept(path):
                    self.kept[path] = "a source that stays includes it"
                continue
            kind, real = self.files.probe(path)
            is_unneeded_link = real != path and real not in kept_homes and not self._is_kept(real)
            is_spent_link = is_unneeded_link and (real in parts or real in homes or path in homes)
            is_part = kind == "file" and path in parts
            if is_spent_link or (is_part and not self._is_another_repositorys(path)):
                going.append(path)
            else:
                others.append(path)
        # An ignore file stays for as long as it may hide something.
        occupied = paths.folders_above([*others, *staying])
        rules = {f"{folder}/{IGNORE_FILE}" for folder in occupied}.intersection(going)
        self.kept |= dict.fromkeys(rules, "it may keep other files out of git")
        going = [path for path in going if path not in rules]
        self._note_others(others, paths.folders_above([*going, *staying, *rules]))
        return going

    def _is_another_repositorys(self, path: str) -> bool:
        return self._repository_around(paths.parent(path)) is not self._repository_around("")

    def _note_others(self, others: Iterable[str], mixed: set[str]) -> None:
        """A folder that holds nothing else is named once."""
        mixed |= {*self.scan.source_folders, *paths.folders_above(self.scan.source_folders)}
        for path in others:
            whole = [folder for folder in paths.parents(path) if folder not in mixed]
            reason = "no output holds it"
            if self.files.probe(f"{path}/.git").kind or self._is_another_repositorys(path):
                reason = "it belongs to another repository"
            self.kept.setdefault(whole[-1] if whole else path, reason)


def _output_paths(entry: CompiledSkill) -> list[str]:
    return [*(file.path for file in entry.built.outputs), *entry.built.sections]


def _text_paths(entry: CompiledSkill) -> list[str]:
    """Where a tool would run part of the text, its file may only point to another."""
    site, written = entry.context.site, _output_paths(entry)
    places = [one for one in (*site.places, site.store) if one.file(entry.skill.name) in written]
    safe = [place for place in places if not (place.form.unsafe or spelling_at(place).expands)]
    return [place.file(entry.skill.name) for place in safe or places]

"""One import, as its named steps. Nothing is written until the next build has been rehearsed."""

from functools import cache
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.start import package_folders
from skillc.checks.native_globs import check_root_only
from skillc.diagnostics import Diagnostic, SkillcError, Span, warning
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.frontends.native import NOT_CARRIED
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.importing.edits import Edits
from skillc.importing.equipment_import import EquipmentImport
from skillc.importing.finding import Finder, left_alone
from skillc.importing.in_place import better_in_place, keep_audiences, with_edited_copies
from skillc.importing.manifest import Manifest, read_manifest
from skillc.importing.mentions import written_paths
from skillc.importing.merging import Merger
from skillc.importing.moved_paths import MovedPaths
from skillc.importing.personal import personal
from skillc.importing.proof import Proof, would_change
from skillc.importing.reading import Find, Reading
from skillc.importing.rehearsal import Causes, Rehearsal, changing_what_git_shares
from skillc.importing.shared_texts import SharedTexts
from skillc.importing.staging import ImportPlan
from skillc.view.equipment.homes import KINDS, home_around
from skillc.view.equipment.signs import may_have_equipment

_MOST_ROUNDS = 8


class Import:
    """The caller holds the project's lock. `commit` carries it out."""

    def __init__(self, root: str, given: list[str] | None = None, here: str = "") -> None:
        """`given` paths are from the root, or absolute outside it. `here` is the working folder."""
        self.diagnostics: list[Diagnostic] = []
        self.workspace = Workspace(root)
        self._files = _blank(root)
        self.before = self.workspace.rehearse(self._files)
        self.project = self.before.project
        self.finder = self._find(given, here)
        self.manifests = self._read_manifests()
        self.shared = SharedTexts(self.project.files, self.before.records)
        self.merger = Merger(self.before)
        finds = self.shared.sift(self._read())
        self.merger.merge(finds if given else self._without_personal(finds))
        self._is_named = bool(given)
        self._newly_shared: dict[Find, Diagnostic] = {}
        self.finds = self.merger.finds
        for find in self.finds:
            if not find.is_rewritten:  # its file is copied, so its text need not be held
                find.skills = [replace(skill, instructions="") for skill in find.skills]
        self.edits = Edits(self.before, given)
        self.diagnostics += [*self.shared.diagnostics, *self.merger.diagnostics]
        self._kept_from_rivals: set[Find] = set()
        self.proof = Proof(self.before, self.finds)
        self.moved: MovedPaths | None = None
        self._rehearsal: Rehearsal | None = None  # the latest
        self._paths_in = cache(written_paths)  # most texts are the same in every round
        self._leave_out(with_edited_copies(self.finds, self.edits))
        if not given:
            self._leave_out(better_in_place(self.finds, self.project))
        keep_audiences(self.finds, self.before)
        self._settle()
        self.overlay = self.stage.overlay
        self.equipment = self._import_equipment(given)
        self._conclude(given)

    def _find(self, given: list[str] | None, here: str) -> Finder:
        finder = Finder(self.before, is_named=bool(given))
        scope = paths.nearest(here, finder.scopes)
        if given is None:
            finder.find_all()
        for path in given or ():
            if path not in self.before.records.by_path:  # otherwise it may hold an edit
                for inner in finder.find_tool_folder(path):
                    if not self._is_equipment(inner):
                        finder.find_given(inner, scope)
        if given and any(not paths.is_outside(spot.real) for spot in finder.spots.values()):
            everything = Finder(self.before)
            everything.find_all()
            finder.find_links_to_found(everything)
        self.diagnostics += finder.diagnostics
        return finder

    def _is_equipment(self, path: str) -> bool:
        if paths.is_absolute(path) or not self.project.files.probe(path).kind:
            return False
        return bool(home_around(path, self.project.registry.all(), KINDS))

    def _import_equipment(self, given: list[str] | None) -> list[dict[str, Any]]:
        if not given and not may_have_equipment(self.project.files, package_folders(self.project)):
            return []
        edited = {edit.source for edit in self.edits.all}
        work = EquipmentImport(self.before, self.overlay, self.stage.claims, given, edited)
        self.diagnostics += work.diagnostics
        self.stage.added_targets += work.added_targets
        return work.report()

    def _read(self) -> list[Find]:
        spots, finds = list(self.finder.spots.values()), []
        results = Reading(self._files, self.project.registry).read_all(spots)
        for spot, result in zip(spots, results, strict=True):
            if isinstance(result, SkillcError):
                self.diagnostics.append(left_alone(spot.path, result.diagnostics[0]))
            else:
                finds.append(result)
        return finds

    def _without_personal(self, finds: list[Find]) -> list[Find]:
        left = personal(finds, self.project.files)
        for find, rule in left.items():
            reason, path = f"git ignores it, by {rule}, so it may be one person's", find.spot.path
            cause = warning(NOT_CARRIED, reason, None, f"to share it, run `skillc import {path}`")
            self.diagnostics.append(left_alone(path, cause))
        return [find for find in finds if find not in left]

    def _read_manifests(self) -> list[Manifest]:
        manifests = []
        for spot in self.finder.manifests:
            try:
                manifests.append(read_manifest(spot, self.project.files))
            except SkillcError as problem:
                self.diagnostics.append(left_alone(spot.path, problem.diagnostics[0]))
        return manifests

    def _settle(self) -> None:
        """Each round leaves out what it can blame, which may harm something else."""
        for _ in range(_MOST_ROUNDS):
            self.stage = self._staged()
            if not self._rehearse():
                return
        cause = would_change("it is bound up with others that are left alone")
        self._leave_out(dict.fromkeys(self.finds, replace(cause, help="import it by name")))
        self.moved, self.manifests = None, []
        self.stage = self._staged()

    def _staged(self) -> ImportPlan:
        owners = {one.spot.path: find for find in self.finds for one in (find, *find.copies)}
        joined = [
            ([owners[part.spot.path] for part in parts], output)
            for parts, output in self.shared.outputs
            if all(part.spot.path in owners for part in parts)
        ]
        overlay = Overlay(self.before.files)
        stage = ImportPlan(overlay, self.project, self.finds, joined, self.manifests)
        self._keep_from_other_versions(stage)
        staying = [path for path in self.finder.spots if path not in owners]
        staying += self.finder.passed_over
        stage.fill(staying + [one.span.path for one in self.finder.diagnostics if one.span])
        self.edits.stage(overlay, stage.claims)
        return stage

    def _keep_from_other_versions(self, stage: ImportPlan) -> None:
        """A tool that has a differing copy keeps that one, and is not given both."""
        rivals: dict[Find, list[Find]] = {}
        for find, other in self.merger.differing:
            if other.spot.is_ours and not find.exists and not find.skill.targets:
                rivals.setdefault(find, []).append(other)
        for find, others in rivals.items():
            tools = [name for names in stage.tools_of(find.spot.scope) for name in names]
            kept_out = self._readers(others, tools) - self._readers([find, *find.copies], tools)
            if kept_out:
                audience = find.audience or tools
                find.keys["targets"] = tuple(name for name in audience if name not in kept_out)
                self._kept_from_rivals.add(find)

    def _readers(self, finds: list[Find], tools: list[str]) -> set[str]:
        places = {find.spot.place.path: find.spot.place.tool for find in finds}
        described = self.project.registry.named(tools)
        return {
            tool.name
            for tool in described
            if tool.name in places.values() or places.keys() & tool.project.places().keys()
        }

    def _rehearse(self) -> bool:
        """Leave out whatever would stop the next build, or harm a tool. True if any was."""
        self.moved = None
        if not self.finds and not self.manifests:
            return False
        causes, self._newly_shared = changing_what_git_shares(self.stage, self._is_named)
        if causes:
            self._leave_out(causes)
            return True
        try:
            rehearsal = Rehearsal(self.workspace, self.before, self.stage, self._rehearsal)
        except SkillcError as problem:
            if not self._drop_manifests(list(problem.diagnostics)):
                raise
            return True
        self._rehearsal = rehearsal
        if self.manifests and not rehearsal.failures() and self._drop_manifests(rehearsal.errors):
            return True
        causes = self._objections(rehearsal)
        self._leave_out(causes)
        return bool(causes)

    def _objections(self, rehearsal: Rehearsal) -> Causes:
        spots = list(self.finder.spots.values())
        self.moved = moved = MovedPaths(rehearsal, spots, self.finder.scopes, self._paths_in)
        failed = cache(lambda: moved.objections() | rehearsal.failures())
        causes = self.proof.objections(rehearsal.after, self.stage, failed) | failed()
        moved.mend()
        return causes if self._is_named else moved.still_named() | causes

    def _leave_out(self, causes: dict[Find, Diagnostic]) -> None:
        self.finds[:] = [find for find in self.finds if find not in causes]
        for find, cause in causes.items():
            originals = find.copies if find.exists else [find, *find.copies]
            for one in originals:
                self.diagnostics.append(left_alone(one.spot.path, replace(cause, span=None)))

    def _drop_manifests(self, errors: list[Diagnostic]) -> bool:
        cause = next((e for e in errors if e.span and e.span.path.endswith(CONFIG_FILE)), None)
        if not cause or not self.manifests:
            return False
        for manifest in self.manifests:
            self.diagnostics.append(left_alone(manifest.spot.path, replace(cause, span=None)))
        self.manifests = []
        return True

    def _conclude(self, given: list[str] | None) -> None:
        if self.moved:
            self.diagnostics += [one for _, one in self.moved.stale]
        self.diagnostics += self.stage.diagnostics
        kept = set(self.finds)
        self.diagnostics += [one for find, one in self._newly_shared.items() if find in kept]
        self.diagnostics += [one for find in self.finds for one in find.warnings]
        for find in self.finds:
            tool = self.project.registry.find(find.spot.place.tool)
            self.diagnostics += check_root_only(find.skill, find.spot.place, tool)
        self.diagnostics += self.edits.diagnostics
        for find in (find for find in self.finds if find in self._kept_from_rivals):
            message = f"`{find.skill.name}` is not for the tools that have another version of it"
            advice = "once the versions agree, remove `targets` from it"
            span = Span(self.stage.main_file(find))
            self.diagnostics.append(warning("differing-copy", message, span, advice))
        # Someone who names what to import has been failed if none of it could be.
        if given and not (self.finds or self.equipment or self.edits.carried or self.manifests):
            self.diagnostics = [replace(one, severity="error") for one in self.diagnostics]

    def commit(self) -> list[str]:
        """Returns the backups."""
        return self.workspace.commit(self.overlay, self.stage.claims)

    def report(self) -> dict[str, Any]:
        originals: dict[Find, list[str]] = {find: [] for find in self.finds}
        for original, find in self.stage.originals.items():
            if not original.exists:
                originals[find].append(original.spot.path)
        imported = [
            {
                "name": find.skill.name,
                "source": self.stage.main_file(find),
                "activation": find.skill.activation,
                "from": originals[find],
                "nested": [skill.name for skill in find.skills[1:]],
                "new": not find.exists,
            }
            for find in self.finds
        ]
        edits = [
            {"path": e.path, "source": e.home, "carried": not e.obstacle, "diff": e.diff}
            for e in self.edits.all
        ]
        return {
            "imported": imported,
            "equipment": self.equipment,
            "edits": edits,
            "written": [*self.overlay.written, *self.overlay.copied],
            "owned": [line[1] for line in self.stage.claims],
            "removed": self.overlay.removed,
            "targets_added": self.stage.added_targets,
        }


def _blank(root: str) -> Overlay:
    """The project as it is, or an empty one where there is none yet."""
    overlay = Overlay(Disk(root))
    if not overlay.probe(DEFAULT_SOURCES).kind:
        overlay.make_folder(DEFAULT_SOURCES)
    return overlay

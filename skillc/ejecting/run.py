"""An eject, worked out in memory and proved by the view before anything is written."""

import re

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.authoring.schema import SCHEMA_FOLDER
from skillc.authoring.survey import Survey
from skillc.backends.index import INDEX_FILE
from skillc.backends.registry import PROJECT_FOLDER
from skillc.diagnostics import SkillcError, error
from skillc.ejecting import equipment, marks
from skillc.ejecting.last_build import last_build
from skillc.ejecting.references import References, files_in, naming_libraries, take_in_library_files
from skillc.ejecting.sources import Sources
from skillc.engine.project import SHARED_RECORDS
from skillc.filenames import CONFIG_FILE, PERSONAL_FILE, STATE_FOLDER
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.fs.transaction import Change
from skillc.lockfile import LOCK_FILE
from skillc.patches import read_patches
from skillc.view.comparing import compare
from skillc.view.equipment.comparing import changes_between
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.loading import views_of
from skillc.view.tree import NativeTree
from skillc.view.wording import summary

_MENTION = lazy.pattern(rf"(?<![a-z]){marks.NAME}(?![a-z])", re.IGNORECASE)  # not `SkillCard`


class Ejection:
    """Raises if a build would, or if a tool would see any change."""

    def __init__(self, root: str) -> None:
        self.build = build = last_build(root)
        self.compilation, self.files = build.compilation, build.tree.base
        equipment.check_independence(build.compilation)
        self.outputs = build.output_paths()
        self.ignored = self.files.ignored(self.outputs)
        # A link into a library changes on both sides of the proof: it still leads to the same text.
        before, self.tree = Overlay(build.tree), Overlay(build.tree)
        linking = naming_libraries(build.tree, self.outputs)
        take_in_library_files(before, linking)
        self.from_libraries = take_in_library_files(self.tree, linking)
        self._before = self._native_tree(before)
        self.tools = [tool.name for tool in self._before.tools]
        self.renamed = marks.strip_outputs(build, self.tree)
        self.kept: dict[str, str] = {}  # with the reason
        self.dropped: dict[str, str] = {}  # the items that go with a skillc.yaml, and what of them
        self._remove_sources()
        self._remove_own_files()
        self._prove()
        self.renamed |= equipment.strip_name(build, self.tree)
        self.changes = self._changes()

    def _native_tree(self, files: Files) -> NativeTree:
        """For the targets, and the tools that the project shows signs of."""
        project = self.compilation.project
        names = {tool.name for scope in project.scopes for tool in scope.tools}
        names.update(Survey(self.files, project.registry).tools)
        tools = project.registry.named(sorted(names))
        # Git's list lacks a package whose outputs it ignores.
        folders = NativeTree(files, project.registry, tools).folders
        folders = sorted({*folders, *(scope.folder for scope in project.scopes)})
        return NativeTree(files, project.registry, tools, folders)

    def _remove_sources(self) -> None:
        """And the index files, which also stay if something leads to them."""
        indexes = [paths.join(scope.folder, INDEX_FILE) for scope in self.compilation.scopes]
        indexes = [path for path in indexes if path in self.outputs]
        references = References(self.compilation, self.build.tree)
        reached: dict[str, str] = {}  # by path, why it must stay
        staying = [path for path in self.outputs if path not in indexes]
        for view in views_of(self._before).values():
            for item in view.items:
                reached.setdefault(item.real, f"{view.tool.title} reads it")
                staying.append(item.real)
        for path in dict.fromkeys(staying):
            for target in references.of(path):
                reached.setdefault(target, f"{path} refers to it")
        reached |= dict.fromkeys(self.build.edited, "it was edited by hand")
        sources = Sources(self.build, self.ignored)
        sources.keep_what_is_reached(reached, references)
        self.dropped = sources.lost_with_configs()
        for path in sources.spent():
            self.tree.remove(path)
        for path in sources.present:
            marks.strip_editor_hint(self.tree, path)
        self.kept = {path: why for path, why in sources.kept.items() if sources.holds(path)}
        for path in indexes:
            if path in reached:
                self.kept[path] = reached[path]
            else:
                self.tree.remove(path)

    def _remove_own_files(self) -> None:
        own = [LOCK_FILE, PERSONAL_FILE, SCHEMA_FOLDER, PROJECT_FOLDER]
        own += [patch.path for patch in read_patches(self.files)]
        for record in SHARED_RECORDS:
            own += [record, f"{paths.parent(record)}/.gitattributes"]
        for scope in self.compilation.project.scopes:
            if scope.is_package:
                own.append(paths.join(scope.folder, CONFIG_FILE))
                own += filter(self._leads_to_emptied, scope.source_paths)
        for path in [path for top in own for path in files_in(self.files, top)]:
            if self.files.probe(path) == ("folder", path):
                self.kept[path] = "it belongs to another repository"
            else:
                self.tree.remove(path)

    def _leads_to_emptied(self, path: str) -> bool:
        """Whether it is a link to a source folder of which nothing is left."""
        real = self.files.probe(path).real
        is_link = real != path and real in self.compilation.scan.source_folders
        return is_link and not any(files_in(self.tree, real))

    def _prove(self) -> None:
        before = self._before
        problems = []
        after = NativeTree(self.tree, before.registry, before.tools, before.folders)
        old, new = (EquipmentTree(tree.files, before.folders) for tree in (before, after))
        for comparison in compare(before, after):
            tool = comparison.after.tool
            changed = changes_between(old.view(tool), new.view(tool))
            comparison = replace(comparison, equipment=changed)
            if comparison.changes or comparison.equipment:
                message = f"{tool.title} would not get the same after an eject"
                advice = "nothing was changed; `skillc targets NAME` shows where the tool finds it"
                problems.append(
                    error("eject-changes-view", message, None, advice, summary(comparison))
                )
        if problems:
            raise SkillcError(*problems)

    def _changes(self) -> list[Change]:
        """The build's, unless the eject has another for that file."""
        own = {change.path: change for change in self.tree.changes()}
        outputs = self.compilation.outputs
        private = {file.path: file.private for item in outputs.files for file in item.files}
        private |= {section.path: section.private for section in outputs.sections}
        for entry in outputs.entries:
            private[entry.path] = private.get(entry.path, 0) | entry.private
        programs = {file.path for item in outputs.files for file in item.files if file.executable}
        for path, bits in private.items():
            if change := own.get(self.renamed.get(path, path)):
                change.private |= bits
                change.executable |= path in programs
        changes = [change for change in self.build.changes if change.path not in own]
        for change in own.values():
            if change.action == "write" or change.expected is not None:  # or only the build had it
                changes.append(change)
        for change in changes:
            change.backup = False  # every old file is copied anyway
        return changes

    def staying_outputs(self) -> list[str]:
        renamed = [self.renamed.get(path, path) for path in self.outputs]
        return [path for path in (*renamed, *self.from_libraries) if self.tree.probe(path).kind]

    def mentions(self) -> list[tuple[str, int]]:
        """The files that will still name skillc, each with the first line that does."""
        candidates = set(self.staying_outputs())
        for path in self.kept:
            candidates.update(files_in(self.tree, path))
        if repository := self.files.repositories.around(""):
            for inner in repository.names("grep", "-Iliz", "--no-color", "-e", marks.NAME):
                candidates.add(paths.relative(inner, repository.inner("")))
        found = []
        for path in sorted(candidates):
            text = "" if paths.is_within(path, STATE_FOLDER) else marks.text_at(self.tree, path)
            if marks.NAME in text.lower() and (match := _MENTION.search(text)):  # which is slow
                found.append((path, text.count("\n", 0, match.start()) + 1))
        return found

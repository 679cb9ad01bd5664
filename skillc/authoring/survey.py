"""What a repository already has for its tools, as the `sources` that would take it in place."""

from contextlib import suppress
from typing import NamedTuple

from skillc import paths
from skillc.authoring.generators import generator_tools
from skillc.backends.registry import Registry, main_names
from skillc.config import SourcePath
from skillc.diagnostics import SkillcError
from skillc.engine.scan import UNWRITABLE, unusable_name
from skillc.engine.shipped import shipped_skills
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.files import Files
from skillc.text import count
from skillc.view.equipment.signs import may_have_equipment
from skillc.view.items import reason_of
from skillc.view.places import folders_with, known_places, sample_folder, text_place
from skillc.view.tree import NativeFile, NativeTree
from skillc.view.unmanaged import unmanaged_files


class Unmanaged(NamedTuple):
    path: str
    reason: str


class Survey:
    def __init__(self, files: Files, registry: Registry) -> None:
        self.files = files
        self.sources: list[SourcePath] = []
        self.owners: dict[str, str] = {}  # by source: the tool whose place it is
        self._used: set[str] = set()
        self.unmanaged: list[Unmanaged] = []
        self.shipped: list[SourcePath] = []  # plain folders of skills, which no tool loads
        self._taken: set[str] = set()  # the real files of `sources`
        self.with_faults: set[str] = set()  # the tools with a place of which nothing loads
        self.generators = [name for name in imports().generators if files.probe(name).kind]
        self.folders: set[str] = set()  # that have skills, rules or commands
        known = [one for one in known_places(registry).values() if one.tool]
        self._places = [*map(text_place, imports().shared_files), *known]
        tools = registry.named(main_names())
        self._tree = NativeTree(files, registry, tools, shared_only=True)
        self._folders = list(filter(self._has_usable_name, self._tree.folders))
        pairs = [(folder, place) for folder in self._folders for place in self._places]
        self._tree.gather(pairs)
        self._texts: dict[str, list[str]] = {}  # by place: the folders whose text it is
        self._samples: dict[str, None] = {}
        for folder in self._folders:
            self._look_in(folder)
        self._add_texts()
        self._add_shipped()
        self._add_equipment(registry)
        self._add_signs()
        found = filter(None, map(registry.find, self._used))
        self.tools = sorted({tool.name for tool in found})  # that the repository shows signs of

    def _has_usable_name(self, folder: str) -> bool:
        if is_unusable := bool(UNWRITABLE.search(folder)):
            self.unmanaged.append(Unmanaged(paths.readable(folder), unusable_name(folder).message))
        return not is_unusable

    def _look_in(self, folder: str) -> None:
        held = [(place, self._loadable(folder, place)) for place in self._places]
        empty = [place for place, files in held if not files]
        held = [(place, files) for place, files in held if files]
        if sample := sample_folder(folder):
            if held:
                self._samples[sample] = None
            return
        for place in empty:
            self._add_faults(folder, place)
        texts = [place for place, files in held if files[0].kind == "instructions"]
        if texts:
            self._texts.setdefault(texts[0].path, []).append(folder)
        self._used.update(place.tool for place, _ in held if place.tool and not folder)
        taken: set[str] = set()
        for place, files in sorted(held, key=lambda pair: _is_all_links(pair[1])):
            reals = {file.real for file in files}
            if place not in texts and not reals <= taken:
                taken |= reals
                self._add(folder, place)
        self._taken |= taken

    def _loadable(self, folder: str, place: NativePlace) -> list[NativeFile]:
        """A skill with a fault is one all the same, which a build or `check` will speak of."""
        files = []
        for file in self._tree.found(folder, place).files:
            with suppress(SkillcError):
                if place.skills or self._tree.content(file, place).text:
                    files.append(file)
        return files

    def _add_faults(self, folder: str, place: NativePlace) -> None:
        """Of a place from which nothing loads."""
        found = self._tree.found(folder, place)
        reasons = {one.path: one.reason for one in found.unread}
        for file in found.files:
            try:
                self._tree.content(file, place)
            except SkillcError as problem:
                reasons[file.path] = reason_of(problem, file)
        if reasons:
            path = paths.join(folder, place.path)
            what = "it" if path in reasons else f"its {count(len(reasons), 'file')}"
            reason = next(iter(reasons.values()))
            self.unmanaged.append(Unmanaged(path, f"no tool loads {what}: {reason}"))
            readers = [tool for tool, signs in imports().signs.items() if place.path in signs]
            self.with_faults.update([place.tool] if place.tool else readers)

    def _add(self, folder: str, place: NativePlace) -> None:
        path = paths.join(folder, place.path)
        if folder and self.files.probe(f"{folder}/__init__.py").kind:
            self.unmanaged.append(Unmanaged(path, "it ships inside a Python package"))
            return
        real = self.files.probe(path).real
        if place.skills and not folder and not paths.base(paths.parent(real)).startswith("."):
            path = real  # the folder that people edit, and not a link to it
        self.sources.append(SourcePath(path))
        self.owners[path] = place.tool
        self.folders.add(folder)

    def _add_texts(self) -> None:
        """A build finds those in subfolders by git's list, so a new one is named on its own."""
        for place in self._places:
            if not (folders := self._texts.get(place.path)):
                continue
            self.sources.append(SourcePath(place.path, skipped=tuple(self._samples)))
            self.owners[place.path] = place.tool
            tracked = folders_with([place.path], self.files, untracked=False)
            new = [folder for folder in folders if folder not in tracked]
            self.sources += [SourcePath(f"{folder}/{place.path}") for folder in new]
        for sample in self._samples:
            self.unmanaged.append(Unmanaged(sample, "its name says that it holds samples"))

    def _add_shipped(self) -> None:
        """But for the skills that a tool reaches by a link."""
        listed = {self.files.probe(source.path).real for source in self.sources}
        for path, reals in shipped_skills(self._tree).items():
            is_new = reals - self._taken and self.files.probe(path).real not in listed
            if is_new and self._has_usable_name(path):
                linked = sorted(map(paths.parent, reals & self._taken))
                self.shipped.append(SourcePath(path or ".", skipped=tuple(linked)))

    def _add_equipment(self, registry: Registry) -> None:
        folders = [folder for folder in self._folders if not sample_folder(folder)]
        if may_have_equipment(self.files, folders):
            from skillc.authoring.equipment_survey import EquipmentSurvey

            found = EquipmentSurvey(self.files, registry, folders)
            self.sources += found.sources
            self.owners |= found.owners
            self._used.update(found.users)
            self.with_faults.update(found.with_faults)
            self.unmanaged += [Unmanaged(*pair) for pair in found.unmanaged]
        for tool in registry.all():
            for path, what in unmanaged_files(self.files, tool.name):
                self.unmanaged.append(Unmanaged(path, f"skillc does not write {what}"))

    def _add_signs(self) -> None:
        for tool, signs in imports().signs.items():
            if any(self.files.probe(path).kind for path in signs):
                self._used.add(tool)
        for generator in self.generators:
            self._used.update(generator_tools(self.files, "", generator))


def _is_all_links(files: list[NativeFile]) -> bool:
    return all(file.path != file.real for file in files)

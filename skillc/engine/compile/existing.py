"""What a folder already holds, as far as placement must know. skillc's own writing is left out."""

import os
from collections.abc import Callable

from msgspec.structs import replace

from skillc import paths
from skillc.backends import blocks, settings
from skillc.backends.registry import Registry, is_safe_place
from skillc.backends.tools import Forms, Reads, Tool
from skillc.engine.project import Project, Records
from skillc.engine.project.handover import imports_of
from skillc.fs.files import Files
from skillc.fs.repository import SUBMODULE_MODE
from skillc.ir import Texts
from skillc.names import folded


def moved(reads: Reads, move: Callable[[str], str], usable: Callable[[str, str], bool]) -> Reads:
    """The same places under other paths, without those that cannot be written."""

    def forms(places: Forms) -> Forms:
        kept: Forms = {}
        for path, form in places.items():
            if usable(move(path), form):
                kept.setdefault(move(path), form)
        return kept

    def each(group: tuple[str, ...], form: str = "") -> tuple[str, ...]:
        return tuple(dict.fromkeys(move(p) for p in group if not form or usable(move(p), form)))

    setting = reads.setting
    if setting:
        setting = replace(setting, governs=each(setting.governs), adds=each(setting.adds))
    hides = {
        move(hider): tuple(v for v in each(victims) if v != move(hider))
        for hider, victims in reads.hides.items()
    }
    return replace(
        reads,
        skills=each(reads.skills, "skill"),
        always=forms(reads.always),
        files=forms(reads.files),
        manual=forms(reads.manual),
        index=each(reads.index, "block"),
        also=each(reads.also),
        hides=hides,
        editions={where: each(places) for where, places in reads.editions.items()},
        imports=each(reads.imports),
        setting=setting,
    )


class ExistingInProject:
    def __init__(self, files: Files, folder: str, registry: Registry, records: Records) -> None:
        self.files, self.folder, self.registry, self.records = files, folder, registry, records
        self._texts: dict[str, bytes] = {}
        self._ignored: dict[str, bool] = {}
        self._reads: dict[str, Reads] = {}
        self._lists: dict[str, list[str]] = {}
        self._names: dict[str, set[str]] = {}

    def reads(self, tool: Tool) -> Reads:
        if tool.name not in self._reads:
            self._reads[tool.name] = moved(self.described(tool), self.real, self._is_usable)
        return self._reads[tool.name]

    def described(self, tool: Tool) -> Reads:
        return tool.project

    def located(self, path: str, tool: Tool) -> str:
        """A path of a tool's descriptor, as outputs name it."""
        return paths.join(self.folder, path)

    def real(self, local: str) -> str:
        """People link `CLAUDE.md` to `AGENTS.md`, and `.claude/skills` to `.agents/skills`.

        Any other link is not followed here, and writing through it is refused later.
        """
        path = paths.join(self.folder, local)
        real = self.files.probe(path).real
        if real == path or not paths.is_within(real, self.folder) or not is_safe_place(real):
            return local
        target = paths.relative(real, self.folder)
        if target.endswith(".md") and local.endswith(".md"):
            return target
        known = (tool.project.places() for tool in self.registry.all())
        return target if any(target in places for places in known) else local

    def _is_usable(self, local: str, form: str) -> bool:
        """A `.clinerules` file, say, is in the way of that folder."""
        folders = list(paths.parents(local))
        if not self.registry.form(form).is_shared:
            folders.append(local)
        for folder in folders:
            is_file = self.files.probe(paths.join(self.folder, folder)).kind == "file"
            if is_file and self._is_instructions(folder):
                return False
        return True

    def _is_instructions(self, local: str) -> bool:
        hidden = (group for tool in self.registry.all() for group in tool.project.hides.values())
        is_known = any(local in group for group in hidden)
        return is_known and not self.records.owns(paths.join(self.folder, local))

    def persons_text(self, path: str) -> bytes:
        if path not in self._texts:
            kind, real = self.files.probe(path)
            if kind != "file":
                data = b""
            elif paths.is_absolute(real) != paths.is_absolute(path):
                data = b"outside"  # a link that leaves the project is never read, but holds text
            else:
                data = self.files.read_bytes(real)
            is_imported = data and self.records.owns(path)  # whole, and about to be removed
            self._texts[path] = b"" if is_imported else blocks.persons_text(data)
        return self._texts[path]

    def _shared_text(self, path: str) -> bytes:
        """A file that git ignores is one person's, and may not change what everybody gets."""
        text = self.persons_text(path)
        return b"" if text and self._is_ignored(path) else text

    def _is_ignored(self, path: str) -> bool:
        if path not in self._ignored:
            self._ignored[path] = bool(self.files.repositories.ignored([path]))
        return self._ignored[path]

    def is_shared_file(self, path: str) -> bool:
        """Whether it is a file that every clone has, and so may decide the output."""
        return self.files.probe(path).kind == "file" and not self.files.ignored([path])

    def taken(self, authored: Files, tools: list[Tool], name: str) -> Texts:
        """The places of these tools where a person's file has the path of an item's."""
        found = []
        forms: Forms = {}
        for tool in tools:
            forms |= self.reads(tool).places()
        for local, form in forms.items():
            place, form_of_place = paths.join(self.folder, local), self.registry.form(form)
            if place not in self._names:
                self._names[place] = self._names_at(authored, place)
            own = paths.relative(form_of_place.file(place, name), place).partition("/")[0]
            if not self._names[place].isdisjoint((folded(own), ".")):
                found.append(local)
        return tuple(sorted(found))

    def _names_at(self, authored: Files, place: str) -> set[str]:
        """Those in a folder. `.` stands for a person's file, a link or a submodule."""
        kind, real = authored.probe(place)
        if any(map(self._is_submodule, (place, *paths.parents(place)))):
            return {"."}
        if real != place or (kind == "file" and not authored.ignored([place])):
            return {"."}
        return set(map(folded, authored.listing(place))) if kind == "folder" else set()

    def _is_submodule(self, folder: str) -> bool:
        """Fetched or not. A copy there would be a change to another repository."""
        if len(folder) <= len(self.folder):
            return False
        repositories = self.files.repositories
        if repositories.has_git(folder):
            return True
        repository = repositories.around("") if self.files.probe(".gitmodules").kind else None
        return bool(repository and repository.mode(folder) == SUBMODULE_MODE)

    def has_text(self, path: str) -> bool:
        return bool(self._shared_text(paths.join(self.folder, path)))

    def size(self, path: str) -> int:
        """Of a person's text, by its path from the root."""
        return len(self.persons_text(path).replace(b"\r\n", b"\n"))

    def has_text_above(self, path: str) -> bool:
        return bool(self.folder and self._shared_text(path))

    def imported(self, path: str) -> set[str]:
        text = self._shared_text(paths.join(self.folder, path))
        return imports_of(text.decode(errors="replace"), path)

    def hides_for_one_person(self, hider: str, hidden: str, is_personal: bool) -> bool:
        path = paths.join(self.folder, hider)
        text = self.persons_text(path)
        if not text or not (is_personal or self._is_ignored(path)):
            return False
        return hidden not in imports_of(text.decode(errors="replace"), hider)

    def settings_text(self, path: str) -> str:
        kind, real = self.files.probe(path)
        if kind != "file" or (real != path and not paths.is_absolute(path)):
            return ""
        return self.files.read_text(real)

    def listed(self, tool: Tool) -> list[str]:
        setting = self.described(tool).setting
        if setting and tool.name not in self._lists:
            path = paths.join(self.folder, setting.file)
            found = settings.listed(self.settings_text(path), path, setting.key)
            ours = {entry.value for entry in self.records.keys_in(path)}
            names = setting.default if found is None else found
            theirs = [name for name in names if name not in ours]
            own_files = self.reads(tool).index  # only skillc would list these, record or not
            listed = map(self.listed_path, theirs)
            self._lists[tool.name] = [path for path in listed if path not in own_files]
        return self._lists.get(tool.name, [])

    def listed_path(self, name: str) -> str:
        path = paths.normal("", name)
        return self.real(path) if is_safe_place(path) else path


class ExistingInHome(ExistingInProject):
    """The user's own links are followed wherever they lead: dotfiles often live elsewhere."""

    def described(self, tool: Tool) -> Reads:
        reads = moved(tool.user, lambda path: self._expand(path, tool), lambda path, form: True)
        if reads.setting:
            file = self._expand(reads.setting.file, tool)
            return replace(reads, setting=replace(reads.setting, file=file))
        return reads

    def located(self, path: str, tool: Tool) -> str:
        return self._expand(path, tool)

    def _expand(self, path: str, tool: Tool) -> str:
        if tool.home and path.startswith("$home"):
            home, folder = tool.home, tool.home.default
            if os.name == "nt" and home.windows:
                folder = os.path.expandvars(home.windows)
            if moved_to := self.files.variable(home.variable):
                folder = os.path.join(moved_to, home.below)
            path = folder + path.removeprefix("$home")
        return self.files.probe(os.path.abspath(os.path.expanduser(path)).replace(os.sep, "/")).real

    def real(self, local: str) -> str:
        return local

    def _is_ignored(self, path: str) -> bool:
        return False  # these files are all one person's

    def is_shared_file(self, path: str) -> bool:
        return self.files.probe(path).kind == "file"

    def listed_path(self, name: str) -> str:
        return self._expand(name, Tool())


def existing_files(
    project: Project, folder: str, records: Records, for_user: bool
) -> ExistingInProject:
    kind = ExistingInHome if for_user else ExistingInProject
    return kind(project.files, folder, project.registry, records)

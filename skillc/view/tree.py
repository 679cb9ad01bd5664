"""The native files of a tree: where each lies, and what it holds. Each is read once."""

import re
from collections import deque
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from skillc import limits, paths
from skillc.backends.registry import Registry
from skillc.backends.tools import Flaw, Tool
from skillc.diagnostics import SkillcError
from skillc.filenames import LITTER
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.digests import loosely
from skillc.fs.files import Files, Probe
from skillc.ir import SKILL_FILE
from skillc.view.model import Item, Kind, Unread
from skillc.view.places import (
    folders_with,
    kind_in,
    lies_in_skill,
    loading_dialect,
    looks_like_rule,
    places_of,
)
from skillc.view.reading import Content, ParsedSkills, read_other, read_skill

LOWER_CASE = f"a skill's file is named `{SKILL_FILE}`, in capitals"
# Among skills: a page such as `README.md`, a list of them, or a copy of their specification.
_FOR_PEOPLE = re.compile(
    r"^[^a-z]*[A-Z][^a-z]*\.md$|^index\.md$|skills?[-_](?:spec(?:ification)?|index|list|map)\.md$"
)
_DEEPEST_SKILL = 6  # folders below its place
MANY_SKILLS = 200  # to read, for which a second process pays
# Its path from its place, its real path, and whether a link leads there.
_Folder = tuple[str, str, bool]


class NativeFile(Struct, frozen=True, gc=False):
    kind: Kind
    path: str  # as a tool reaches it
    real: str
    inner: str  # from its place, without the ending; of a skill, its folder
    flaws: tuple[Flaw, ...] = ()


class Found(Struct):
    """What one place holds."""

    files: list[NativeFile] = []
    unread: list[Unread] = []


class NativeTree:
    def __init__(
        self,
        files: Files,
        registry: Registry,
        tools: Iterable[Tool],
        folders: Iterable[str] | None = None,
        shared_only: bool = False,
    ) -> None:
        """Without `folders`, git's list tells which have a place of these tools.

        With `shared_only`, what git ignores is not there, though an ignored link is followed.
        """
        self.files, self.registry, self.shared_only = files, registry, shared_only
        self.tools = list(tools)
        self.places = {tool.name: places_of(tool, registry) for tool in self.tools}
        if folders is None:
            known = (place.path for places in self.places.values() for place in places)
            candidates = folders_with(known, files, untracked=True)
            folders = [folder for folder in candidates if not lies_in_skill(folder, files)]
        self.folders = list(folders)
        self._found: dict[tuple[str, str, bool], Found] = {}
        self._tops: dict[str, str] = {}
        self._contents: dict[tuple[str, str, str], Content] = {}
        self._entries: dict[str, list[tuple[str, Probe]]] = {}
        self._skill_files: dict[str, dict[str, str]] = {}
        self._unread_skills: list[str] = []  # found, by real path
        self.skills: dict[str, Content] = {}  # read, likewise
        self.parsed = ParsedSkills()  # which two trees may share

    def gather(self, places: Iterable[tuple[str, NativePlace]]) -> None:
        """Look in these places of these folders. Git is asked about them all at once."""
        distinct = {_key(folder, place): (folder, place) for folder, place in places}
        new = {key: self._look(*distinct[key]) for key in distinct if key not in self._found}
        self._found |= new
        asked = [file.real for found in new.values() for file in found.files]
        asked += [self._as_git_knows(one) for found in new.values() for one in found.unread]
        ignored = self.files.ignored(asked) if self.shared_only and asked else ()
        for found in new.values():
            if ignored:
                found.files = [file for file in found.files if file.real not in ignored]
                found.unread = [
                    one for one in found.unread if self._as_git_knows(one) not in ignored
                ]
            self._unread_skills += [file.real for file in found.files if file.kind == "skill"]

    def _as_git_knows(self, unread: Unread) -> str:
        """Git refuses a path that leads through a link. The file itself may be one."""
        folder = self.files.probe(paths.parent(unread.path)).real
        return paths.join(folder, paths.base(unread.path))

    def found(self, folder: str, place: NativePlace) -> Found:
        if _key(folder, place) not in self._found:
            self.gather([(folder, place)])
        return self._found[_key(folder, place)]

    def content(self, file: NativeFile, place: NativePlace) -> Content:
        """Raises where no tool can read it."""
        if place.skills:
            return self._skill(file.real)
        key = (file.real, place.loaded_as or place.dialect, place.globs)
        if key not in self._contents:
            data = self.files.read_bytes(file.real)
            self._contents[key] = read_other(data, file.real, loading_dialect(place))
        return self._contents[key]

    def _skill(self, real: str) -> Content:
        """All that were found are read together."""
        if self._unread_skills:
            due = [one for one in dict.fromkeys(self._unread_skills) if one not in self.skills]
            self._unread_skills = []
            for one, content in zip(due, self.read_skills(due), strict=True):
                if content:
                    self.skills[one] = content
        if real not in self.skills:
            self.skills[real] = read_skill(self.files.read_bytes(real), real)
        return self.skills[real]

    def read_skills(self, reals: list[str]) -> list[Content | None]:
        """None for one that cannot be read."""
        contents: list[Content | None] = []
        for real in reals:
            try:
                contents.append(self.parsed.skill(self.files.read_bytes(real), real))
            except SkillcError:
                contents.append(None)
        return contents

    def shared_file(self, path: str) -> str:
        """Where a file of the project really is. Empty if there is none."""
        kind, real = ("", "") if paths.is_outside(path) else self.files.probe(path)
        if kind != "file" or paths.is_outside(real):
            return ""
        return "" if self.shared_only and self.files.ignored([real]) else real

    def files_of(self, item: Item) -> dict[str, str]:
        """The digests of the other files in a skill's folder, by their paths there."""
        if item.kind != "skill":
            return {}
        if item.path not in self._skill_files:
            folder = paths.parent(item.path)
            real = folder if item.path == item.real else self.files.probe(folder).real
            self._skill_files[item.path] = self._digests_in(real)
        return self._skill_files[item.path]

    def _digests_in(self, top: str) -> dict[str, str]:
        found: dict[str, str] = {}
        pending, opened = [("", top)], set()
        while pending:
            prefix, folder = pending.pop()
            opened.add(folder)
            for name, (kind, real) in self.entries(folder):
                if kind == "file" and not paths.is_outside(real):
                    found[prefix + name] = real
                elif kind == "folder" and not paths.is_outside(real) and real not in opened:
                    pending.append((f"{prefix}{name}/", real))
        found.pop(SKILL_FILE, None)
        ignored = self.files.ignored(list(found.values())) if self.shared_only else ()
        shared = {path: real for path, real in sorted(found.items()) if real not in ignored}
        return {path: loosely(self.files.digest(real)) for path, real in shared.items()}

    @cached_property
    def has_links_as_text(self) -> bool:
        """Where git cannot make a link, it writes a small file."""
        repository = self.files.repositories.around("")
        return bool(repository and not repository.has_links)

    def entries(self, folder: str) -> list[tuple[str, Probe]]:
        """Each name in a real folder, with what it leads to."""
        if folder not in self._entries:
            entries = []
            for name, kind in self.files.listing(folder).items():
                path = f"{folder}/{name}"
                may_be_link = kind == "link" or (kind == "file" and self.has_links_as_text)
                if name.lower() not in LITTER:
                    entries.append(
                        (name, self.files.probe(path) if may_be_link else Probe(kind, path))
                    )
            self._entries[folder] = entries
        return self._entries[folder]

    def entries_to_search(self, folder: str, is_top: bool) -> list[tuple[str, Probe]]:
        """Of a folder at or below a place for skills: at least those that may lead to one."""
        return [
            (name, target)
            for name, target in self.entries(folder)
            if is_top or target.kind != "file" or name.lower() == SKILL_FILE.lower()
        ]

    def has_name(self, folder: str, name: str) -> bool:
        return any(own == name for own, _ in self.entries(folder))

    def _look(self, folder: str, place: NativePlace) -> Found:
        found, path = Found(), paths.join(folder, place.path)
        top = paths.join(folder, place.path.partition("/")[0])
        if top not in self._tops:
            self._tops[top] = self.files.probe(top).kind
        if not self._tops[top] and top != path:
            return found
        kind, real = self.files.probe(path)
        if _is_reachable(path, Probe(kind, real), paths.base(real) != paths.base(path), found):
            if kind == "file" and place.name:
                found.files.append(NativeFile("instructions", path, real, path))
            elif kind == "folder" and (not place.name or place.skip):
                _PlaceWalk(self, place, path, found).walk(real)
        return found


def _key(folder: str, place: NativePlace) -> tuple[str, str, bool]:
    """One path may be a file to one tool, and a file or a folder to another."""
    return folder, place.path, bool(place.skip)


def _is_reachable(path: str, target: Probe, is_link: bool, found: Found) -> bool:
    if is_link and not target.kind:
        # `echo` leaves a line break at the end of a link that is made through git.
        shown = target.real if target.real.isprintable() else repr(target.real)
        reason = f"it is a link to {shown}, which does not exist"
        found.unread.append(Unread(path, "dropped", reason, "mend or remove the link"))
    return bool(target.kind) and not paths.is_outside(target.real)


class _PlaceWalk:
    def __init__(self, tree: NativeTree, place: NativePlace, path: str, found: Found) -> None:
        self.tree, self.place, self.path, self.found = tree, place, path, found
        self.kind = kind_in(place)
        self.deepest = _DEEPEST_SKILL if place.skills else limits.NESTING
        self._skills: set[str] = set()

    def walk(self, top: str) -> None:
        """Each folder once, however many links lead to it; and by its own name if it has one."""
        pending, entered = deque([("", top, False)]), set()
        while pending:
            inner, real, is_linked = pending.popleft()
            is_skill = self.place.skills and "/" not in inner  # a tool may know it by a link's name
            if real not in entered or (is_skill and real != top):
                entered.add(real)
                direct, linked = self._enter(inner, real, is_linked)
                pending.extendleft(reversed(direct))
                pending.extend(linked)
        self.found.files.sort(key=lambda file: file.path.split("/"))

    def _enter(self, inner: str, real: str, is_linked: bool) -> tuple[list[_Folder], list[_Folder]]:
        """Notes its files. Gives its folders: those reached directly, and those behind a link."""
        direct: list[_Folder] = []
        linked: list[_Folder] = []
        if self.place.skills:
            entries = self.tree.entries_to_search(real, is_top=not inner)
        else:
            entries = self.tree.entries(real)
        for name, target in entries:
            child, is_link = paths.join(inner, name), target.real != f"{real}/{name}"
            if not _is_reachable(f"{self.path}/{child}", target, is_link, self.found):
                continue
            if target.kind == "file" and self.place.skills:
                self._in_skills(child, target.real, is_linked, is_link)
            elif target.kind == "file":
                self._in_rules(child, target.real)
            elif target.kind == "folder" and self._holds_items(child):
                if is_linked or is_link:
                    linked.append((child, target.real, True))
                else:
                    direct.append((child, target.real, False))
        return direct, linked

    def _holds_items(self, inner: str) -> bool:
        is_other = inner in self.place.skip or f"{self.place.path}/{inner}" in imports().places
        return not is_other and inner.count("/") < self.deepest

    def _in_skills(self, inner: str, real: str, in_linked_folder: bool, is_link: bool) -> None:
        folder, name, path = paths.parent(inner), paths.base(inner), f"{self.path}/{inner}"
        if folder and name == SKILL_FILE:
            tests: dict[Flaw, bool] = {
                "in-skill": not self._skills.isdisjoint(paths.parents(folder)),
                "dot-folder": "/." in f"/{folder}",
                "nested": "/" in folder,
                "linked-folder": in_linked_folder,
                "linked-file": is_link,
            }
            self._skills.add(folder)
            flaws = tuple(flaw for flaw, has_it in tests.items() if has_it)
            self.found.files.append(NativeFile("skill", path, real, folder, flaws))
        elif folder and "/" not in folder and name.lower() == SKILL_FILE.lower():
            unread = Unread(path, "dropped", LOWER_CASE, "rename it", real, flaw="lower-case")
            self.found.unread.append(unread)
        elif not folder and name.endswith(".md") and not _FOR_PEOPLE.search(name):
            advice = f"move it to {name.removesuffix('.md')}/{SKILL_FILE}"
            self.found.unread.append(Unread(path, "dropped", "a skill is a folder", advice, real))

    def _in_rules(self, inner: str, real: str) -> None:
        path, endings = f"{self.path}/{inner}", self.place.endings
        if ending := next((one for one in endings if inner.endswith(one)), None):
            self.found.files.append(NativeFile(self.kind, path, real, inner.removesuffix(ending)))
        elif looks_like_rule(inner):
            reason = f"only files that end in `{endings[0]}` are read there"
            self.found.unread.append(Unread(path, "dropped", reason, "rename it", real))

"""Changes to a project's libraries. They are staged first, and then committed all or none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from skillc import paths
from skillc.config import LibrarySource
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, listed, note
from skillc.engine.project import Project
from skillc.engine.scan import Scanner, SourceRoot, declarations_in
from skillc.engine.scan.libraries import (
    difference,
    is_fetched,
    pinned_places,
    read_pinned,
    read_renamed,
)
from skillc.filenames import CONFIG_FILE, LIBRARIES
from skillc.fs.disk import Disk
from skillc.fs.lock import Lock
from skillc.fs.overlay import Overlay
from skillc.fs.stat_keys import SEAL_FILE
from skillc.fs.state import State, remove_tree
from skillc.fs.transaction import Change, Prepared, Transaction, replacement
from skillc.ir import Outline, Skill, Texts
from skillc.libraries.catalogue import LibraryContents
from skillc.libraries.choice import choose, offered
from skillc.libraries.export import export
from skillc.libraries.git import RemoteRepository
from skillc.libraries.left_out import missing_siblings
from skillc.lockfile import (
    LOCK_FILE,
    LibraryKey,
    Pin,
    contents_of,
    encode_lock,
    library_key,
    read_lock,
)
from skillc.patches import is_edited, marker_of, take_patches_out


@contextmanager
def opened(root: str) -> Iterator["LibraryEditor"]:
    with Lock(root):
        state = State(root)
        is_new = not os.path.exists(state.folder)
        try:
            with state:
                yield LibraryEditor(state)
        finally:
            if is_new and os.path.isdir(state.folder) and os.listdir(state.folder) == [SEAL_FILE]:
                remove_tree(state.folder)


class LibraryEditor:
    def __init__(self, state: State) -> None:
        self.state, self.root = state, state.root
        self.files = Disk(self.root)
        self.project = Project(self.files)
        self.config = self.project.scopes[0].config
        self.locked = read_lock(self.files)
        self.diagnostics: list[Diagnostic] = []
        self.stage = os.path.join(state.staging, "project")
        self.staged: dict[str, Pin] = {}  # by folder

    @cached_property
    def config_text(self) -> str:
        kind, real = self.files.probe(CONFIG_FILE)
        return self.files.read_bytes(real).decode() if kind else ""

    @cached_property
    def own_skills(self) -> dict[str, Outline]:
        scope = self.project.scopes[0]
        folders = []
        with suppress(SkillcError):  # a build says what is wrong with them
            folders = self.project.source_folders(scope)
        [sources] = Scanner(self.files, folders).scan([list(map(SourceRoot, folders))])
        return declarations_in(sources, scope.groups, scope.equipment).outlines()

    def pin(
        self, libraries: list[LibrarySource], typed: Texts, commit: str = "", widen: bool = False
    ) -> list[Pin]:
        """Fetch each `ref`, or else `commit`, and stage the skills that are asked for.

        All are fetched first, since one library may require a skill of another. `typed` are the
        names on the command line. Unless `widen`, a library that gives only skills stays so.
        """
        catalogues = [self._catalogue(library, typed, commit, widen) for library in libraries]
        others = self._locked_skills({catalogue.pin.key for catalogue in catalogues})
        for catalogue in catalogues:
            others |= offered(catalogue)
        pins = []
        supplied = set(self.own_skills)
        supplied.update(key for key, skill in others.items() if not skill.origin.broken)
        for catalogue in catalogues:
            in_full = widen or catalogue.pin.key not in self.locked
            pin, found = choose(catalogue, self.own_skills, others, in_full)
            self.diagnostics += found
            self.diagnostics += missing_siblings(catalogue, pin, supplied)
            self._verify_staged(pin)
            _check_consent(Disk(self.stage), pin)
            pins.append(pin)
        return pins

    def _catalogue(
        self, library: LibrarySource, typed: Texts, commit: str, widen: bool
    ) -> LibraryContents:
        git, path, repeat = library_key(library)
        repository = RemoteRepository(library, self.root, self.state.scratch("library"))
        commit = repository.fetch(library.ref, commit)
        pin = Pin(
            git=git,
            ref=library.ref,
            path=path,
            repeat=repeat,
            asked=library.skills,
            renames=library.renames,
            commit=commit,
            skills={},
        )
        exported = export(repository, commit, self._staging(pin), None)
        known = typed
        only_skills = False
        had = set()
        if old := self.locked.get(pin.key):
            known = (*typed, *old.skills)
            had = {one.source for one in old.skills.values() if not one.required}
            only_skills = not widen and old.takes_only_skills and set(pin.asked) == set(old.asked)
        registry = self.project.registry
        return LibraryContents(self.stage, pin, exported, registry, known, only_skills, had)

    def restore(self, library: LibrarySource, pin: Pin) -> bool:
        """Stage exactly what is pinned, unless that is here already."""
        if self.is_intact(pin):
            _check_consent(self.files, pin)
            return False
        repository = RemoteRepository(library, self.root, self.state.scratch("library"))
        repository.fetch(pin.ref, pin.commit)
        export(repository, pin.commit, self._staging(pin), pin.covered)
        self._verify_staged(pin)
        _check_consent(Disk(self.stage), pin)
        return True

    def narrow(self, old: Pin, new: Pin) -> None:
        """Stage the part of a copy that is still wanted."""
        if self.is_intact(old):
            if self.staged.pop(new.folder, None):  # another version had this number
                remove_tree(self._staging(new))
            shutil.copytree(self.files.full(old.folder), self._staging(new), symlinks=True)
            take_patches_out(self.files, old, self._staging(new))
            self._verify_staged(new)

    def is_intact(self, pin: Pin) -> bool:
        return is_fetched(self.files, pin) and not difference(self.files, pin)

    def _staging(self, pin: Pin) -> str:
        return os.path.join(self.stage, pin.folder)

    def _locked_skills(self, moving: set[LibraryKey]) -> dict[str, Outline]:
        """The skills of the other libraries. If one is not fetched, its pin gives the names."""
        staying = {library_key(library) for library in self.config.libraries} - moving
        skills: dict[str, Outline] = {}
        scanner = Scanner(self.files, [])
        for pin in self.locked.values():
            if pin.key not in staying:
                continue
            found = read_renamed(scanner, pin, pinned_places(pin) if self.is_intact(pin) else ())
            for name, one in pin.skills.items():
                skills[name] = Skill(name=name, version=one.version)
            skills |= {skill.name: skill for skill in found.skills if skill.name in pin.skills}
        return skills

    def _verify_staged(self, pin: Pin) -> None:
        """Removes from a staged copy what the pin does not cover, and checks the digests."""
        _prune(self._staging(pin), pin.covered)
        contents = contents_of(Disk(self.stage), pin.folder)
        if names := contents.differing(pin):
            message = f"{pin.git} at {pin.commit[:12]} does not give the digest of {listed(names)}"
            advice = f"see who changed {LOCK_FILE}; `skillc update` pins what the library has now"
            raise SkillcError(error("digest-mismatch", message, Span(LOCK_FILE), advice))
        Path(self.stage, marker_of(pin)).write_text(contents.digest([""]))
        self.staged[pin.folder] = pin

    def commit(self, pins: list[Pin], overlay: Overlay, config_text: str | None = None) -> None:
        """Writes the lock and the copies. `overlay` has the changes that patches need."""
        fresh = [pin for pin in self.staged.values() if pin in pins and not self.is_intact(pin)]
        wanted = {paths.parent(pin.folder) for pin in pins}
        gone = [pin for pin in self.locked.values() if paths.parent(pin.folder) not in wanted]
        changes = []
        for pin in (*fresh, *gone):
            if (removal := replacement(self.root, paths.parent(pin.folder), None)).expected:
                removal.is_recursive = True
                changes.append(removal)
        for home in (paths.parent(pin.folder) for pin in fresh):
            changes.append(Change("write", home, Prepared(os.path.join(self.stage, home))))
        if pins != list(self.locked.values()):
            real = self.files.probe(LOCK_FILE).real
            if pins:
                overlay.write(real, encode_lock(pins))
            else:
                overlay.remove(real)
        if config_text is not None and config_text != self.config_text:
            overlay.write(self.files.probe(CONFIG_FILE).real, config_text.encode())
        edited = list(filter(self._is_edited, (*fresh, *gone)))
        copies = [*(pin.folder for pin in edited), *overlay.to_back_up]
        committed = Transaction(self.state).commit([*changes, *overlay.changes()], copies)
        for pin, backup in zip(edited, committed.backups, strict=False):
            message = f"the copy of {pin.git} was edited, so it is kept in {backup}"
            self.diagnostics.append(note("edited-library", message))
        for path, backup in zip(overlay.to_back_up, committed.backups[len(edited) :], strict=False):
            if paths.is_within(path, LIBRARIES):
                message = f"{path} may have been edited, so it is kept in {backup}"
                self.diagnostics.append(note("edited-library", message))

    def _is_edited(self, pin: Pin) -> bool:
        return is_fetched(self.files, pin) and is_edited(self.files, pin)


def _check_consent(files: Disk, pin: Pin) -> None:
    """Reading the copy as a build does raises if it runs what the pin does not list."""
    if pin.format > 1:
        read_pinned(pin, Scanner(files, []))


def _prune(folder: str, covered: set[str]) -> None:
    on_the_way = paths.folders_above(covered)
    waiting = [] if "" in covered else [""]
    while waiting:
        inner = waiting.pop()
        for name in os.listdir(os.path.join(folder, inner)):
            path = paths.join(inner, name)
            full = os.path.join(folder, path)
            if path in covered:
                continue
            if path in on_the_way and os.path.isdir(full) and not os.path.islink(full):
                waiting.append(path)
            else:
                remove_tree(full)

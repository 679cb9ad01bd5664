"""A project whose libraries are being changed. All is staged, and then all of it moves or none."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import count

from skillc import paths
from skillc.config import LibrarySource
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, note
from skillc.engine.cache.snapshot import SEAL_FILE
from skillc.engine.project.loading import Project
from skillc.engine.root import CONFIG_FILE, LIBRARIES
from skillc.engine.scan.declarations import by_name
from skillc.engine.scan.exclusions import Exclusions
from skillc.engine.scan.libraries import difference, is_fetched, listed, read_places
from skillc.engine.scan.scanner import Scanner
from skillc.fs.disk import Files
from skillc.fs.lock import Lock
from skillc.fs.state import State, remove_tree
from skillc.ir import Skill
from skillc.libraries.catalogue import LibraryContents
from skillc.libraries.choice import choose, offered
from skillc.libraries.export import Export, export
from skillc.libraries.git import RemoteRepository
from skillc.lockfile import LOCK_FILE, Pin, contents_of, encode_lock, key_of, read_lock

_AS_FETCHED = ".digest"  # beside a copy: tells a person's edits from another branch's copy


@contextmanager
def opened(root: str) -> Iterator["LibraryEditor"]:
    with Lock(root):
        state = State(root)
        is_new = not os.path.exists(state.folder)
        try:
            with state:
                try:
                    yield LibraryEditor(state)
                finally:
                    _make_removable(state.staging)
        finally:
            if is_new and os.path.isdir(state.folder) and os.listdir(state.folder) == [SEAL_FILE]:
                remove_tree(state.folder)


def _make_removable(folder: str) -> None:
    """Git's objects are read-only, and Windows does not remove such a file."""
    for top, _, names in os.walk(folder) if os.name == "nt" else ():
        for name in names:
            os.chmod(os.path.join(top, name), stat.S_IWRITE)


class LibraryEditor:
    def __init__(self, state: State) -> None:
        self.state, self.root = state, state.root
        self.files = Files(self.root)
        self.project = Project(self.files)
        self.config = self.project.scopes[0].config
        self.locked = read_lock(self.files)
        self.diagnostics: list[Diagnostic] = []
        self.stage = os.path.join(state.staging, "project")
        self._staged: dict[str, Pin] = {}  # by folder
        self._names = count()

    @cached_property
    def config_text(self) -> str:
        kind, real = self.files.probe(CONFIG_FILE)
        return self.files.read_bytes(real).decode() if kind else ""

    @cached_property
    def own_skills(self) -> dict[str, Skill]:
        scope, roots = self.project.scopes[0], []
        with suppress(SkillcError):  # a build says what is wrong with them
            roots = self.project.source_roots(scope)
        sources = _scanner(self.files, [root.path for root in roots]).scan(roots)
        return by_name([*(skill for one in sources for skill in one.skills), *scope.groups])[0]

    def pin(self, libraries: list[LibrarySource], commit: str = "") -> list[Pin]:
        """Fetch each `ref`, or else `commit`, and stage the skills that are asked for.

        All are fetched first, since one library may require a skill of another.
        """
        catalogues = [self._catalogue(library, commit) for library in libraries]
        others = self._locked_skills({catalogue.pin.key for catalogue in catalogues})
        for catalogue in catalogues:
            others |= offered(catalogue)
        pins = []
        for catalogue in catalogues:
            pin, found = choose(catalogue, self.own_skills, others)
            self.diagnostics += found
            self._keep(pin)
            pins.append(pin)
        return pins

    def _catalogue(self, library: LibrarySource, commit: str) -> LibraryContents:
        git, path = key_of(library)
        repository = RemoteRepository(library, self.root, self._scratch())
        commit = repository.fetch(library.ref, commit)
        pin = Pin(
            git=git, ref=library.ref, path=path, asked=library.skills, commit=commit, skills={}
        )
        return LibraryContents(
            self.stage, pin, self._export(repository, pin, None), self.project.registry
        )

    def restore(self, library: LibrarySource, pin: Pin) -> bool:
        """Stage exactly what is pinned, unless that is here already."""
        if self.is_intact(pin):
            return False
        repository = RemoteRepository(library, self.root, self._scratch())
        repository.fetch(pin.ref, pin.commit)
        self._export(repository, pin, [p for skill in pin.skills.values() for p in skill.covered])
        self._keep(pin)
        return True

    def narrow(self, old: Pin, new: Pin) -> None:
        """Stage the part of a copy that is still wanted."""
        if self.is_intact(old):
            staged = os.path.join(self.stage, new.folder)
            shutil.copytree(self.files.full(old.folder), staged, symlinks=True)
            self._keep(new)

    def is_intact(self, pin: Pin) -> bool:
        return is_fetched(self.files, pin) and not difference(self.files, pin)

    def _scratch(self) -> str:
        return os.path.join(self.state.staging, f"library-{next(self._names)}")

    def _export(self, repository: RemoteRepository, pin: Pin, only: list[str] | None) -> Export:
        return export(repository, pin.commit, os.path.join(self.stage, pin.folder), only)

    def _locked_skills(self, moving: set[tuple[str, str]]) -> dict[str, Skill]:
        """Those of the libraries that stay. One that is not fetched is known by its pin."""
        staying = {key_of(library) for library in self.config.libraries} - moving
        skills, scanner = dict[str, Skill](), _scanner(self.files, [])
        for pin in (pin for key, pin in self.locked.items() if key in staying):
            places = [paths.join(pin.folder, one.source) for one in pin.skills.values()]
            found = read_places(scanner, pin.folder, places)[0] if self.is_intact(pin) else []
            skills |= {
                name: Skill(name=name, version=one.version) for name, one in pin.skills.items()
            }
            skills |= {skill.name: skill for skill in found if skill.name in pin.skills}
        return skills

    def _keep(self, pin: Pin) -> None:
        """Leave in a staged copy only what the digests cover, and hold it to them."""
        folder = os.path.join(self.stage, pin.folder)
        _prune(folder, {path for skill in pin.skills.values() for path in skill.covered})
        contents = contents_of(Files(self.stage), pin.folder)
        if names := contents.differing(pin):
            message = f"{pin.git} at {pin.commit[:12]} does not give the digest of {listed(names)}"
            advice = f"see who changed {LOCK_FILE}; `skillc update` pins what the library has now"
            raise SkillcError(error("digest-mismatch", message, Span(LOCK_FILE), advice))
        with open(
            os.path.join(os.path.dirname(folder), _AS_FETCHED), "w", encoding="ascii"
        ) as file:
            file.write(contents.digest([""]))
        self._staged[pin.folder] = pin

    def commit(self, pins: list[Pin], config_text: str | None = None) -> None:
        fresh = [pin for pin in self._staged.values() if not self.is_intact(pin)]
        wanted = {paths.parent(pin.folder) for pin in pins}
        gone = [pin for pin in self.locked.values() if paths.parent(pin.folder) not in wanted]
        for pin in (*fresh, *gone):
            self._save_edits(pin)
        with ExitStack() as undo:
            for pin in (*fresh, *gone):
                if os.path.lexists(home := self.files.full(paths.parent(pin.folder))):
                    _move(home, self._scratch(), undo.callback)
            for home in (paths.parent(pin.folder) for pin in fresh):
                os.makedirs(self.files.full(LIBRARIES), exist_ok=True)
                _move(os.path.join(self.stage, home), self.files.full(home), undo.callback)
            if pins != list(self.locked.values()):
                self._write(LOCK_FILE, encode_lock(pins) if pins else None, undo)
            if config_text not in (None, self.config_text):
                self._write(CONFIG_FILE, (config_text or "").encode(), undo)
            undo.pop_all()

    def _write(self, name: str, data: bytes | None, undo: ExitStack) -> None:
        kind, real = self.files.probe(name)
        path, before = self.files.full(real), self.files.read_bytes(real) if kind else None

        def put(content: bytes | None) -> None:
            os.unlink(path) if content is None else self.state.replace(path, content)

        put(data)
        undo.callback(put, before)

    def _save_edits(self, pin: Pin) -> None:
        if not is_fetched(self.files, pin):
            return
        marker = f"{paths.parent(pin.folder)}/{_AS_FETCHED}"
        is_known = self.files.probe(marker) == ("file", marker)
        now = contents_of(self.files, pin.folder).digest([""]).encode()
        if not is_known or self.files.read_bytes(marker) != now:
            [backup] = self.state.back_up([pin.folder])
            message = f"the copy of {pin.git} was edited, so it is kept in {backup}"
            self.diagnostics.append(note("edited-library", message))


def _scanner(files: Files, roots: list[str]) -> Scanner:
    return Scanner(files, Exclusions(files, roots), {}, lambda: None)


def _move(source: str, target: str, on_failure: Callable[..., object]) -> None:
    os.rename(source, target)
    on_failure(os.rename, target, source)


def _prune(folder: str, covered: set[str]) -> None:
    on_the_way = {above for path in covered for above in paths.parents(path)}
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

"""A project's libraries as they are pinned. It needs no compilation, and no network."""

from msgspec import Struct

from skillc.engine.project import Project
from skillc.engine.scan.libraries import is_fetched
from skillc.fs.disk import Disk
from skillc.lockfile import library_key, read_lock


class LibraryFacts(Struct):
    git: str
    ref: str
    path: str
    commit: str = ""  # empty if it is not pinned
    skills: list[str] = []
    missing: bool = False  # it is pinned, but not fetched


def libraries_of(root: str) -> list[LibraryFacts]:
    files = Disk(root)
    pins = read_lock(files)
    found = []
    for library in Project(files).scopes[0].config.libraries:
        key = library_key(library)
        facts = LibraryFacts(key[0], library.ref, library.path)
        found.append(facts)
        if pin := pins.get(key):
            facts.commit, facts.skills = pin.commit, list(pin.skills)
            facts.missing = not is_fetched(files, pin)
    return found

"""The skills that `skillc.lock` pins, read from their fetched copies. Nothing is fetched here."""

from collections.abc import Iterable
from typing import NamedTuple

from skillc import paths
from skillc.config import Config
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, quoted
from skillc.engine.cache.memo import fingerprint
from skillc.engine.root import CONFIG_FILE
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.scanner import Scanner, Unit
from skillc.engine.scan.sources import Source, sealed
from skillc.frontends.sources import parse_config
from skillc.fs.disk import Files
from skillc.ir import Skill
from skillc.lockfile import (
    LOCK_FILE,
    Pin,
    about_entry,
    check_distinct,
    contents_of,
    key_of,
    read_lock,
)

_RESTORE = "run `skillc update --locked`"


class PinnedLibrary(NamedTuple):
    pin: Pin
    skills: list[Skill]
    sources: list[Source]


def pinned_libraries(config: Config, scanner: Scanner) -> list[PinnedLibrary]:
    """A library that is missing is an error: taking it for empty would remove its outputs."""
    libraries, found = [], list[Diagnostic]()
    for number, pin in enumerate(current_pins(config, scanner.files)):
        try:
            _verify(config, number, pin, scanner)
            libraries.append(_read(pin, scanner))
        except SkillcError as problem:
            found += problem.diagnostics
    if found:
        raise SkillcError(*found)
    return libraries


def current_pins(config: Config, files: Files) -> list[Pin]:
    """The pin of each library, provided that the lock is the one for this configuration."""
    check_distinct(config)
    lock, pins, found = read_lock(files), [], []
    for number, library in enumerate(config.libraries):
        pin = lock.get(key_of(library))
        if pin and pin.answers(library):
            pins.append(pin)
            continue
        cause = "has another `ref` or other `skills` for" if pin else "does not pin"
        message = f"{LOCK_FILE} {cause} the library {{}}"
        found.append(about_entry(config, number, "stale-lock", message, "run `skillc update`"))
    if found:
        raise SkillcError(*found)
    return pins


def is_fetched(files: Files, pin: Pin) -> bool:
    return files.probe(pin.folder) == ("folder", pin.folder)


def difference(files: Files, pin: Pin) -> str:
    """How a fetched copy is not what was pinned. Empty if it is."""
    contents = contents_of(files, pin.folder)
    if names := contents.differing(pin):
        return f"it differs in {listed(names)}"
    unknown = sorted(contents.blobs.keys() - contents.of(pin))
    return f"it also holds {listed(unknown)}" if unknown else ""


def listed(names: list[str], most: int = 5) -> str:
    return quoted(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def _verify(config: Config, number: int, pin: Pin, scanner: Scanner) -> None:
    """The verdict is cached like a source, and stands until one of the files changes."""
    files, key = scanner.files, f"\n{fingerprint(pin)}"
    if not is_fetched(files, pin):
        message = "the library {} has not been fetched"
        raise SkillcError(about_entry(config, number, "missing-library", message, _RESTORE))
    if unit := scanner.unchanged(key):
        files.touched += unit.inputs
    else:
        with files.noting([]) as inputs:
            cause = difference(files, pin)
        if cause:
            message = f"the copy of {pin.git} is not what {LOCK_FILE} pins: {cause}"
            notes = ["to change a library's skill, put one of the same name in your own sources"]
            raise SkillcError(error("digest-mismatch", message, Span(pin.folder), _RESTORE, notes))
        unit = Unit(inputs, [])
    scanner.units[key] = unit


def place_of(skill: Skill) -> str:
    return skill.origin.folder or skill.origin.path


def read_places(
    scanner: Scanner, folder: str, places: Iterable[str]
) -> tuple[list[Skill], list[Source]]:
    """All that is declared in these folders and files of the library in `folder`."""
    files, roots, groups = scanner.files, [], list[Skill]()
    for place in dict.fromkeys(places):
        kind, real = files.probe(place)
        if not kind or real != place:
            continue
        if paths.base(place) == CONFIG_FILE:
            groups += map(sealed, parse_config(files.read_text(place), place, Config())[1].skills)
        else:
            roots.append(SourceRoot(place, folder))
    sources = scanner.scan(roots)
    return [*(skill for source in sources for skill in source.skills), *groups], sources


def _read(pin: Pin, scanner: Scanner) -> PinnedLibrary:
    folder = pin.folder
    places = {name: paths.join(folder, skill.source) for name, skill in pin.skills.items()}
    declared, sources = read_places(scanner, folder, places.values())
    skills = [skill for skill in declared if places.get(skill.name) == place_of(skill)]
    if lost := sorted(places.keys() - {skill.name for skill in skills}):
        message = f"{LOCK_FILE} pins {listed(lost)}, which {pin.git} does not declare there"
        raise SkillcError(error("stale-lock", message, Span(LOCK_FILE), "run `skillc update`"))
    origins = {skill.origin.path for skill in skills}
    return PinnedLibrary(
        pin, skills, [source for source in sources if source.origin.path in origins]
    )

"""The skills that `skillc.lock` pins, read from their fetched copies. Nothing is fetched here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.config import Config
from skillc.consent import NEEDS_CONSENT, changes_between, runs_code, started_skills
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, listed, warning
from skillc.engine.cache.memo import Table
from skillc.engine.scan.declarations import Declarations
from skillc.engine.scan.library_names import NewNames, check_renames
from skillc.engine.scan.library_places import LibraryItem as LibraryItem
from skillc.engine.scan.library_places import Place as Place
from skillc.engine.scan.library_places import Reading, read_places
from skillc.engine.scan.library_places import place_of as place_of
from skillc.engine.scan.library_places import runs_of_skill as runs_of_skill
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source
from skillc.filenames import PATCHES
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.ir import OuterLink, Outline, Texts
from skillc.lockfile import (
    LOCK_FILE,
    Pin,
    about_entry,
    check_distinct,
    library_key,
    read_lock,
)
from skillc.patch_format import Patch
from skillc.patches import (
    STALE_PATCH,
    apply_to_copy,
    as_fetched,
    changes_what_runs,
    check_names_kept,
    check_owned,
    patches_of,
    read_patches,
)
from skillc.resolve.former_names import former_name
from skillc.resolve.links import Target, own_link_targets
from skillc.resolve.model import Names

_RESTORE = "run `skillc update --locked`"
_VERDICTS = Table[str]("libraries", str, reads_files=True)


class PinnedLibrary(NamedTuple):
    pin: Pin
    skills: list[Outline]
    items: dict[str, LibraryItem]  # subagents, servers and hooks, by key
    sources: list[Source]


def pinned_libraries(config: Config, scanner: Scanner) -> list[PinnedLibrary]:
    """A library that is missing is an error: taking it for empty would remove its outputs."""
    libraries, found = [], list[Diagnostic]()
    pins, patches = current_pins(config, scanner.files), read_patches(scanner.files)
    check_owned(patches, pins)
    for number, pin in enumerate(pins):
        try:
            _verify(config, number, pin, scanner)
            own = patches_of(pin, patches, pins)
            _check_patched(scanner.files, pin, own)
            libraries.append(read_pinned(pin, scanner, own))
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
        pin = lock.get(library_key(library))
        if pin and pin.answers(library):
            pins.append(pin)
            continue
        cause = "has another `ref`, `skills` or `as` for" if pin else "does not pin"
        message = f"{LOCK_FILE} {cause} the library {{}}"
        found.append(about_entry(config, number, "stale-lock", message, "run `skillc update`"))
    if found:
        raise SkillcError(*found)
    return pins


def is_fetched(files: Files, pin: Pin) -> bool:
    return files.probe(pin.folder) == ("folder", pin.folder)


def difference(files: Files, pin: Pin) -> str:
    """How a fetched copy is not what was pinned. Empty if it is."""
    contents = as_fetched(files, pin)
    if names := contents.differing(pin):
        return f"it differs in {listed(names)}"
    unknown = sorted(contents.blobs.keys() - contents.of(pin))
    return f"it also holds {listed(unknown)}" if unknown else ""


def _verify(config: Config, number: int, pin: Pin, scanner: Scanner) -> None:
    files = scanner.files
    if not is_fetched(files, pin):
        message = "the library {} has not been fetched"
        raise SkillcError(about_entry(config, number, "missing-library", message, _RESTORE))
    if cause := scanner.memo.get(_VERDICTS, pin.folder, pin, lambda: difference(files, pin)):
        raise _edited_copy(pin, cause)


def _edited_copy(pin: Pin, cause: str) -> SkillcError:
    message = f"the copy of {pin.git} is not what {LOCK_FILE} pins: {cause}"
    notes = ["to change a library's skill, edit its generated file and run `skillc import`"]
    return SkillcError(error("digest-mismatch", message, Span(pin.folder), _RESTORE, notes))


def _check_patched(files: Files, pin: Pin, patches: list[Patch]) -> None:
    """A build answers `stale-patch` by patching the copy, so what forbids that is raised first."""
    patched = Overlay(files)
    if not apply_to_copy(patched, pin, patches):
        return
    if patched.to_back_up:
        raise _edited_copy(pin, "it was edited after it was patched")
    read_pinned(pin, Scanner(patched, []), patches)
    message = f"{PATCHES}/ has changed, and is not yet applied to the copy of {pin.git}"
    raise SkillcError(error(STALE_PATCH, message, None, "run `skillc build`"))


def read_renamed(
    scanner: Scanner, pin: Pin, places: Iterable[Place], is_whole: bool = False
) -> Reading:
    """Under the project's names. These are checked if the places are the whole library."""
    reading = read_places(scanner, pin, places)
    if is_whole and pin.renames:
        check_renames(pin, reading.skills)
    return NewNames(pin, reading.skills).reading(reading) if pin.renames else reading


def read_pinned(pin: Pin, scanner: Scanner, patches: Sequence[Patch] = ()) -> PinnedLibrary:
    """Whatever the lock says, nothing comes that the project has not consented to."""
    folder = pin.folder
    places = {name: paths.join(folder, skill.source) for name, skill in pin.skills.items()}
    reading = read_renamed(scanner, pin, pinned_places(pin))
    for skill in reading.skills:
        former = former_name(skill)
        if skill.name not in places and places.get(former) == place_of(skill):
            places[skill.name] = places.pop(former)
            pins = {skill.name if name == former else name: one for name, one in pin.skills.items()}
            pin = replace(pin, skills=pins)
    skills = [skill for skill in reading.skills if places.get(skill.name) == place_of(skill)]
    items: dict[str, LibraryItem] = {}
    for one in reading.items:
        if places.get(one.item.key) == place_of(one.item.common):
            items.setdefault(one.item.key, one)
    check_names_kept(patches, {skill.name for skill in skills})
    if lost := sorted(places.keys() - {skill.name for skill in skills} - items.keys()):
        message = f"{LOCK_FILE} pins {listed(lost)}, which {pin.git} does not declare there"
        raise SkillcError(error("stale-lock", message, Span(LOCK_FILE), "run `skillc update`"))
    origins = {skill.origin.path for skill in skills}
    origins.update(one.item.origin.path for one in items.values())
    sources = [source for source in reading.sources if source.origin.path in origins]
    library = PinnedLibrary(pin, skills, items, sources)
    if refusals := list(_without_consent(library, scanner, patches)):
        raise SkillcError(*refusals)
    return library


def pinned_places(pin: Pin) -> Iterator[Place]:
    for key, one in pin.skills.items():
        path = paths.join(pin.folder, one.source)
        if one.form or ":" in key:
            name = key.rpartition(":")[2] if one.form else ""
            yield Place(path, paths.normal(pin.folder, one.root), one.form, name)
        else:
            yield Place(path)


def runs_of(one: LibraryItem, pin: Pin) -> Texts:
    return (*one.runs, *started_skills(one.item, pin))


def _without_consent(
    library: PinnedLibrary, scanner: Scanner, patches: Sequence[Patch]
) -> Iterator[Diagnostic]:
    pin, span = library.pin, Span(LOCK_FILE)
    running: dict[str, Texts] = {}
    for key, one in library.items.items():
        if runs_code(one.item) and key not in pin.asked:
            message = f"{LOCK_FILE} pins `{key}` of {pin.git}, which runs code and is not named"
            yield error(NEEDS_CONSENT, message, span, "see who changed it, and run `skillc update`")
        elif runs_code(one.item):
            running[key] = runs_of(one, pin)
    sources = {source.origin.path: source for source in library.sources}
    for skill in library.skills:
        # A lock of skillc 0.1.0 has no `runs`, and must build. The next `update` asks.
        if pin.skills[skill.name].runs or any(patch.name == skill.name for patch in patches):
            running[skill.name] = runs_of_skill(scanner, skill, sources.get(skill.origin.path))
    for key, runs in running.items():
        if runs != (allowed := pin.skills[key].runs):
            for patch in patches:
                if patch.name == key or key in library.items:
                    raise changes_what_runs(patch, key)
            message = f"`{key}` of {pin.git} does not run what {LOCK_FILE} has consent for"
            advice = f"see who changed it; to allow this, run `skillc update --consent {key}`"
            yield error(NEEDS_CONSENT, message, span, advice, changes_between(allowed, runs))


class _Offer(Struct, frozen=True):
    skill: Outline
    library: PinnedLibrary
    by_name: bool


def with_libraries(own: Declarations, libraries: list[PinnedLibrary]) -> Declarations:
    """A name is the project's own, else the library's that was asked for it, else the first's."""
    offers = []
    for library in libraries:
        outlines = [*library.skills, *(one.item.common for one in library.items.values())]
        named = set(Names({one.key: one for one in outlines}).found(library.pin.wanted))
        offers += [_Offer(one, library, one.key in named) for one in outlines]
    taken: dict[str, _Offer] = {}
    overridden: dict[str, Target] = {}
    found = [*own.diagnostics]
    for offer in sorted(offers, key=lambda offer: not offer.by_name):
        key = offer.skill.key
        if key in taken:
            found.append(_clash(taken[key], offer))
        elif key not in own.skills and key not in own.equipment:
            taken[key] = offer
            continue
        if key not in offer.library.items:
            overridden |= own_link_targets(offer.skill)
    skills, equipment = dict(own.skills), dict(own.equipment)
    for key, offer in taken.items():
        if one := offer.library.items.get(key):
            equipment[key] = one.item
            found += one.diagnostics
        else:
            skills[key] = _relinked(offer.skill, overridden)
    origins = {offer.skill.origin.path for offer in taken.values()}
    sources, on_request = list(own.sources), set(taken)
    for library in libraries:
        sources += [one for one in library.sources if one.origin.path in origins]
        on_request -= {key for key, pin in library.pin.skills.items() if not pin.required}
    return Declarations(dict(sorted(skills.items())), sources, found, on_request, equipment)


def _clash(first: _Offer, second: _Offer) -> Diagnostic:
    name, one, other = first.skill.key, first.library.pin.git, second.library.pin.git
    if one == other:
        one, other = (_in_full(offer.library.pin) for offer in (first, second))
    message, span = f"both {one} and {other} have `{name}`", second.skill.origin.span()
    if second.by_name:
        advice = "keep it in the `skills` of only one, or rename one with `as`"
        return error("duplicate-name", message, span, advice)
    advice = "name it in the `skills` of one library, or rename one with `as`"
    return warning("shadowed-skill", f"{message}; the former's is built", span, advice)


def _in_full(pin: Pin) -> str:
    where = ", ".join(filter(None, [pin.ref or "HEAD", pin.path]))
    return f"{pin.git} ({where})"


def _relinked(skill: Outline, overridden: dict[str, Target]) -> Outline:
    """A link to a skill that was overridden leads to the one that took its place."""

    def moved(link: OuterLink) -> OuterLink:
        target = overridden.get(link.real or "")
        if target is None:
            return link
        return replace(link, real=None, written=paths.join(f"../{target.skill}", target.path))

    return replace(skill, links=tuple(map(moved, skill.links))) if skill.links else skill

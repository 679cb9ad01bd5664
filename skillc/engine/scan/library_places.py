"""Reading the folders and files of a library: its skills, subagents, servers and hooks."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.config import Config
from skillc.consent import commands_of, hooks_of
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.project import config_groups
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source
from skillc.equipment import Equipment
from skillc.filenames import CONFIG_FILE
from skillc.frontends.equipment import from_record
from skillc.frontends.skills import broken
from skillc.frontends.sources import parse_config
from skillc.fs.files import Files
from skillc.ir import Asset, Outline, Skill, Texts
from skillc.lockfile import LIBRARY_SCRIPTS, Contents, Pin, blob_of
from skillc.shipping import Shipment


class Place(NamedTuple):
    path: str
    root: str = ""  # of its project or plugin, where its commands' paths start
    form: str = ""  # in a plugin, the layout and the part, such as `claude/commands`
    name: str = ""  # for an item that its file does not name


class LibraryItem(Struct, frozen=True):
    item: Equipment  # its commands lead to the copies of its scripts, which are its `assets`
    place: Place
    diagnostics: list[Diagnostic]  # those that are not its source's
    runs: Texts = ()  # its commands as the library has them, and its scripts' digests
    scripts: Texts = ()  # the files and folders that are copied


class Reading(Struct, frozen=True):
    skills: list[Outline] = []
    items: list[LibraryItem] = []
    sources: list[Source] = []


def read_places(scanner: Scanner, pin: Pin, places: Iterable[Place]) -> Reading:
    """All that is declared in these folders and files of a library."""
    files, reading, groups = scanner.files, Reading(), list[Outline]()
    of_sources: dict[str, Place] = {}
    for place in dict.fromkeys(places):
        kind, real = files.probe(place.path)
        if not kind or real != place.path:
            continue
        if place.form:
            _read_plugin_part(scanner, pin, place, reading)
        elif paths.base(place.path) == CONFIG_FILE:
            parsed = parse_config(files.read_text(place.path), place.path, Config())[1]
            groups += config_groups(parsed)
            for item in parsed.equipment:
                declared = item.server or item.hook
                found = from_record(declared, item.origin)[1] if declared else []
                reading.items.append(_shipped(scanner, pin, place, item, found))
        elif place.root or place.path not in of_sources:  # a skill of that file has no root
            of_sources[place.path] = place
    [sources] = scanner.scan([[SourceRoot(path, pin.folder) for path in of_sources]])
    for source in sources:
        if own := of_sources.get(source.origin.folder or source.origin.path):
            reading.items.extend(_shipped(scanner, pin, own, one, []) for one in source.equipment)
    reading.sources.extend(sources)
    reading.skills.extend(skill for source in reading.sources for skill in source.skills)
    reading.skills.extend(groups)
    return reading


def place_of(skill: Outline) -> str:
    return skill.origin.folder or skill.origin.path


def _read_plugin_part(scanner: Scanner, pin: Pin, place: Place, reading: Reading) -> None:
    from skillc.engine.scan.plugin_parts import PluginReader

    reader = PluginReader(scanner, pin.folder, place.root, place.form)
    if reader.part == "commands":
        reading.sources.append(reader.command(place.path, place.name))
        return
    for item, found in reader.items(place.path, place.name):
        reading.items.append(_shipped(scanner, pin, place, item, found))


def _shipped(
    scanner: Scanner, pin: Pin, place: Place, item: Equipment, found: list[Diagnostic]
) -> LibraryItem:
    """The fetched copy is not in git, so a build copies an item's scripts to where they are."""
    root, commands, span = place.root or pin.folder, commands_of(item), item.origin.span()
    inner = root.removeprefix(pin.folder)
    home = f"{LIBRARY_SCRIPTS}/{pin.label}{inner}"
    shipment = Shipment(
        scanner.files, lambda path: scanner.exclusions.resolve(path, pin.folder, span), root, home
    )
    try:
        if place.form:
            from skillc.engine.scan.plugin_parts import with_plugin_root

            item = with_plugin_root(item, place.form, shipment)
        else:
            item = shipment.with_scripts_of(item)
    except SkillcError as problem:
        item = replace(item, common=broken(item.common))
        return LibraryItem(item, place, [*found, *problem.diagnostics], commands)
    digests = []
    parts = {root: list(shipment.assets())} if shipment.has_all else shipment.parts
    for path, assets in sorted(parts.items()) if commands else ():
        digest = _digest(scanner.files, assets, home)
        digests.append(f"files {paths.relative(path, root) or '.'}: {digest}")
    item = replace(item, common=replace(item.common, assets=shipment.assets()))
    return LibraryItem(item, place, found, (*commands, *digests), tuple(shipment.parts))


def runs_of_skill(scanner: Scanner, skill: Outline, source: Source | None) -> Texts:
    """Empty unless it has hooks. They may start any of its files."""
    if skill.origin.broken:
        return ()
    whole = scanner.reader.whole(skill, source) if source else skill
    hooks = hooks_of(whole) if isinstance(whole, Skill) else ()
    if hooks and whole.assets:
        return (*hooks, f"files .: {_digest(scanner.files, whole.assets)}")
    return hooks


def _digest(files: Files, assets: Iterable[Asset], home: str = "") -> str:
    blobs = {one.path.removeprefix(home): blob_of(files, one.source) for one in assets}
    return Contents(blobs).digest([""])

"""A scope's skills, packed in each format."""

import hashlib
import os
import re
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from skillc import paths
from skillc.config import PackOptions
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, note, warning
from skillc.engine.apply.boundaries import overlaps
from skillc.engine.cache.memo import fingerprint
from skillc.engine.compile.scopes import CompiledScope
from skillc.engine.scan.exclusions import LITTER
from skillc.fs.lock import Lock
from skillc.fs.state import State
from skillc.names import NAME_LIMIT, PORTABLE_NAME
from skillc.packing.contents import Parcel, Parcels
from skillc.packing.formats import Archives, Format, format_names, load_format, manifest
from skillc.packing.output_folder import Shelf
from skillc.text import shorten

DEFAULT_FOLDER = "skill-dist"
DEFAULT_NAME = "skills"
_NUMBER, _LABEL = r"(?:0|[1-9][0-9]*)", r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_SEMANTIC_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_LABEL})?(?:\+{_LABEL})?")


class Order(NamedTuple):
    skills: list[str]  # none: all
    formats: list[str]  # none: all
    folder: str  # absolute; empty for the default
    options: dict[str, str]  # in place of those under `pack`
    force: bool = False
    writes: bool = True


class Package(Struct):
    format: str
    title: str
    path: str
    skills: list[str]


class Packed(Struct):
    name: str
    packages: list[Package]
    written: list[str]
    removed: list[str]
    backups: list[str]
    diagnostics: list[Diagnostic]


class _Listed(NamedTuple):
    """What a manifest may say of a skill."""

    name: str
    description: str
    files: list[str]
    sha256: str  # of its archive


def pack(scope: CompiledScope, order: Order) -> Packed:
    skills, root = sorted(set(order.skills or scope.entries)), scope.compilation.files.root
    configured = replace(scope.config.pack, **order.options)
    options = replace(
        configured,
        name=configured.name or (DEFAULT_NAME if skills[1:] or not skills else skills[0]),
    )
    _check_options(scope, options, order)
    formats = [
        load_format(name, options.name) for name in dict.fromkeys(order.formats or format_names())
    ]
    folder, shown = _output(scope, order, formats)
    packages, found = [], list[Diagnostic]()
    with Lock(root), State(root) as state:
        shelf = Shelf(state, folder, shown)
        for form in formats:
            parcels = Parcels(scope, skills, form)
            if parcels.names:
                _stage(form, parcels, options, shelf)
                path = f"{shown}/{form.name}"
                packages.append(Package(form.name, form.title, path, sorted(parcels.names)))
            found += parcels.diagnostics
        if not packages:
            message, advice = "there is no skill to pack", "`skillc list` shows what is built"
            raise SkillcError(*found, error("bad-package", message, None, advice))
        shelf.settle([form.name for form in formats], order.force, order.writes)
    if options.name == DEFAULT_NAME != configured.name and any(
        form.tool and form.manifests for form in formats
    ):
        message = (
            f"the packages are named `{DEFAULT_NAME}`; set `pack: {{name: ...}}` to publish them"
        )
        found.append(note("unnamed-package", message))
    written, removed = (
        [f"{shown}/{path}" for path in one] for one in (shelf.written, shelf.removed)
    )
    return Packed(options.name, packages, written, removed, shelf.backups, found)


def _check_options(scope: CompiledScope, options: PackOptions, order: Order) -> None:
    name, version = options.name, options.version
    if len(name) > NAME_LIMIT or not PORTABLE_NAME.fullmatch(name):
        key, advice = "name", f"use up to {NAME_LIMIT} lowercase letters, digits and single hyphens"
    elif version and not _SEMANTIC_VERSION.fullmatch(version):
        key, advice = "version", "use three numbers, such as `1.2.0`"
    else:
        return
    span = None if key in order.options else scope.config.origin.marks.get(f"pack.{key}")
    message = f"`{getattr(options, key)}` cannot be the {key} of a package"
    raise SkillcError(error("bad-package", message, span, advice))


def _output(scope: CompiledScope, order: Order, formats: list[Format]) -> tuple[str, str]:
    """The folder, and its name in messages. Only the user can send it out of the project."""
    compilation = scope.compilation
    root, default = compilation.files.root, paths.join(scope.folder, DEFAULT_FOLDER)
    folder = os.path.realpath(order.folder or os.path.join(root, default))
    shown = (folder + os.sep).removeprefix(os.path.join(root, "")).replace(os.sep, "/")[:-1] or "."
    is_internal = not paths.is_outside(shown) and shown.partition("/")[0].lower() in LITTER
    if is_internal or (not order.folder and shown != default):
        message = (
            f"packages cannot be written to {shown}" if order.folder else f"{default} is a link"
        )
        raise SkillcError(error("unsafe-path", message, None, "choose a folder with `-o`"))
    places = {paths.normal(shown, form.name) for form in formats}
    # With only libraries, a project need not have its source folder yet.
    sources = [paths.normal(s.folder, one) for s in compilation.scopes for one in s.config.sources]
    if found := list(
        overlaps(places, [*compilation.source_folders, *sources], compilation.borrowed)
    ):
        raise SkillcError(replace(found[0], help="choose another folder with `-o`"))
    if os.path.exists(folder) and not os.path.isdir(folder):
        message = f"{shown} is a file, and packages are written to a folder"
        raise SkillcError(error("foreign-file", message, Span(shown), "choose another with `-o`"))
    return folder, shown


def _stage(form: Format, parcels: Parcels, options: PackOptions, shelf: Shelf) -> None:
    if options.name in form.reserved:
        message = f"the name `{options.name}` is reserved in the `{form.name}` format"
        raise SkillcError(error("bad-package", message, None, "choose another with `--name`"))
    listed, earlier, texts = [], len(shelf.staged), dict[str, list[str]]()
    private = 0  # of the files that gather the texts or descriptions of several
    for parcel in parcels:
        private |= parcel.private
        if not parcel.files:
            texts.setdefault(parcel.text.path, []).append(parcel.text.content)
        for path, content in parcel.files.items() if form.folders else ():
            shelf.add(f"{form.name}/{form.folders}/{parcel.name}/{path}", content, parcel.private)
        digest = ""
        if form.archives:
            digest = _archive(form.name, form.archives, parcel, shelf)
            parcels.diagnostics += _too_large(form.name, form.archives, parcel, shelf)
        listed.append(_Listed(parcel.name, parcel.description, list(parcel.files), digest))
    for path, sections in texts.items():
        shelf.add(f"{form.name}/{path}", "\n".join(sections).encode(), private)
    # Tools take a new version as the sign to install again, so the default follows the contents.
    contents = [(path, one.digest, one.executable) for path, one in shelf.staged.items()][earlier:]
    defaults = {
        "version": f"0.0.0+{fingerprint(contents)[:10]}",
        "description": shorten(f"Agent skills: {', '.join(one.name for one in listed)}.", 200),
        "author": options.name,
    }
    values = {key: value or defaults[key] for key, value in asdict(options).items()}
    for path, template in form.manifests.items():
        shelf.add(f"{form.name}/{path}", manifest(template, {**values, "skills": listed}), private)


def _too_large(folder: str, kind: Archives, parcel: Parcel, shelf: Shelf) -> list[Diagnostic]:
    size = sum(map(shelf.size, parcel.files.values()))
    if not (0 < kind.most_files < len(parcel.files) or 0 < kind.most_bytes < size):
        return []
    most = f"{kind.most_files:,} files or {kind.most_bytes >> 20} MB"
    message = f"readers of the `{folder}` format refuse `{parcel.name}`, which has over {most}"
    return [warning("over-limit", message, None, "make it smaller")]


def _archive(folder: str, kind: Archives, parcel: Parcel, shelf: Shelf) -> str:
    top = parcel.name if kind.top_folder else ""
    members = {paths.join(top, path): content for path, content in parcel.files.items()}
    path = paths.normal(folder, paths.join(kind.folder, parcel.name + kind.suffix))
    with open(shelf.add_archive(path, members, parcel.private), "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""A scope's skills, packed in each format."""

import hashlib
import json
import os
import re
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from skillc import paths
from skillc.config import PackOptions
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, note, warning
from skillc.engine.apply import overlaps
from skillc.engine.compile import CompiledScope
from skillc.filenames import LITTER
from skillc.fs.lock import Lock
from skillc.fs.state import State
from skillc.ir import fingerprint
from skillc.names import NAME_LIMIT, PORTABLE_NAME
from skillc.packing.contents import PackageContents, PackedSkill
from skillc.packing.formats import Archives, Format, formats_for, manifest
from skillc.packing.output_folder import OutputFolder
from skillc.text import shorten

if TYPE_CHECKING:
    from skillc.packing.equipment import PackedEquipment

DEFAULT_FOLDER = "skill-dist"
DEFAULT_NAME = "skills"
_NUMBER, _LABEL = r"(?:0|[1-9][0-9]*)", r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_SEMANTIC_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_LABEL})?(?:\+{_LABEL})?")


class PackRequest(NamedTuple):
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
    others: list[str] = []  # its subagents, servers and hooks


class Packed(Struct):
    name: str
    packages: list[Package]
    written: list[str]
    removed: list[str]
    backups: list[str]
    diagnostics: list[Diagnostic]


def pack(scope: CompiledScope, request: PackRequest) -> Packed:
    root = scope.compilation.files.root
    skills = sorted(set(request.skills or scope.entries))
    configured = replace(scope.config.pack, **request.options)
    default_name = skills[0] if len(skills) == 1 else DEFAULT_NAME
    options = replace(configured, name=configured.name or default_name)
    _check_options(scope, options, request)
    formats = formats_for(list(request.formats), options.name)
    folder, shown = _output(scope, request, formats)
    packages = []
    found: list[Diagnostic] = []
    keys = skills if request.skills else [*skills, *scope.equipment]
    with Lock(root), State(root) as state:
        output = OutputFolder(state, folder, shown)
        for form in formats:
            contents = PackageContents(scope, keys, form)
            others = _equipment_of(contents, options.name)
            held = sorted(others.keys) if others else []
            if contents.names or held:
                _stage(contents, others, options, output)
                path = f"{shown}/{form.name}"
                packages.append(Package(form.name, form.title, path, sorted(contents.names), held))
            found += contents.diagnostics
        if not packages:
            message, advice = "there is no skill to pack", "`skillc list` shows what is built"
            raise SkillcError(*found, error("bad-package", message, None, advice))
        output.apply([form.name for form in formats], request.force, request.writes)
    found = list(dict.fromkeys(found))
    is_unnamed = not configured.name and options.name == DEFAULT_NAME
    if is_unnamed and any(form.tool and form.manifests for form in formats):
        advice = "set `pack: {name: ...}` to publish them"
        found.append(note("unnamed-package", f"the packages are named `{DEFAULT_NAME}`; {advice}"))
    written = [f"{shown}/{path}" for path in output.written]
    removed = [f"{shown}/{path}" for path in output.removed]
    return Packed(options.name, packages, written, removed, output.backups, found)


def _check_options(scope: CompiledScope, options: PackOptions, request: PackRequest) -> None:
    name, version = options.name, options.version
    if len(name) > NAME_LIMIT or not PORTABLE_NAME.fullmatch(name):
        key, advice = "name", f"use up to {NAME_LIMIT} lowercase letters, digits and single hyphens"
    elif version and not _SEMANTIC_VERSION.fullmatch(version):
        key, advice = "version", "use three numbers, such as `1.2.0`"
    else:
        return
    span = None if key in request.options else scope.config.origin.marks.get(f"pack.{key}")
    message = f"`{getattr(options, key)}` cannot be the {key} of a package"
    raise SkillcError(error("bad-package", message, span, advice))


def _output(scope: CompiledScope, request: PackRequest, formats: list[Format]) -> tuple[str, str]:
    """The folder, and its name in messages. Only the user can send it out of the project."""
    compilation = scope.compilation
    root, default = compilation.files.root, paths.join(scope.folder, DEFAULT_FOLDER)
    folder = os.path.realpath(request.folder or os.path.join(root, default))
    shown = (folder + os.sep).removeprefix(os.path.join(root, "")).replace(os.sep, "/")[:-1] or "."
    is_internal = not paths.is_outside(shown) and shown.partition("/")[0].lower() in LITTER
    if is_internal or (not request.folder and shown != default):
        message = f"{default} is a link"
        if request.folder:
            message = f"packages cannot be written to {shown}"
        raise SkillcError(error("unsafe-path", message, None, "choose a folder with `-o`"))
    places = {paths.normal(shown, form.name) for form in formats}
    # With only libraries, a project need not have its source folder yet.
    sources = [path for scope in compilation.project.scopes for path in scope.source_paths]
    scan = compilation.scan
    if found := next(overlaps(places, [*scan.source_folders, *sources], scan.borrowed), None):
        raise SkillcError(replace(found, help="choose another folder with `-o`"))
    if os.path.exists(folder) and not os.path.isdir(folder):
        message = f"{shown} is a file, and packages are written to a folder"
        raise SkillcError(error("foreign-file", message, Span(shown), "choose another with `-o`"))
    return folder, shown


def _equipment_of(contents: PackageContents, package: str) -> "PackedEquipment | None":
    if not contents.equipment:
        return None
    from skillc.packing.equipment import PackedEquipment

    return PackedEquipment(contents, package)


def _stage_equipment(others: "PackedEquipment", output: OutputFolder) -> dict[str, object]:
    """Returns what the manifests say of it."""
    form = others.contents.format
    top = paths.normal(form.name, paths.parent(form.folders))
    for path, content in sorted(others.files.items()):
        output.add(f"{top}/{path}", content, others.private)
    if not others.servers:
        return {}
    servers = json.dumps(others.servers, indent=2, ensure_ascii=False).replace("\n", "\n  ")
    values: dict[str, object] = {"servers": servers, "variables": sorted(others.variables)}
    if form.servers:
        path = f"{top}/{others.layout.parts['servers']}"
        output.add(path, manifest(form.servers, values), others.private)
    return values


def _stage(
    contents: PackageContents,
    others: "PackedEquipment | None",
    options: PackOptions,
    output: OutputFolder,
) -> None:
    form = contents.format
    if options.name in form.reserved:
        message = f"the name `{options.name}` is reserved in the `{form.name}` format"
        raise SkillcError(error("bad-package", message, None, "choose another with `--name`"))
    listed = []
    earlier = len(output.staged)  # the files of other formats
    texts: dict[str, list[str]] = {}
    private = 0  # of the files that gather the texts or descriptions of several
    for packed in contents:
        private |= packed.private
        if not packed.files:
            texts.setdefault(packed.text.path, []).append(packed.text.content)
        if form.folders:
            folder = f"{form.name}/{form.folders}/{packed.name}"
            for path, content in packed.files.items():
                output.add(f"{folder}/{path}", content, packed.private)
        digest = _archive(contents, form.archives, packed, output) if form.archives else ""
        listed.append({**packed._asdict(), "files": list(packed.files), "sha256": digest})
    for path, sections in texts.items():
        output.add(f"{form.name}/{path}", "\n".join(sections).encode(), private)
    of_others: dict[str, object] = {"servers": "", "variables": []}
    if others:
        of_others |= _stage_equipment(others, output)
        private |= others.private
    # Tools take a new version as the sign to install again, so the default follows the contents.
    staged = [(path, one.digest, one.executable) for path, one in output.staged.items()][earlier:]
    if of_others["servers"]:  # they may be in a manifest
        staged.append(("", str(of_others["servers"]), False))
    names = sorted(contents.names or (others.keys if others else ()))
    defaults = {
        "version": f"0.0.0+{fingerprint(staged)[:10]}",
        "description": shorten(f"Agent skills: {', '.join(names)}.", 200),
        "author": options.name,
    }
    values = of_others | {key: value or defaults[key] for key, value in asdict(options).items()}
    for path, template in form.manifests.items():
        output.add(f"{form.name}/{path}", manifest(template, {**values, "skills": listed}), private)


def _archive(
    contents: PackageContents, kind: Archives, packed: PackedSkill, output: OutputFolder
) -> str:
    """Stages a skill's zip, and returns its SHA-256."""
    folder = contents.format.name
    size = sum(map(output.size, packed.files.values()))
    if 0 < kind.most_files < len(packed.files) or 0 < kind.most_bytes < size:
        most = f"{kind.most_files:,} files or {kind.most_bytes >> 20} MB"
        message = f"readers of the `{folder}` format refuse `{packed.name}`, which has over {most}"
        contents.diagnostics.append(warning("over-limit", message, None, "make it smaller"))
    top = packed.name if kind.top_folder else ""
    members = {paths.join(top, path): content for path, content in packed.files.items()}
    path = paths.normal(folder, paths.join(kind.folder, packed.name + kind.suffix))
    with open(output.add_archive(path, members, packed.private), "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

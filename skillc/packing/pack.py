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
from skillc.engine.apply import overlaps
from skillc.engine.compile import CompiledScope
from skillc.filenames import LITTER
from skillc.fs.lock import Lock
from skillc.fs.state import State
from skillc.ir import fingerprint
from skillc.names import NAME_LIMIT, PORTABLE_NAME
from skillc.packing.contents import PackageContents, PackedSkill
from skillc.packing.formats import Archives, Format, format_names, load_format, manifest
from skillc.packing.output_folder import OutputFolder
from skillc.text import shorten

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


class Packed(Struct):
    name: str
    packages: list[Package]
    written: list[str]
    removed: list[str]
    backups: list[str]
    diagnostics: list[Diagnostic]


def pack(scope: CompiledScope, request: PackRequest) -> Packed:
    skills, root = sorted(set(request.skills or scope.entries)), scope.compilation.files.root
    configured = replace(scope.config.pack, **request.options)
    default_name = skills[0] if len(skills) == 1 else DEFAULT_NAME
    options = replace(configured, name=configured.name or default_name)
    _check_options(scope, options, request)
    wanted = dict.fromkeys(request.formats or format_names())
    formats = [load_format(name, options.name) for name in wanted]
    folder, shown = _output(scope, request, formats)
    packages, found = [], list[Diagnostic]()
    with Lock(root), State(root) as state:
        output = OutputFolder(state, folder, shown)
        for form in formats:
            contents = PackageContents(scope, skills, form)
            if contents.names:
                _stage(contents, options, output)
                path = f"{shown}/{form.name}"
                packages.append(Package(form.name, form.title, path, sorted(contents.names)))
            found += contents.diagnostics
        if not packages:
            message, advice = "there is no skill to pack", "`skillc list` shows what is built"
            raise SkillcError(*found, error("bad-package", message, None, advice))
        output.apply([form.name for form in formats], request.force, request.writes)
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
        message = f"packages cannot be written to {shown}"
        message = message if request.folder else f"{default} is a link"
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


def _stage(contents: PackageContents, options: PackOptions, output: OutputFolder) -> None:
    form = contents.format
    if options.name in form.reserved:
        message = f"the name `{options.name}` is reserved in the `{form.name}` format"
        raise SkillcError(error("bad-package", message, None, "choose another with `--name`"))
    listed, earlier = [], len(output.staged)
    texts: dict[str, list[str]] = {}
    private = 0  # of the files that gather the texts or descriptions of several
    for packed in contents:
        private |= packed.private
        if not packed.files:
            texts.setdefault(packed.text.path, []).append(packed.text.content)
        for path, content in packed.files.items() if form.folders else ():
            output.add(f"{form.name}/{form.folders}/{packed.name}/{path}", content, packed.private)
        digest = _archive(contents, form.archives, packed, output) if form.archives else ""
        listed.append({**packed._asdict(), "files": list(packed.files), "sha256": digest})
    for path, sections in texts.items():
        output.add(f"{form.name}/{path}", "\n".join(sections).encode(), private)
    # Tools take a new version as the sign to install again, so the default follows the contents.
    staged = [(path, one.digest, one.executable) for path, one in output.staged.items()][earlier:]
    defaults = {
        "version": f"0.0.0+{fingerprint(staged)[:10]}",
        "description": shorten(f"Agent skills: {', '.join(sorted(contents.names))}.", 200),
        "author": options.name,
    }
    values = {key: value or defaults[key] for key, value in asdict(options).items()}
    for path, template in form.manifests.items():
        output.add(f"{form.name}/{path}", manifest(template, {**values, "skills": listed}), private)


def _archive(
    contents: PackageContents, kind: Archives, packed: PackedSkill, output: OutputFolder
) -> str:
    """Stages a skill's zip, and returns its SHA-256."""
    folder, size = contents.format.name, sum(map(output.size, packed.files.values()))
    if 0 < kind.most_files < len(packed.files) or 0 < kind.most_bytes < size:
        most = f"{kind.most_files:,} files or {kind.most_bytes >> 20} MB"
        message = f"readers of the `{folder}` format refuse `{packed.name}`, which has over {most}"
        contents.diagnostics.append(warning("over-limit", message, None, "make it smaller"))
    top = packed.name if kind.top_folder else ""
    members = {paths.join(top, path): content for path, content in packed.files.items()}
    path = paths.normal(folder, paths.join(kind.folder, packed.name + kind.suffix))
    with open(output.add_archive(path, members, packed.private), "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

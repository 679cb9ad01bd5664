"""The places that each tool loads from, and the folders of a project that have any."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillc import paths
from skillc.backends.registry import Registry
from skillc.backends.tools import Form, Tool
from skillc.frontends.native_dialects import Dialect, NativePlace, dialect, imports
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE
from skillc.view.model import Kind

PLAIN = "plain"
SKILL_SPELLINGS = (SKILL_FILE, SKILL_FILE.lower())


def known_places(registry: Registry) -> dict[str, NativePlace]:
    """Of all tools and generators, but for the files that hold a folder's instructions."""
    places = dict(imports().places)
    for tool in registry.all():
        # A plain folder, such as `skills/`, may well be a person's own.
        for path in (path for path in tool.project.skills[:1] if path.startswith(".")):
            places.setdefault(path, NativePlace(tool=tool.name, skills=True))
    return {path: replace(place, path=path) for path, place in places.items()}


def text_place(path: str) -> NativePlace:
    """One file, all of which is always on."""
    return NativePlace(dialect=PLAIN, name=path, path=path)


def places_of(tool: Tool, registry: Registry) -> list[NativePlace]:
    """Where two of them have one name, the earlier wins."""
    reads, known = tool.project, imports().places
    forms = {path: registry.form(name) for path, name in reads.places().items()}
    own = [path for path, place in known.items() if place.tool == tool.name]
    hidden = [path for victims in reads.hides.values() for path in victims]
    others = [*reads.also, *tool.loading.also, *reads.hides, *hidden]
    places = []
    for path in dict.fromkeys([*tool.loading.prefers, *forms, *own, *others]):
        if path in reads.index and paths.parent(path) in forms:
            continue  # it is found as one of that folder's rules
        place = known.get(path)
        if not place:
            place = _of_form(forms[path], registry) if path in forms else text_place(path)
        if path not in (*forms, *own):  # it takes another tool's file, but no folder of that name
            place = replace(place, skip=())
        is_nested = place.nested and path not in tool.loading.flat
        places.append(replace(place, path=path, nested=is_nested))
    return places


def _of_form(form: Form, registry: Registry) -> NativePlace:
    """For a place that only a descriptor knows. It is read like a known place of that form."""
    if form.is_folder:
        return NativePlace(skills=True)
    if form.is_shared:
        return NativePlace(dialect=PLAIN, name=form.name)
    own = NativePlace(dialect="paths" if form.is_rule else "command", endings=(form.suffix,))
    for path, place in imports().places.items():
        owner = registry.find(place.tool)
        if owner and owner.project.places().get(path) == form.name:
            return replace(own, dialect=place.dialect, globs=form.globs)
    if form.syntax == "toml":
        return replace(own, dialect="toml-command")
    return replace(own, globs=form.globs)


def kind_in(place: NativePlace) -> Kind:
    """Of the items in a place that is a folder."""
    if place.skills:
        return "skill"
    return "command" if dialect(place.dialect).otherwise == "manual" else "rule"


def loading_dialect(place: NativePlace) -> Dialect:
    known = dialect(place.loaded_as or place.dialect)
    return replace(known, globs=(place.globs,)) if place.globs else known


def folders_with(places: Iterable[str], files: Files, untracked: bool) -> list[str]:
    """The root, and each folder below it that has one of these places."""
    names = sorted(set(places))
    hidden_tops = {name.partition("/")[0] for name in names if name.startswith(".")}
    # Anywhere but at the root, a folder such as `skills/` is as likely to be a program's.
    names = [name for name in names if name.startswith(".") or name.endswith(".md")]
    first_place = re.compile(f"(?:^|/)(?:{'|'.join(map(re.escape, names))})(?:/|$)")
    asked = sorted({*hidden_tops, *(name for name in names if "/" not in name)})
    if untracked:  # who asks for those asks for skills next, and one search then serves both
        asked += SKILL_SPELLINGS
    folders = {""}
    for path in files.search(asked, untracked) if names else ():
        if found := first_place.search(path):
            folders.add(path[: found.start()])
    return sorted(folders)


def lies_in_skill(folder: str, files: Files) -> bool:
    """An `AGENTS.md` or `.mcp.json` there is only one of that skill's files."""
    steps = (folder, *paths.parents(folder)) if folder else ()
    return any(files.probe(f"{step}/{SKILL_FILE}").kind for step in steps)


def looks_like_rule(path: str) -> bool:
    """Of a file in a folder of rules or commands: whether somebody may expect a tool to load it."""
    name = paths.base(path).lower()
    return name.endswith((".md", ".mdc")) and not name.startswith("readme")


def sample_folder(folder: str) -> str:
    """The folder of templates, fixtures or the like that this one is or lies in. Or empty."""
    steps = reversed([folder, *paths.parents(folder)])
    return next((step for step in steps if paths.base(step).lower() in imports().samples), "")

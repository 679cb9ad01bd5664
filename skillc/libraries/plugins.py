"""Finding the plugins in a library, and the files with their commands, subagents and the rest."""

import json
from collections.abc import Iterator
from typing import Any

from skillc import paths
from skillc.diagnostics import SkillcError
from skillc.engine.scan.libraries import Place
from skillc.frontends.plugin_layouts import Layout, layouts
from skillc.fs.files import Files
from skillc.names import slug

_IN_FOLDERS = ("commands", "agents")


def plugin_parts(files: Files, library: str, top: str, listed: list[str]) -> Iterator[Place]:
    """Of the plugins in and below `top`. `listed` are all the files of the library."""
    known = set(listed)
    for kind, layout in layouts().items():
        for root, manifest in sorted(_plugins(files, layout, listed).items()):
            if not (paths.is_within(root, top) and paths.is_within(root, library)):
                continue
            for part, usual in layout.parts.items():
                named = [paths.normal(root, one) for one in (usual, *_more(manifest, layout, part))]
                named = [path for path in dict.fromkeys(named) if paths.is_within(path, root)]
                form = f"{kind}/{part}"
                if part in _IN_FOLDERS:
                    yield from (Place(p, root, form, name) for p, name in _texts(named, listed))
                    continue
                name = slug(str(manifest.get("name") or paths.base(root)))
                for number, path in enumerate(path for path in named if path in known):
                    yield Place(path, root, form, f"{name}-{number + 1}" if number else name)


def _plugins(files: Files, layout: Layout, listed: list[str]) -> dict[str, dict[str, Any]]:
    """The manifest of each, by its folder."""
    found: dict[str, dict[str, Any]] = {}
    if not layout.manifest:
        return found
    for path in listed:
        if path.endswith(f"/{layout.manifest}"):
            manifest = _object_in(files, path)
            if layout.marker in str(manifest.get("$schema", "")):
                found[path.removesuffix(f"/{layout.manifest}")] = manifest
        elif layout.marketplace and path.endswith(f"/{layout.marketplace}"):
            entries = _object_in(files, path).get("plugins")
            for entry in entries if isinstance(entries, list) else ():
                if isinstance(entry, dict) and isinstance(entry.get("source"), str):
                    root = paths.normal(path.removesuffix(layout.marketplace), entry["source"])
                    found.setdefault(root, {"name": entry.get("name")})
    return found


def _object_in(files: Files, path: str) -> dict[str, Any]:
    """Empty for a link or a damaged file: the usual parts are found all the same."""
    try:
        data = json.loads(files.read_text(path)) if files.probe(path) == ("file", path) else {}
    except (ValueError, RecursionError, SkillcError):
        return {}
    return data if isinstance(data, dict) else {}


def _more(manifest: dict[str, Any], layout: Layout, part: str) -> list[str]:
    """The paths that the manifest gives for a part. It may also hold the part itself."""
    value = manifest.get(layout.keys[part]) if part in layout.keys else None
    if isinstance(value, dict):
        return [] if part in _IN_FOLDERS else [layout.manifest]
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _texts(named: list[str], listed: list[str]) -> Iterator[tuple[str, str]]:
    """Each Markdown file, with the name that its path gives it."""
    for path in listed:
        if not path.endswith(".md") or paths.base(path) in ("README.md", "SKILL.md"):
            continue
        if start := next((one for one in named if paths.is_within(path, one)), None):
            inner = paths.base(path) if start == path else paths.relative(path, start)
            yield path, slug(inner.removesuffix(".md").removesuffix(".agent").replace("/", "-"))

"""The package folders that npm, pnpm, uv and Cargo workspaces list, as globs for `packages`."""

import json
import tomllib
from collections.abc import Callable
from typing import Any

from skillc import paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, warning
from skillc.frontends.nodes import as_data
from skillc.frontends.yaml_tree import parse_yaml
from skillc.fs.files import Files
from skillc.globs import expand_globs

# By file: how to read it, where its members are, and where its exclusions.
_KINDS: dict[str, tuple[Callable[[str], Any], tuple[str, ...], str]] = {
    "package.json": (json.loads, ("workspaces", "workspaces.packages"), ""),
    "pnpm-workspace.yaml": (lambda text: as_data(parse_yaml(text, "")), ("packages",), ""),
    "pyproject.toml": (tomllib.loads, ("tool.uv.workspace.members",), "tool.uv.workspace.exclude"),
    "Cargo.toml": (tomllib.loads, ("workspace.members",), "workspace.exclude"),
}
MANIFESTS = tuple(_KINDS)


def workspace_globs(files: Files, found: list[Diagnostic]) -> list[str]:
    globs: list[str] = []
    for path, (parse, members, excluded) in _KINDS.items():
        kind, real = files.probe(path)
        if kind != "file" or paths.is_outside(real):
            continue
        try:
            data = parse(files.read_text(real))
            listed = [glob for key in members for glob in _strings(data, key)]
            listed += [f"!{glob}" for glob in _strings(data, excluded)]
            globs += filter(None, map(_usable, expand_globs(tuple(listed))))
        except (SkillcError, ValueError, RecursionError) as problem:
            message = f"{path} cannot be read, so its workspace is not among `packages`: {problem}"
            found.append(warning("unreadable", message, Span(path), "add its packages by hand"))
    return sorted(dict.fromkeys(globs), key=lambda glob: glob.startswith("!"))


def _strings(data: Any, key: str) -> list[str]:
    for part in key.split("."):
        data = data.get(part) if isinstance(data, dict) else None
    return [item for item in data if isinstance(item, str)] if isinstance(data, list) else []


def _usable(glob: str) -> str:
    """Empty for the root itself, and for what `packages` would refuse."""
    sign = "!" if glob.startswith("!") else ""
    folder = paths.normal("", glob.removeprefix("!").replace("\\", "/"))
    if folder.count("**") > 1:  # `**/test/**`, as near as one `**` comes
        folder = folder.removesuffix("/**")
    is_refused = not folder or paths.is_outside(folder) or folder.count("**") > 1
    return "" if is_refused else sign + folder

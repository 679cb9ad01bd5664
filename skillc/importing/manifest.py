"""Other generators' configuration: `.skills/skills.yaml`, and rulesync's and ruler's tools."""

from typing import NamedTuple

from skillc import paths
from skillc.authoring.tree import Value, from_node
from skillc.config import Config
from skillc.declare import spellings
from skillc.diagnostics import SkillcError, error
from skillc.frontends.native import NOT_CARRIED
from skillc.frontends.nodes import Node, as_flat_text
from skillc.frontends.yaml_tree import parse_yaml
from skillc.fs.files import Files
from skillc.importing.finding import Spot
from skillc.scalars import FLAGS
from skillc.text import split_outside_brackets

_ABOUT_ITSELF = ("version", "schema", "name", "description", "project")
_ABOUT_A_SKILL = ("name", "id", "path", "version", "description")
_RENAMED = {"enabled": "enable", "disabled": "disable", "enabled_skills": "enable"}
_LISTS = ("targets", "enable", "disable")
_NOT_MOVED = ("sources", "packages", "libraries")  # these would make a build read other folders


class Manifest(NamedTuple):
    spot: Spot
    lists: dict[str, list[str]]  # `targets`, `enable` and `disable`
    values: dict[str, Value]  # other keys of skillc.yaml
    left: list[Node]  # what skillc.yaml has no key for


def read_manifest(spot: Spot, files: Files) -> Manifest:
    tree = parse_yaml(files.read_text(spot.real), spot.real)
    if not isinstance(tree.value, dict):
        raise SkillcError(error(NOT_CARRIED, f"it has {tree.described}, not keys", tree.span))
    manifest = Manifest(spot, {}, {}, [])
    for written, node in sorted(tree.value.items(), key=lambda entry: entry[0] == "skills"):
        key = _RENAMED.get(written, written)
        if node.is_null or key in _ABOUT_ITSELF:
            continue
        if key in _LISTS:
            for name, options in _named(node):
                if _is_on(options):
                    manifest.lists.setdefault(key, []).append(name)
        elif key == "skills":
            for name, options in _named(node):
                _add_skill(manifest, name, options)
        elif key in spellings(Config) and key not in _NOT_MOVED:
            manifest.values[key] = from_node(node)
        else:
            manifest.left.append(node)
    return manifest


def _named(node: Node) -> list[tuple[str, dict[str, Node]]]:
    """Names with their options, from a mapping, a list of either, or a line with commas."""
    if isinstance(node.value, dict):
        return [
            (name, item.value if isinstance(item.value, dict) else {"enabled": item})
            for name, item in node.value.items()
        ]
    if isinstance(node.value, str):
        return [(name, {}) for name in split_outside_brackets(node.value)]
    named = []
    for item in node.value:
        options = item.value if isinstance(item.value, dict) else {"name": item}
        label = next((options[key] for key in _ABOUT_A_SKILL[:3] if key in options), None)
        named += [(as_flat_text(label), options)] if label else _named(item)
    return named


def _is_on(options: dict[str, Node]) -> bool:
    return "enabled" not in options or FLAGS.get(as_flat_text(options["enabled"]).lower(), True)


def _add_skill(manifest: Manifest, written: str, options: dict[str, Node]) -> None:
    name = paths.base(written.rstrip("/"))
    if not _is_on(options):
        manifest.lists.setdefault("disable", []).append(name)
    for key, node in options.items():
        variables = manifest.values.get("variables", {})
        if key == "variables" and isinstance(variables, dict):
            manifest.values[key] = variables | {name: from_node(node)}
        elif key not in (*_ABOUT_A_SKILL, "enabled"):
            manifest.left.append(node)

"""The files that a text names without a link: `@docs/style.md`, and those of its plugin."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillc import limits, paths
from skillc.credentials import holds_private_key
from skillc.diagnostics import over_limit
from skillc.engine.scan.exclusions import Exclusions
from skillc.frontends.constructs import FILE_MENTION, PLUGIN_PATH, setting_of
from skillc.frontends.spellings import SOURCE, spelling
from skillc.ir import SKILL_FILE, Asset, Skill

_SHIPPED_IN = "plugin"  # a folder of the skill's
_MANIFEST_FOLDER = ".claude-plugin"


def with_named_files(skill: Skill, exclusions: Exclusions, boundary: str) -> Skill:
    text = skill.instructions
    # A library cannot know the project's files.
    if not boundary and "@" in text and (mentioned := tuple(_mentioned(text, exclusions))):
        skill = replace(skill, mentioned=mentioned)
    if "CLAUDE_PLUGIN_ROOT" in text and skill.origin.folder and not skill.origin.in_place:
        skill = _with_plugin_files(skill, skill.origin.folder, exclusions, boundary)
        if "CLAUDE_PLUGIN_ROOT" in skill.allowed_tools:
            skill = replace(skill, allowed_tools=_approvals_of_copies(skill))
    return skill


def _approvals_of_copies(skill: Skill) -> str:
    """`allowed-tools` must spell a path as the text does. It may give only the start of one."""
    homes = setting_of(skill).plugin_files

    def moved(found: re.Match[str]) -> str:
        written, start = found["plugin"], spelling(SOURCE).folder + found["quote"]
        for named, home in homes.items():
            if paths.is_within(written, named):
                return f"{start}/{home}{written.removeprefix(named)}"
            rest = named.removeprefix(written)
            if named.startswith(written) and f"/{home}".endswith(rest):
                return start + f"/{home}".removesuffix(rest)
        return found[0]

    return PLUGIN_PATH.sub(moved, skill.allowed_tools)


def _mentioned(text: str, exclusions: Exclusions) -> Iterator[str]:
    written = dict.fromkeys(found["file"] for found in FILE_MENTION.finditer(text))
    for one in list(written)[: limits.OUTER_LINKS]:
        if _usable(paths.normal("", one), exclusions, "")[0] == "file":
            yield one


def _usable(path: str, exclusions: Exclusions, boundary: str) -> tuple[str, str]:
    """Its kind and its real path. The kind is empty unless every clone has it."""
    if paths.is_outside(path) or not paths.is_within(path, boundary):
        return "", ""
    kind, real = exclusions.files.probe(path)
    if not kind or paths.is_outside(real) or not paths.is_within(real, boundary):
        return "", ""
    is_left_out = exclusions.reason_on_the_way(real, kind, boundary) is not None
    return "" if is_left_out else kind, real


def _with_plugin_files(skill: Skill, folder: str, exclusions: Exclusions, boundary: str) -> Skill:
    """A plugin keeps its skills in `skills/`. What the text names beside that goes with it."""
    above = [one for one in paths.parents(folder) if paths.base(one) == "skills"]
    root = paths.parent(max(above, key=len, default=""))
    if not above or paths.base(root).startswith("."):
        return skill
    assets, moved = {asset.path: asset for asset in skill.assets}, {}
    for written in dict.fromkeys(one["plugin"] for one in PLUGIN_PATH.finditer(skill.instructions)):
        path = paths.normal(root, written)
        if paths.is_within(path, folder):
            moved[written] = paths.relative(path, folder)
        elif paths.is_within(path, root) and path != root:
            if not boundary and _may_hold_outputs(path, root, exclusions):
                continue
            home = f"{_SHIPPED_IN}/{paths.relative(path, root)}"
            for asset in _assets(path, home, exclusions, boundary):
                assets.setdefault(asset.path, asset)
                moved[written] = home
                if len(assets) > limits.FILES_PER_SKILL:
                    message = f"this skill has more than {limits.FILES_PER_SKILL:,} files"
                    raise over_limit(message, skill.origin.span())
    return replace(skill, assets=tuple(assets.values()), plugin_files=moved)


def _may_hold_outputs(path: str, root: str, exclusions: Exclusions) -> bool:
    """A copy of `.claude` inside `.claude` would grow with each build."""
    top = paths.relative(path, root).partition("/")[0]
    is_hidden = top.startswith(".") and top != _MANIFEST_FOLDER
    return is_hidden and exclusions.files.probe(paths.join(root, top)).kind == "folder"


def _assets(path: str, home: str, exclusions: Exclusions, boundary: str) -> Iterator[Asset]:
    files = exclusions.files
    kind, real = _usable(path, exclusions, boundary)
    if kind == "folder" and real == path:  # a linked one may lead in a circle
        for name in sorted(files.listing(real)):
            yield from _assets(f"{real}/{name}", f"{home}/{name}", exclusions, boundary)
    elif kind == "file" and paths.base(path) != SKILL_FILE:  # tools would list it as a skill
        digest, executable, data = files.hash(real)
        if not holds_private_key(paths.base(real), data):
            rules = exclusions.rules_in(paths.parent(real))
            executable = exclusions.is_executable(real, executable, rules)
            yield Asset(home, real, digest, executable, files.private.get(real, 0))

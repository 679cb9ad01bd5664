"""What a tool should get of each skill. It comes from the sources, never from the files on disk."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import bracex

from skillc import paths
from skillc.backends.body import is_structured
from skillc.backends.defuse import defused
from skillc.backends.registry import is_safe_place
from skillc.backends.renderer import Text
from skillc.backends.tools import Tool
from skillc.clients.matching import passages, plain
from skillc.engine.compile import INDEX_SECTION, CompiledScope, CompiledSkill
from skillc.ir import SKILL_FILE, Skill

Way = Literal["skill", "always", "files", "manual"]  # how the text reaches the model
# A tool does not read these as text, and then applies no rule.
_NOT_TEXT = re.compile(r"\.(?:png|jpe?g|gif|webp|pdf|ipynb|docx|xlsx|pptx|zip)$", re.IGNORECASE)


class Expected(NamedTuple):
    name: str
    way: Way
    place: str  # from the root, as are the next two
    path: str
    sample: str  # a file that its globs match, if one can be made up
    description: str
    parts: list[str]  # the passages of its body that no tool has reason to change
    lines: list[str]  # all of them
    size: int
    is_cut: bool  # over the tool's known limit
    is_unlisted: bool  # a package's skill, in a tool that lists only the root's
    is_past_index: bool  # the index's budget leaves it out
    is_for_every_file: bool
    is_twice: bool  # no layout avoids it
    is_exposed: bool  # a manual skill that the tool cannot be kept from listing


class Expectations:
    def __init__(self, scope: CompiledScope) -> None:
        self.scope = scope
        self._delivered: dict[str, list[tuple[Skill, Text]]] = {}
        self._block_sizes: dict[tuple[str, str], int] = {}
        self._indexes = "".join(block.get(INDEX_SECTION, "") for block in scope.blocks.values())

    def unreached(self, tool: Tool) -> list[str]:
        entries = self.scope.entries.items()
        return [name for name, entry in entries if tool.name in entry.layout.unserved]

    def of(self, tool: Tool) -> Iterator[Expected]:
        for name, entry in self.scope.entries.items():
            served = entry.layout.served.get(tool.name)
            found = (pair for pair in self._texts(name) if pair[1].place.local == served)
            if pair := next(found, None):
                yield self._expected(tool, entry, *pair)

    def _texts(self, name: str) -> list[tuple[Skill, Text]]:
        """A package's own come before those that it inherits."""
        if name not in self._delivered:
            scope, found = self.scope, []
            above = [scope.parent] if scope.parent and scope.entries[name].inherited else []
            for owner in (scope, *above):
                entry = owner.entries[name]
                skill, rendering = owner.render(entry.declared, entry.context)
                found += [(skill, text) for text in rendering.texts]
            self._delivered[name] = found
        return self._delivered[name]

    def _block_size(self, text: Text, tool: Tool) -> int:
        key = (text.place.local, tool.name)
        if key not in self._block_sizes:
            self._block_sizes[key] = self.scope.block_size(
                paths.join(self.scope.folder, key[0]), tool
            )
        return self._block_sizes[key]

    def _expected(self, tool: Tool, entry: CompiledSkill, skill: Skill, text: Text) -> Expected:
        kind, folder = text.place.form.kind, self.scope.folder
        is_listed = kind == "skill" and skill.activation != "manual"
        way: Way = "skill" if is_listed or skill.activation == "auto" else skill.activation
        limit = getattr(tool.limits, kind, 0)
        size = len(text.content.encode() if tool.limits.unit == "bytes" else text.content)
        top = text.place.path.removesuffix(text.place.local).rstrip("/")
        return Expected(
            name=skill.name,
            way=way,
            place=text.place.path,
            path=text.path,
            sample=_sample(skill.globs, top, folder) if way == "files" else "",
            description=plain(entry.built.listed),
            parts=passages(text.body, _may_change(skill)),
            lines="\n".join(passages(text.body, lambda line: False)).splitlines(),
            size=size,
            is_cut=0 < limit < (self._block_size(text, tool) if kind == "block" else size),
            is_unlisted=bool(top) and kind == "skill" and kind in tool.root_only,
            is_past_index=f"/{skill.name}/{SKILL_FILE}" not in self._indexes,
            is_for_every_file=not {"**", "**/*", "*"}.isdisjoint(skill.globs),
            is_twice=tool.name in entry.layout.twice,
            is_exposed=tool.name in entry.layout.exposed,
        )


def _may_change(skill: Skill) -> Callable[[str], bool]:
    """An author may use a tool's placeholders and imports. Generated text must not expand."""
    own = "\n".join([skill.instructions, *(part.text for part in skill.fragments)])
    authored = set(own.splitlines()) if is_structured(skill) else None
    signs = re.compile(r"\$|(?<!\S)@" if "arguments" in skill.extra else r"(?<!\S)@")

    def may_change(line: str) -> bool:
        is_authors = authored is None or line in authored
        return is_authors and (bool(signs.search(line)) or defused(line) != line)

    return may_change


def _sample(globs: tuple[str, ...], top: str, folder: str) -> str:
    """A file in `folder` that matches a glob, which starts at `top`."""
    below = paths.relative(folder, top) if folder != top else "folder"
    for glob in (one for braced in globs for one in bracex.iexpand(braced, limit=0)):
        path = re.sub(
            r"(?<![^/])\*\*/", lambda _: f"{below}/", re.sub(r"\*\*$", "**/*", glob), count=1
        )
        path = re.sub(r"\[(\w)[^]]*\]", r"\1", path.replace("**/", "")).replace("?", "x")
        path = paths.normal(top, re.sub(r"\*+", "sample", path).lstrip("/"))
        is_usable = is_safe_place(path) and not re.search(r"[][!(]", path)
        if is_usable and paths.is_within(path, folder) and not _NOT_TEXT.search(path):
            return path
    return ""

"""What a tool should get of each skill. It comes from the sources, never from the files on disk."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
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

Delivery = Literal["skill", "always", "files", "manual"]  # how the text reaches the model
# A tool does not read these as text, and then applies no rule.
_NOT_TEXT = re.compile(r"\.(?:png|jpe?g|gif|webp|pdf|ipynb|docx|xlsx|pptx|zip)$", re.IGNORECASE)


class ExpectedSkill(NamedTuple):
    name: str
    delivery: Delivery
    place: str  # from the root, as are the next two
    path: str
    sample: str  # a file that its globs match, if one can be made up
    description: str
    passages: list[str]  # of its body: those that no tool has reason to change
    lines: list[str]  # of its whole body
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
        self._indexes = "".join(block.get(INDEX_SECTION, "") for block in scope.blocks.values())

    def of(self, tool: Tool) -> Iterator[ExpectedSkill]:
        for name, entry in self.scope.entries.items():
            for skill, text in self._texts(name):
                if text.place.local == entry.layout.served.get(tool.name):
                    yield self._expect(tool, entry, skill, text)
                    break

    def _texts(self, name: str) -> list[tuple[Skill, Text]]:
        """A skill's rendered texts. A package's own come before those that it inherits."""
        if name not in self._delivered:
            scope = self.scope
            found = []
            above = [scope.parent] if scope.parent and scope.entries[name].inherited else []
            for owner in (scope, *above):
                entry = owner.entries[name]
                skill, rendering = owner.render(entry.declared, entry.context)
                found += [(skill, text) for text in rendering.texts]
            self._delivered[name] = found
        return self._delivered[name]

    def _expect(self, tool: Tool, entry: CompiledSkill, skill: Skill, text: Text) -> ExpectedSkill:
        kind = text.place.form.kind
        delivery: Delivery = "skill" if skill.activation == "auto" else skill.activation
        if kind == "skill" and delivery != "manual":
            delivery = "skill"
        limit = getattr(tool.limits, kind, 0)
        size = len(text.content.encode() if tool.limits.unit == "bytes" else text.content)
        counted = size
        if limit and kind == "block":  # it shares the file, and the limit, with other rules
            counted = self.scope.block_size(paths.join(self.scope.folder, text.place.local), tool)
        top = text.place.path.removesuffix(text.place.local).rstrip("/")
        return ExpectedSkill(
            name=skill.name,
            delivery=delivery,
            place=text.place.path,
            path=text.path,
            sample=_sample(skill.globs, top, self.scope.folder) if delivery == "files" else "",
            description=plain(entry.built.listed),
            passages=passages(text.body, _may_change(skill)),
            lines="\n".join(passages(text.body, lambda line: False)).splitlines(),
            size=size,
            is_cut=0 < limit < counted,
            is_unlisted=bool(top) and kind == "skill" and kind in tool.root_only,
            is_past_index=f"/{skill.name}/{SKILL_FILE}" not in self._indexes,
            is_for_every_file=not {"**", "**/*", "*"}.isdisjoint(skill.globs),
            is_twice=tool.name in entry.layout.twice,
            is_exposed=tool.name in entry.layout.exposed,
        )


def _may_change(skill: Skill) -> Callable[[str], bool]:
    """Whether a tool may expand a line: only one of the author's, with a placeholder or import."""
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
    for glob in chain.from_iterable(bracex.iexpand(braced, limit=0) for braced in globs):
        path = re.sub(r"\*\*$", "**/*", glob)
        path = re.sub(r"(?<![^/])\*\*/", lambda _: f"{below}/", path, count=1)
        path = re.sub(r"\[(\w)[^]]*\]", r"\1", path.replace("**/", "")).replace("?", "x")
        path = paths.normal(top, re.sub(r"\*+", "sample", path).lstrip("/"))
        is_usable = is_safe_place(path) and not re.search(r"[][!(]", path)
        if is_usable and paths.is_within(path, folder) and not _NOT_TEXT.search(path):
            return path
    return ""

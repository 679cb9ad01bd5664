"""What a tool should get of each item: its view of what a build would leave."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

import bracex

from skillc import paths
from skillc.backends.body import is_structured
from skillc.backends.defuse import defused
from skillc.backends.registry import is_safe_place
from skillc.backends.tools import SKILL_FORM
from skillc.clients.arguments import Invocation, invocation
from skillc.clients.matching import passages, plain
from skillc.engine.arrivals import Arrivals
from skillc.engine.compile import CompiledSkill, specialized_whole
from skillc.frontends.spellings import Spelling, spelling
from skillc.ir import Skill
from skillc.text import size
from skillc.view.model import Item

Delivery = Literal["skill", "always", "files", "manual"]  # how the text reaches the model
# A tool does not read these as text, and then applies no rule.
_NOT_TEXT = re.compile(r"\.(?:png|jpe?g|gif|webp|pdf|ipynb|docx|xlsx|pptx|zip)$", re.IGNORECASE)


class ExpectedSkill(NamedTuple):
    name: str
    delivery: Delivery
    place: str  # from the root, as are `path` and `sample`
    path: str
    description: str
    source: str = ""  # the project's name for it, which a file in place need not have
    sample: str = ""  # a file that its globs match, if one can be made up
    passages: Sequence[str] = ()  # of its body: those that no tool has reason to change
    lines: Sequence[str] = ()  # of its whole body
    size: int = 0
    is_cut: bool = False  # over the tool's known limit
    is_unlisted: bool = False  # a package's skill, in a tool that lists only the root's
    is_shelved: bool = False  # an index skill is listed in its place
    is_past_index: bool = False  # no index has it
    is_for_every_file: bool = False
    is_twice: bool = False
    is_exposed: bool = False  # a manual skill that the tool cannot be kept from listing
    invocation: Invocation = Invocation()  # of a manual skill


def expectations(arrivals: Arrivals) -> Iterator[ExpectedSkill]:
    """The project's skills that reach the tool, and then what people wrote by hand."""
    scope, view = arrivals.scope, arrivals.view
    groups = view.copies(scope.folder)
    repeated = {id(item) for group in groups if len(group) > 1 for item in group}
    for name, entry in scope.entries.items():
        if items := arrivals.of_skills.get(name):
            skill = specialized_whole(scope, entry.declared, view.tool)
            item = next((one for one in items if one.activation == skill.activation), items[0])
            expected = _expect(item, arrivals, skill)
            is_exposed = skill.activation == "manual" and any(one.is_listed for one in items)
            yield expected._replace(
                source=name, is_exposed=is_exposed, is_twice=id(item) in repeated
            )
        elif name in arrivals.indexed and name not in arrivals.in_place:
            yield _only_in_index(entry)
    by_hand, names = set(map(id, arrivals.by_hand)), set(arrivals.of_skills)
    sources = {id(item): name for name, item in arrivals.in_place.items()}
    for group in groups:
        if all(id(item) in by_hand for item in group) and group[0].name not in names:
            names.add(group[0].name)
            expected = _expect(group[0], arrivals, None)
            source = next(filter(None, (sources.get(id(item)) for item in group)), "")
            yield expected._replace(source=source, is_twice=len(group) > 1)


def _expect(item: Item, arrivals: Arrivals, skill: Skill | None) -> ExpectedSkill:
    start = arrivals.scope.folder
    delivery: Delivery = "skill" if item.activation == "auto" else item.activation
    may_change = _may_change(skill) if skill else _has_signs
    started = Invocation()
    if delivery == "manual" or (skill and skill.activation == "manual" and item.is_listed):
        delivery = "manual"
        started = invocation(item, _filled_in_at(item.place, arrivals), skill)
    return ExpectedSkill(
        name=paths.relative(item.path, start) if item.kind == "instructions" else item.name,
        delivery=delivery,
        place=paths.join(item.folder, item.place),
        path=item.path,
        description=plain(item.description),
        sample=sample_file(item.globs, item.folder, start) if delivery == "files" else "",
        passages=passages(item.text, lambda line: line in started.replaced or may_change(line)),
        lines="\n".join(passages(item.text, lambda line: False)).splitlines(),
        size=size(item.text),
        is_cut=item.cut_at is not None,
        is_shelved=bool(item.index),
        is_past_index=item.name not in arrivals.indexed,
        is_for_every_file=not {"**", "**/*", "*"}.isdisjoint(item.globs),
        invocation=started,
    )


def _filled_in_at(place: str, arrivals: Arrivals) -> Spelling:
    tool = arrivals.view.tool
    form = arrivals.scope.project.registry.form(tool.project.places().get(place, SKILL_FORM))
    return spelling(tool.spelling if form.is_folder else form.spelling)


def _only_in_index(entry: CompiledSkill) -> ExpectedSkill:
    path, description = entry.location(), plain(entry.built.listed)
    place = paths.parent(paths.parent(path))
    name = entry.skill.name
    return ExpectedSkill(name, "skill", place, path, description, source=name, is_unlisted=True)


def _has_signs(line: str) -> bool:
    return "$" in line or "@" in line or defused(line) != line


def _may_change(skill: Skill) -> Callable[[str], bool]:
    """Whether a tool may expand a line: only one of the author's, with a placeholder or import."""
    own = "\n".join([skill.instructions, *(part.text for part in skill.fragments)])
    authored = set(own.splitlines()) if is_structured(skill) else None
    signs = re.compile(r"\$|(?<!\S)@" if "arguments" in skill.extra else r"(?<!\S)@")

    def may_change(line: str) -> bool:
        is_authors = authored is None or line in authored
        return is_authors and (bool(signs.search(line)) or defused(line) != line)

    return may_change


def sample_file(globs: tuple[str, ...], top: str, folder: str) -> str:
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

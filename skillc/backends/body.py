"""A skill's body as it reads from one place: its sections in order, with links that resolve."""

from collections.abc import Callable
from operator import attrgetter

from msgspec.structs import replace

from skillc import paths
from skillc.backends.defuse import defused, escaped
from skillc.backends.filters import Words, code
from skillc.backends.sites import Place, Site
from skillc.backends.spelling import Speller
from skillc.backends.templates import Templates
from skillc.declare import declared, map_prose
from skillc.ir import SKILL_FILE, Asset, Outline, Record, Skill
from skillc.markdown import Code, encoded, relink
from skillc.names import folded
from skillc.resolve.links import Target, own_link_targets
from skillc.resolve.model import NO_RELATIONS, Relations

MOST_COPIED = 5  # files of a source in place
_sections_of = attrgetter(*(key.attribute for key in declared(Skill) if key.key.section))


class Neighbour(Record, frozen=True):
    """What one skill's text may depend on of another."""

    site: Site
    source: str  # to link to, if it is written nowhere
    manual: bool = False
    runnable: bool = False
    by_place: "dict[str, Neighbour]" = {}  # its variant for the tools that read a place

    def seen_from(self, place: Place) -> "Neighbour":
        return self.by_place.get(place.local, self)


class RenderContext(Record, frozen=True):
    site: Site
    relations: Relations = NO_RELATIONS
    neighbours: dict[str, Neighbour] = {}
    targets: dict[str, Target] = {}  # by `OuterLink.path`


def is_structured(skill: Skill) -> bool:
    return any(_sections_of(skill))


def has_many_files(skill: Outline, site: Site) -> bool:
    """Too many, for a source in place, to be copied into a pull request."""
    return site.is_for_original and len(skill.assets) > MOST_COPIED


def with_fence_closed(text: str) -> str:
    """Or what follows the text would become code."""
    fence = Code(text).open_fence
    return f"{text}\n{fence}" if fence else text


class Body:
    """Composes one skill's body, for one place after another."""

    def __init__(
        self, skill: Skill, context: RenderContext, templates: Templates, say: Words, root: str
    ) -> None:
        self.skill, self.context, self.templates, self.say = skill, context, templates, say
        self.root = root  # absolute, for the links of a build for the user; otherwise empty
        self.is_plain = context.relations == NO_RELATIONS and not is_structured(skill)
        # Its files stay with the original, unless its text looks for them beside the copy.
        self.leaves_files = (
            has_many_files(skill, context.site) and "SKILL_DIR" not in skill.instructions
        )
        self.speller = Speller(skill, say)
        self.moved_sections: set[str] = set()
        self.references: dict[str, str] = {}  # sections that are files of their own, by path
        self.made_links: dict[str, str] = {}  # as written, and the path that each should reach

    @property
    def differs_by_folder(self) -> bool:
        """Not where every link stays among skills that go to the same folders."""
        context = self.context
        elsewhere = any(other.site is not context.site for other in context.neighbours.values())
        return (
            elsewhere
            or self.leaves_files
            or self.speller.is_needed
            or not all(target.skill for target in context.targets.values())
        )

    def has_files_elsewhere(self, place: Place) -> bool:
        return bool(self.skill.assets) and (self.leaves_files or not place.form.is_folder)

    def compose(self, place: Place, preface: list[str]) -> str:
        self.made_links = {}
        here = paths.parent(place.file(self.skill.name))
        own = self._spelt(self._authored(place, here), place)
        if self.is_plain:
            return "\n\n".join(filter(None, [*preface, own])) if preface else own
        parts = [*preface]
        for name, text in self._sections(place, here).items():
            if name == "instructions":
                parts.append(with_fence_closed(own))
            elif text:
                safe = None if name in self.moved_sections else defused(text)
                parts.append(self._moved(name, text, place, here) if safe is None else safe)
        return "\n\n".join(filter(None, parts))

    def _spelt(self, text: str, place: Place) -> str:
        if self.speller.is_needed:
            folder = paths.join(self.root, self._folder_of(self.skill.name, place))
            if not paths.is_absolute(folder):
                folder = paths.relative(folder, self.context.site.folder)
            text = self.speller.spelt(text, place, folder)
        if place.drops_mentions and "@" in text:
            text = self.speller.with_mentions_kept(text)
        return text

    def _authored(self, place: Place, here: str) -> str:
        skill, own = self.skill, self.skill.instructions
        if self.context.targets or self.has_files_elsewhere(place):
            own = relink(own, self._mover(paths.parent(skill.origin.path), place, here))
        fragments = (
            relink(part.text, self._mover(paths.parent(part.span.path), place, here))
            for part in skill.fragments
        )
        return "\n\n".join(filter(None, [own, *fragments])) if skill.fragments else own

    def _sections(self, place: Place, here: str) -> dict[str, str]:
        skill, neighbours = self.skill, self.context.neighbours
        if self.context.targets or skill.assets:
            move = self._mover(paths.parent(skill.origin.path), place, here)
            bare = replace(skill, instructions="", description="")
            skill = map_prose(bare, lambda text: relink(text, move), "")

        def link(name: str) -> str:
            return f"[{name}]({self._link(self._text_of(name, place), here)})"

        steps = self.context.relations.flow
        values = {
            "skill": skill,
            "relations": self.context.relations,
            "reads": self.context.relations.reads,
            "runnable": bool(steps) and all(neighbours[step.skill].runnable for step in steps),
            "own_heading": self.skill.instructions.partition("\n")[0].removeprefix("# "),
            "link": link,
            "is_manual": lambda name: neighbours[name].seen_from(place).manual,
            "say": self.say,
        }
        return self.templates.blocks("sections.md.j2", values)

    def _moved(self, name: str, text: str, place: Place, here: str) -> str:
        """No tool expands or cuts a file that the model reads for itself."""
        taken = {folded(asset.path) for asset in self.skill.assets}
        stem = f"references/{name.replace('_', '-')}"
        while f"{stem}.md" in taken:
            stem += "-more"
        path, folder = f"{stem}.md", self._folder_of(self.skill.name, place)
        if path not in self.references:
            made = dict(self.made_links)
            self.references[path] = self._sections(place, f"{folder}/references")[name] + "\n"
            self.made_links = made
        link = f"[{path}]({self._link(f'{folder}/{path}', here)})"
        heading = escaped(text.partition("\n")[0])
        return f"{heading}\n\n{self.say['moved'].format(link)}".lstrip()

    def relinked_asset(self, asset: Asset, text: str, place: Place) -> str:
        self.made_links = {}
        inside = paths.parent(asset.path)
        written_in = paths.normal(self.skill.origin.folder or "", inside)
        here = paths.normal(f"{place.path}/{self.skill.name}", inside)
        return relink(text, self._mover(written_in, place, here))

    def files_notice(self, place: Place) -> str:
        return self.say["files_are_in"].format(
            self.shown(self._folder_of(self.skill.name, place) + "/")
        )

    def shown(self, path: str) -> str:
        """A path as the model needs it: from the folder that the tool was started in."""
        if not paths.is_absolute(path):
            path = paths.relative(path, self.context.site.folder) + "/" * path.endswith("/")
        return code(path)

    def _site_of(self, name: str, near: Place) -> Site:
        if name == self.skill.name:
            return self.context.site
        return self.context.neighbours[name].seen_from(near).site

    def _folder_of(self, name: str, near: Place) -> str:
        is_own = name == self.skill.name and self.context.site.is_for_original
        if is_own and self.skill.origin.folder and self.has_files_elsewhere(near):
            return self.skill.origin.folder
        return f"{self._site_of(name, near).files_place(near.local).path}/{name}"

    def _text_of(self, name: str, near: Place) -> str:
        if name == self.skill.name:
            return near.file(name)
        place = self._site_of(name, near).text_place(near.local)
        return place.file(name) if place else self.context.neighbours[name].source

    def _link(self, path: str, here: str) -> str:
        written = paths.relative(paths.join(self.root, path), paths.join(self.root, here))
        self.made_links[written] = path
        return encoded(written)

    def _mover(self, folder: str, place: Place, here: str) -> Callable[[str], str | None]:
        """For the links in a text that was written in `folder`."""
        own_files = own_link_targets(self.skill)

        def move(written: str) -> str | None:
            path = paths.normal(folder, written)
            target = self.context.targets.get(path) or own_files.get(path)
            if target is None:
                return None
            goal = self._goal(target, place)
            if paths.normal(here, written) == goal:
                self.made_links[written] = goal
                return None
            moved = paths.relative(paths.join(self.root, goal), paths.join(self.root, here))
            moved += "/" * written.endswith("/")
            self.made_links[moved] = goal
            return moved

        return move

    def _goal(self, target: Target, place: Place) -> str:
        if not target.skill:
            return target.path
        places = self._site_of(target.skill, place).all_places()
        has_folder = any(one.form.is_folder for one in places)
        if target.path == SKILL_FILE or not (target.path or has_folder):
            return self._text_of(target.skill, place)
        return paths.join(self._folder_of(target.skill, place), target.path)

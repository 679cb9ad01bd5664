"""`as`: a library's skills under the project's names. The fetched copy is never rewritten."""

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.engine.scan.library_places import LibraryItem, Reading, place_of
from skillc.ir import OuterLink, Outline, SomeOutline, Texts
from skillc.lockfile import Pin
from skillc.names import slug, split_requirement
from skillc.resolve.model import Names


class NewNames:
    def __init__(self, pin: Pin, skills: list[Outline]) -> None:
        self.by_place: dict[str, str] = {}
        self.by_name: dict[str, str] = {}
        # Of several skills with one name, a reference means the one beside it.
        self.by_neighbour: dict[tuple[str, str], str] = {}
        for old, new in pin.renames.items():
            if "/" in old:
                self.by_place[paths.normal(pin.folder, old)] = new
            else:
                self.by_name[slug(old)] = new
        staying = {one.name for one in skills if place_of(one) not in self.by_place}
        for skill in skills:
            if moved := self.by_place.get(place_of(skill)):
                self.by_neighbour[paths.parent(place_of(skill)), skill.name] = moved
                if skill.name not in staying:
                    self.by_name.setdefault(skill.name, moved)

    def reading(self, reading: Reading) -> Reading:
        sources = []
        for source in reading.sources:
            sources.append(replace(source, skills=list(map(self._skill, source.skills))))
        skills = list(map(self._skill, reading.skills))
        return Reading(skills, list(map(self._item, reading.items)), sources)

    def _skill(self, skill: Outline) -> Outline:
        if new := self.by_place.get(place_of(skill)) or self.by_name.get(skill.name):
            skill = replace(skill, name=new, spelling="")
        return self._with_references(skill)

    def _item(self, one: LibraryItem) -> LibraryItem:
        item, common = one.item, one.item.common
        if agent := item.agent:
            item = replace(item, agent=replace(agent, skills=self._names(agent.skills, common)))
        if hook := item.hook:
            overrides = {}
            for tool, override in hook.overrides.items():
                overrides[tool] = replace(override, skill=self._name(override.skill, common))
            hook = replace(hook, skill=self._name(hook.skill, common), overrides=overrides)
            item = replace(item, hook=hook)
        return replace(one, item=replace(item, common=self._with_references(common)))

    def _with_references(self, user: SomeOutline) -> SomeOutline:
        requires = []
        for text in user.requires:
            name = split_requirement(text)[0]
            requires.append(text.replace(name, self._name(name, user), 1))
        flow = [replace(step, skill=self._name(step.skill, user)) for step in user.flow]
        return replace(
            user,
            requires=tuple(requires),
            conflicts=self._names(user.conflicts, user),
            after=self._names(user.after, user),
            flow=tuple(flow),
            links=tuple(self._link(link, user) for link in user.links),
        )

    def _link(self, link: OuterLink, user: Outline) -> OuterLink:
        """A link to a file follows that file. One that is right only once built needs the name."""
        up, _, rest = paths.normal("", link.written).partition("/")
        if link.real is not None or up != "..":
            return link
        name, slash, inside = rest.partition("/")
        return replace(link, written=f"../{self._name(name, user)}{slash}{inside}")

    def _names(self, references: Texts, user: Outline) -> Texts:
        return tuple(self._name(reference, user) for reference in references)

    def _name(self, reference: str, user: Outline) -> str:
        if not reference or ":" in reference:
            return reference
        name, beside = slug(reference), paths.parent(place_of(user))
        return self.by_neighbour.get((beside, name)) or self.by_name.get(name, reference)


def check_renames(pin: Pin, skills: list[Outline]) -> None:
    """`skills` are all that the library has, under its own names."""
    names = Names({skill.name: skill for skill in skills})
    renamed = {slug(old) for old in pin.renames if "/" not in old}
    moved = {paths.normal(pin.folder, old) for old in pin.renames if "/" in old}
    places = set(map(place_of, skills))
    staying = {one.name for one in skills if one.name not in renamed and place_of(one) not in moved}
    for old, new in pin.renames.items():
        if "/" in old:
            is_there = paths.normal(pin.folder, old) in places
        else:
            is_there = ":" not in old and slug(old) in names.skills
        if not is_there:
            message = f"`as` has `{old}`, which is no skill of {pin.git} at {pin.commit[:12]}"
            advice = names.suggest(old, "give a skill's name, or its folder from the top")
            raise SkillcError(error("unknown-skill", message, None, advice))
        if new in staying:
            message = f"`{old}` cannot be called `{new}`, as another skill of {pin.git} is"
            raise SkillcError(error("duplicate-name", message, None, "choose another name"))

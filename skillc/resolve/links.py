"""What the links in an author's text mean: a skill, one of its files, or a file of the project."""

from functools import cache, cached_property

from skillc import paths
from skillc.ir import SKILL_FILE, OuterLink, Outline, Record


class Target(Record, frozen=True):
    """What a link that leaves a skill's folder leads to."""

    skill: str = ""  # empty: a file of the project, which stays where it is
    path: str = ""  # in that skill's folder; SKILL.md is its text


def own_link_targets(skill: Outline) -> dict[str, Target]:
    """Each path in the sources that a link can name to reach the skill or one of its files."""
    origin, name = skill.origin, skill.name
    targets = {origin.path: Target(name, SKILL_FILE)}
    if origin.folder is not None:
        targets[origin.folder] = Target(name)
        targets[paths.join(origin.folder, SKILL_FILE)] = Target(name, SKILL_FILE)
        for asset in skill.assets:
            for path in (asset.path, *paths.parents(asset.path)):
                targets[paths.join(origin.folder, path)] = Target(name, path)
    return targets


class LinkTargets:
    def __init__(self, skills: dict[str, Outline], built: set[str]) -> None:
        self.skills, self.built = skills, built
        self._targets_of = cache(lambda name: own_link_targets(skills[name]))

    @cached_property
    def _owners(self) -> dict[str, str]:
        """Each built skill, by its folder or lone file."""
        origins = {name: skill.origin for name, skill in self.skills.items() if name in self.built}
        return {origin.folder or origin.path: name for name, origin in origins.items()}

    def find(self, link: OuterLink) -> Target | None:
        if link.real is None:
            return self._as_installed(link.written)
        for path in (link.real, *paths.parents(link.real)):
            if owner := self._owners.get(path):
                return self._targets_of(owner).get(link.real) or self.in_sources(link)
        return self.in_sources(link)

    def in_sources(self, link: OuterLink) -> Target | None:
        return None if link.real is None else Target("", link.real)

    def _as_installed(self, written: str) -> Target | None:
        """`../NAME/SKILL.md` is right in the output, whatever the sources look like."""
        up, name, inside = [*paths.normal("", written).split("/", 2), "", ""][:3]
        if up != ".." or name not in self.built:
            return None
        if inside in ("", SKILL_FILE):
            return Target(name, inside)
        return self._targets_of(name).get(f"{self.skills[name].origin.folder}/{inside}")

"""The items that a project or package declares, by name."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, error
from skillc.engine.scan.sources import Source
from skillc.equipment import Equipment
from skillc.frontends.skills import broken
from skillc.ir import Outline


class Declarations(Struct, frozen=True):
    skills: dict[str, Outline]
    sources: list[Source]
    diagnostics: list[Diagnostic]
    on_request: set[str] = set()  # built only when another skill requires them
    equipment: dict[str, Equipment] = {}  # by key, such as `mcp:tracker`

    def outlines(self) -> dict[str, Outline]:
        """Of every kind, by key."""
        return self.skills | {key: item.common for key, item in self.equipment.items()}

    def with_sources(self, sources: list[Source]) -> "Declarations":
        """Their names must be free."""
        skills = self.skills | {skill.key: skill for one in sources for skill in one.skills}
        equipment = self.equipment | {item.key: item for one in sources for item in one.equipment}
        skills, sources = dict(sorted(skills.items())), self.sources + sources
        return replace(self, skills=skills, sources=sources, equipment=equipment)


def declarations_in(
    sources: list[Source], groups: Iterable[Outline], configured: Iterable[Equipment] = ()
) -> Declarations:
    """`groups` and `configured` are what the configuration declares."""
    named: dict[str, Outline] = {}
    found = []
    for skill in (*(skill for source in sources for skill in source.skills), *groups):
        first = named.setdefault(skill.key, skill)
        if first is not skill:
            found.append(_duplicate("skills", first, skill))
            named[skill.key] = broken(first)
    equipment: dict[str, Equipment] = {}
    for item in (*(item for source in sources for item in source.equipment), *configured):
        earlier = equipment.setdefault(item.key, item)
        if earlier is not item:
            found.append(_duplicate("items", earlier.common, item.common))
            equipment[item.key] = replace(earlier, common=broken(earlier.common))
    return Declarations(dict(sorted(named.items())), sources, found, equipment=equipment)


def _duplicate(what: str, first: Outline, second: Outline) -> Diagnostic:
    other = first.origin.span()
    message = f"two {what} are written as `{second.key}`"
    notes = [f"the other is at {other.path}:{other.line}"]
    return error("duplicate-name", message, second.origin.span(), "rename one", notes)

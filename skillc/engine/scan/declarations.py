"""The skills that a project or package declares, by name."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, error
from skillc.engine.scan.sources import Source
from skillc.frontends.skills import broken
from skillc.ir import Outline


class Declarations(Struct, frozen=True):
    skills: dict[str, Outline]
    sources: list[Source]
    diagnostics: list[Diagnostic]
    on_request: set[str] = set()  # built only when another skill requires them

    def with_sources(self, sources: list[Source]) -> "Declarations":
        """Their names must be free."""
        skills = self.skills | {skill.key: skill for one in sources for skill in one.skills}
        return replace(self, skills=dict(sorted(skills.items())), sources=self.sources + sources)


def declarations_in(sources: list[Source], groups: Iterable[Outline]) -> Declarations:
    """`groups` are the combinations and workflows of the configuration."""
    named: dict[str, Outline] = {}
    found = []
    for skill in (*(skill for source in sources for skill in source.skills), *groups):
        first = named.setdefault(skill.key, skill)
        if first is not skill:
            other = first.origin.span()
            message = f"two skills are written as `{skill.name}`"
            notes = [f"the other is at {other.path}:{other.line}"]
            found.append(error("duplicate-name", message, skill.origin.span(), "rename one", notes))
            named[skill.key] = broken(first)
    return Declarations(dict(sorted(named.items())), sources, found)

"""The skills that a project or package declares, by name, and which of them it wants built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic, error, warning
from skillc.engine.project.loading import Project, Scope
from skillc.engine.scan.exclusions import SourceRoot
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.sources import Source
from skillc.frontends.skills import broken
from skillc.ir import OuterLink, Skill
from skillc.resolve.links import Target, own_link_targets
from skillc.resolve.model import Names

if TYPE_CHECKING:
    from skillc.engine.scan.libraries import PinnedLibrary


class Declarations(Struct, frozen=True):
    skills: dict[str, Skill]
    sources: list[Source]
    on_request: set[str]  # built only when another skill requires them
    diagnostics: list[Diagnostic]


def gather(
    project: Project, scope: Scope, roots: list[SourceRoot], scanner: Scanner
) -> Declarations:
    sources = scanner.scan(roots)
    skills, found = by_name(
        [*(skill for source in sources for skill in source.skills), *scope.groups]
    )
    own = Declarations(skills, sources, set(), found)
    if not scope.config.libraries:
        return own
    from skillc.engine.scan.libraries import pinned_libraries

    return _joined(own, pinned_libraries(scope.config, scanner))


def by_name(skills: list[Skill]) -> tuple[dict[str, Skill], list[Diagnostic]]:
    named: dict[str, Skill] = {}
    found = []
    for skill in skills:
        first = named.setdefault(skill.name, skill)
        if first is not skill:
            other = first.origin.span()
            message = f"two skills are written as `{skill.name}`"
            notes = [f"the other is at {other.path}:{other.line}"]
            found.append(error("duplicate-name", message, skill.origin.span(), "rename one", notes))
            named[skill.name] = broken(first)
    return dict(sorted(named.items())), found


class _Offer(Struct, frozen=True):
    skill: Skill
    library: PinnedLibrary
    by_name: bool


def _joined(own: Declarations, libraries: list[PinnedLibrary]) -> Declarations:
    """A name is the project's own, else the library's that was asked for it, else the first's."""
    offers = []
    for library in libraries:
        named = set(Names({skill.name: skill for skill in library.skills}).found(library.pin.asked))
        offers += [_Offer(skill, library, skill.name in named) for skill in library.skills]
    taken: dict[str, _Offer] = {}
    overridden: dict[str, Target] = {}
    found = [*own.diagnostics]
    for offer in sorted(offers, key=lambda offer: not offer.by_name):
        name = offer.skill.name
        if name in own.skills or taken.setdefault(name, offer) is not offer:
            overridden |= own_link_targets(offer.skill)
            found += [_clash(taken[name], offer)] if name in taken else []
    skills = own.skills | {name: _relinked(one.skill, overridden) for name, one in taken.items()}
    origins = {offer.skill.origin.path for offer in taken.values()}
    sources = [
        one for library in libraries for one in library.sources if one.origin.path in origins
    ]
    asked = {
        n for library in libraries for n, pin in library.pin.skills.items() if not pin.required
    }
    return Declarations(
        dict(sorted(skills.items())), [*own.sources, *sources], taken.keys() - asked, found
    )


def _clash(first: _Offer, second: _Offer) -> Diagnostic:
    name, one, other = first.skill.name, first.library.pin.git, second.library.pin.git
    message, span = f"both {one} and {other} have `{name}`", second.skill.origin.span()
    if second.by_name:
        return error("duplicate-name", message, span, "keep it in the `skills` of only one")
    advice = "to choose, name it in the `skills` of one library"
    return warning("shadowed-skill", f"{message}; the former's is built", span, advice)


def _relinked(skill: Skill, overridden: dict[str, Target]) -> Skill:
    """A link to a skill that was overridden leads to the one that took its place."""

    def moved(link: OuterLink) -> OuterLink:
        target = overridden.get(link.real or "")
        if target is None:
            return link
        return replace(link, real=None, written=paths.join(f"../{target.skill}", target.path))

    return replace(skill, links=tuple(map(moved, skill.links))) if skill.links else skill


def unshipped_link(skill: Skill, link: OuterLink) -> Diagnostic:
    message = (
        f"`{skill.name}` links to `{link.written}`, which is only in the fetched copy of its "
        "library, so in a fresh clone the link leads nowhere"
    )
    advice = "run `skillc update --locked` in each clone; if it is a skill, `skillc add` that too"
    return warning("unshipped-link", message, link.span, advice)

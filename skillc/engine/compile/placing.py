"""What a skill's text says of others: where its relations and its links lead."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from skillc import paths
from skillc.backends.body import Neighbour, RenderContext
from skillc.diagnostics import warning
from skillc.engine.cache.memo import fingerprint
from skillc.engine.root import LIBRARIES
from skillc.engine.scan.declarations import unshipped_link
from skillc.ir import OuterLink, Skill
from skillc.resolve.links import LinkTargets, Target
from skillc.resolve.model import NO_RELATIONS

if TYPE_CHECKING:
    from skillc.engine.compile.scopes import CompiledScope


def surroundings(
    scope: CompiledScope, skill: Skill, links: LinkTargets
) -> tuple[RenderContext, str]:
    """With a digest of them, for the skill's recipe."""
    site, relations = scope.place(skill.name).site, scope.relations(skill.name)
    if not skill.links and relations is NO_RELATIONS:
        return RenderContext(site), ""
    targets = {link.path: to for link in skill.links if (to := _target(scope, skill, link, links))}
    names = relations.neighbours().union(to.skill for to in targets.values() if to.skill)
    neighbours = {name: _neighbour(scope, name) for name in sorted(names)}
    facts = [
        (name, scope.place(name).key, one.source, one.manual, one.runnable)
        for name, one in neighbours.items()
    ]
    key = fingerprint((relations, targets, facts))
    return RenderContext(site, relations, neighbours, targets), key


def _target(
    scope: CompiledScope, skill: Skill, link: OuterLink, links: LinkTargets
) -> Target | None:
    target = links.find(link)
    if target and target.skill and not scope.place(target.skill).site.all_places():
        target = links.in_sources(link)
    if not target:
        message = f"`{skill.name}` links to `{link.written}`, which does not exist"
        if link.is_ignored:
            message = f"`{skill.name}` links to `{link.written}`, which git ignores"
        advice = "correct it, or add the file"
        scope.report([warning("broken-link", message, link.span, advice)], skill)
    elif not target.skill and paths.is_within(target.path, LIBRARIES):
        scope.report([unshipped_link(skill, link)], skill)
    return target


def _neighbour(scope: CompiledScope, name: str) -> Neighbour:
    other, site = scope.skills[name], scope.place(name).site
    if name in scope.unsound:
        site = replace(site, places=())
    source = "" if site.all_places() else other.origin.path
    return Neighbour(site, source, other.activation == "manual", bool(other.execution_strategy))

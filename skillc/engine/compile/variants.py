"""Places a skill whose text differs by tool: one group of tools after another."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillc.backends.body import Neighbour, is_structured
from skillc.backends.placement import Layout
from skillc.backends.sites import Site, Sites, Variant, ranked_folders
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.backends.variants import Group, grouped
from skillc.checks.reach import check_layout
from skillc.diagnostics import Diagnostic, Span, quoted, warning
from skillc.engine.compile.resolving import ResolvedScope
from skillc.frontends.spans import KEY_MARK
from skillc.ir import Outline, Skill


class PlacedGroup(Struct):
    group: Group
    layout: Layout
    site: Site


def groups_of(scope: ResolvedScope, name: str, tools: list[Tool]) -> list[Group]:
    """These tools, by the text that each needs of a skill. They need not be among the targets."""
    registry, given = scope.project.registry, scope.request.variables
    groups = grouped(scope.declared[name], tools, registry, scope.config, given)
    if scope.relations(name).demoted:
        for group in groups:
            if group.skill.activation != "manual":
                group.skill = replace(group.skill, activation="auto")
    return groups


def place_groups(
    groups: list[Group], sites: Sites, above: Site | None, overridden: Site | None
) -> list[PlacedGroup]:
    """A place holds one text, so each group has only the places that the earlier ones left."""
    placed: list[PlacedGroup] = []
    taken: tuple[str, ...] = ()
    for group in groups:
        activation, names = group.skill.activation, frozenset(tool.name for tool in group.tools)
        inherited = above and above.variant_for(group.tools[0].name).site
        layouts = sites.layouts(activation, names, inherited, overridden, taken)
        site = sites.site(layouts, activation, inherited)
        if placed:
            site = replace(site, store=sites.store_for(group.tools[0]))
        placed.append(PlacedGroup(group, layouts[-1], site))
        taken += tuple(layouts[-1].places)
    return placed


def joined_site(placed: list[PlacedGroup], above: Site | None) -> Site:
    """Others link to it as to any skill. Its own texts are rendered by variant."""
    variants = []
    for one in placed:
        tools = tuple(tool.name for tool in one.group.tools)
        variants.append(Variant(one.site, tools, one.group.reading, one.group.skill.activation))
    places = tuple(place for one in placed for place in one.site.places)
    return replace(placed[0].site, places=places, inherited=above, variants=tuple(variants))


def joined_layout(placed: list[PlacedGroup]) -> Layout:
    layout = Layout()
    for one in placed:
        layout.places.update(one.layout.places)
        layout.served.update(one.layout.served)
        layout.entries.update(one.layout.entries)
        layout.hidden.extend(one.layout.hidden)
        for tool, seen in one.layout.seen.items():
            layout.seen[tool] = (*layout.seen.get(tool, ()), *seen)
    return layout


def by_place(neighbour: Neighbour, readers: Layout) -> Neighbour:
    """With the variant to link to from each place of another skill, whose layout is `readers`."""
    found: dict[str, Neighbour] = {}
    for variant in neighbour.site.variants:
        own = replace(neighbour, site=variant.site, manual=variant.activation == "manual")
        for tool in variant.tools:
            if tool in readers.served and variant.site.all_places():
                found.setdefault(readers.served[tool], own)
    return replace(neighbour, by_place=found)


def check_groups(
    placed: list[PlacedGroup], tools: list[Tool], listed: set[tuple[str, str]]
) -> Iterator[Diagnostic]:
    """`listed` are the tools whose settings skillc extends, each with the file that it adds."""
    titles = {tool.name: tool.title for tool in tools}
    meant = {tool.name for one in placed for tool in one.group.tools}
    for own in placed:
        unserved = []
        for tool in own.group.tools:
            others = [one for one in placed if one is not own and _finds(tool, one.layout, listed)]
            if not others and tool.name in own.layout.unserved:
                unserved.append(tool.name)
            yield from _check_apart(tool, own, others, listed)
        leaked = [name for name in own.layout.leaked if name not in meant]
        layout, skill = replace(own.layout, unserved=unserved, leaked=leaked), own.group.skill
        yield from check_layout(replace(layout, hidden=[]), skill.activation, titles, skill.origin)


def check_has_text(skill: Skill, variant: Variant) -> Iterator[Diagnostic]:
    """`skill` is as the variant has it. A condition takes out text, and never the skill."""
    has_fragments = any(part.text.strip() for part in skill.fragments)
    if skill.conditions and not (skill.instructions or has_fragments or is_structured(skill)):
        whom = f" for {quoted(variant.tools)}" if variant.tools else ""
        message = f"the conditions of `{skill.name}` leave only its description{whom}"
        advice = "to give a skill to some tools alone, name them under `targets`"
        yield warning("no-text", message, skill.conditions[0].span, advice)


def _finds(tool: Tool, layout: Layout, listed: set[tuple[str, str]]) -> str:
    """The place where a tool comes upon a text that is not for it. Empty if there is none."""
    if tool.name in layout.leaked:
        return layout.seen[tool.name][0]
    return next((path for path in layout.places if (tool.name, path) in listed), "")


def _check_apart(
    tool: Tool, own: PlacedGroup, others: list[PlacedGroup], listed: set[tuple[str, str]]
) -> Iterator[Diagnostic]:
    skill, served = own.group.skill, own.layout.served.get(tool.name)
    for other in others:
        place = _finds(tool, other.layout, listed)
        is_skill = other.layout.places.get(place, SKILL_FORM) == SKILL_FORM
        are_rivals = is_skill and own.layout.places.get(served or "") == SKILL_FORM
        if not own.group.differs_for(other.group, tool):
            continue
        if served and are_rivals and _surely_prefers(tool, served, place):
            continue
        whose = ", ".join(one.title for one in other.group.tools)
        text = f"the text of `{skill.name}` that is for {whose}, in {place}"
        if not served:
            message = f"{tool.title} gets {text}, and not its own"
        elif are_rivals and tool.merges_copies:
            message = f"{tool.title} may take {text}, in place of its own in {served}"
        else:
            message = f"{tool.title} gets {text}, as well as its own in {served}"
        advice = "no layout keeps them apart; word both texts so that either tool can follow them"
        yield warning("shared-folder", message, _first_difference(skill), advice)


def _surely_prefers(tool: Tool, own: str, other: str) -> bool:
    """Some tools take whichever copy of a name they happen to read last."""
    loading, folders = tool.loading, tool.project.skills
    if not (loading.picks_winner or loading.prefers) or not {own, other} <= set(folders):
        return False
    ranked = ranked_folders(tool, folders)
    return ranked.index(own) < ranked.index(other)


def _first_difference(skill: Outline) -> Span:
    if skill.conditions:
        return skill.conditions[0].span
    return skill.origin.span(f"overrides.{next(iter(skill.overrides))}{KEY_MARK}")

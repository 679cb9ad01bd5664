"""A rule in place, for the editions of a tool that read neither it nor a copy of it."""

from msgspec.structs import replace

from skillc.backends.placement import Holders, Layout
from skillc.backends.sites import Place, Site, Sites
from skillc.backends.tools import Tool
from skillc.ir import Activation


def with_pointers_for_editions(
    site: Site,
    layout: Layout,
    sites: Sites,
    tools: list[Tool],
    activation: Activation,
    holders: Holders,
) -> Site:
    """A copy would give the tool's other editions the text twice. A block is left out too: the
    edition that reads nothing else opens no files."""
    if sites.folder or activation not in ("always", "files"):
        return site
    places = {place.local: place for place in site.places}
    for tool in tools:
        reads = sites.placers[-1].reads[tool.name]
        has = [place for name, place in holders.places if name == tool.name]
        has += layout.seen.get(tool.name, ())
        if not has:
            continue
        options, _ = reads.options(activation)
        for local, name in options.items():
            form = sites.registry.form(name)
            is_free = local not in places and local not in holders.barred and not form.is_shared
            if is_free and reads.missing([*has, local]) != reads.missing(has):
                places[local] = Place(local, local, form, pointer="words")
                has.append(local)
    return replace(site, places=tuple(places.values()))

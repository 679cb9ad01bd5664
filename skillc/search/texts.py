"""A compiled skill as one text with its files, for an agent that is none of the tools."""

from typing import NamedTuple

from msgspec.structs import replace

from skillc.engine.compile import CompiledScope, writer_of


class Compiled(NamedTuple):
    text: str
    generated: dict[str, str]  # sections that became files of their own


def compiled(scope: CompiledScope, name: str) -> Compiled:
    """Renders a skill as for a skills folder, where its links are plain paths of its files."""
    scope = writer_of(scope, name)
    entry = scope.entries[name]
    site = entry.context.site
    place = replace(next(iter(site.folders()), site.store), limits=())
    plain = replace(site, places=(place,), manual_files=(), variants=())
    context = replace(entry.context, site=plain)
    _, rendering = scope.render(entry.declared, context)
    return Compiled(rendering.texts[0].body, rendering.generated)

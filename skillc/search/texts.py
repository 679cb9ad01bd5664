"""A compiled skill as one text with its files, for an agent that is none of the tools."""

from typing import NamedTuple

from msgspec.structs import replace

from skillc.engine.compile import CompiledScope, writer_of
from skillc.frontends.spellings import WORDS


class Compiled(NamedTuple):
    text: str
    generated: dict[str, str]  # sections that became files of their own
    file: str  # the text with its frontmatter


def compiled(scope: CompiledScope, name: str, in_words: bool = False) -> Compiled:
    """Renders a skill as for a skills folder, where its links are plain paths of its files.

    With `in_words`, it has nothing that only some tool would fill in.
    """
    scope = writer_of(scope, name)
    entry = scope.entries[name]
    site = entry.context.site
    place = replace(next(iter(site.folders()), site.store), limits=())
    if in_words:
        place = replace(place, spellings=(WORDS,))
    plain = replace(site, places=(place,), manual_files=(), variants=())
    context = replace(entry.context, site=plain)
    _, rendering = scope.render(entry.declared, context)
    return Compiled(rendering.texts[0].body, rendering.generated, rendering.texts[0].content)

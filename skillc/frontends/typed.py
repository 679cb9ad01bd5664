"""Frontmatter as its author typed it, so that a formatter treats source and output alike."""

from skillc import lazy
from skillc.frontends.nodes import Node, as_yaml
from skillc.ir import TypedEntry

# Anchors, aliases, tags and tabs, which not every tool reads; `---`, at which some stop; comments,
# which skillc may read as text; kept blank lines; and what YAML 1.1 and 1.2 disagree about.
_UNPORTABLE = lazy.pattern(
    r"[&*!#\t\x7f-\x9f\u2028\u2029\ufeff<+-]"
    r"(?:(?<=[\s:,\[{][&*!])|(?<=\s#)|(?<=[^&*!#<+-])|(?<=-)--|(?<=<)<|(?<=[|>\d]\+)\d?\n)"
)


def typed_entries(header: str, entries: dict[str, Node]) -> dict[str, TypedEntry]:
    """The source text of each key that all tools parse as skillc does, without comments."""
    lines = header.split("\n")
    starts = [node.key.line - 1 for node in entries.values() if node.key and node.key.column == 1]
    if len(starts) < len(entries) or starts != sorted(set(starts)):
        return {}
    found, is_portable = {}, not _UNPORTABLE.search(header)
    for name, start, end in zip(entries, starts, [*starts[1:], len(lines)], strict=True):
        while lines[end - 1][:1] in ("", "#"):
            end -= 1
        text = "\n".join(lines[start:end]) + "\n"
        if is_portable or not _UNPORTABLE.search(text):
            found[name] = TypedEntry(text, as_yaml(entries[name]))
    return found

"""The index of skills, for a system prompt."""

from bisect import bisect_left
from typing import NamedTuple

from skillc.backends.filters import Words
from skillc.backends.templates import Templates
from skillc.config import IndexFormat
from skillc.text import estimate_tokens, shorten

INDEX_FILE = ".agents/skills-index.md"
_SHORTEST_DESCRIPTION = 30
_NAMED_IN_NOTICE = 5


class IndexEntry(NamedTuple):
    name: str
    description: str
    location: str  # from the project's or package's folder
    priority: int = 0


class Index(NamedTuple):
    text: str
    shortened: int
    left_out: list[str]


def render_index(
    entries: list[IndexEntry],
    format: IndexFormat,
    budget: int | None,
    templates: Templates,
    say: Words,
) -> Index:
    """Over its budget of tokens, descriptions shrink evenly, and then the lowest priorities go."""
    by_worth = sorted(entries, key=lambda entry: (-entry.priority, entry.name))

    def attempt(longest: int | None, kept: int) -> Index:
        shown, left_out = sorted(by_worth[:kept]), sorted(entry.name for entry in by_worth[kept:])
        shortened = 0
        if longest:
            cut = [
                entry._replace(description=shorten(entry.description, longest)) for entry in shown
            ]
            shortened = sum(a != b for a, b in zip(cut, shown, strict=True))
            shown = cut
        notices = [say["index_shortened"].format(shortened)] if shortened else []
        if left_out:
            named = left_out
            if len(named) > _NAMED_IN_NOTICE:
                named = [*named[:_NAMED_IN_NOTICE], "…"]
            notices.append(say["index_left_out"].format(len(left_out), say["comma"].join(named)))
        values = {"entries": shown, "shortened": shortened, "left_out": left_out, "say": say}
        text = templates.render(f"index.{format}.j2", values | {"notice": " ".join(notices)})
        return Index(text, shortened, left_out)

    def is_over(index: Index) -> bool:
        return budget is not None and estimate_tokens(index.text) > budget

    # No entry takes fewer than four tokens, which bounds the work on a large library.
    most = len(entries) if budget is None else min(len(entries), budget // 4)
    if most == len(entries) and not is_over(whole := attempt(None, most)):
        return whole
    if most < len(entries) or is_over(attempt(_SHORTEST_DESCRIPTION, most)):
        counts = range(1, most + 1)
        kept = bisect_left(counts, True, key=lambda n: is_over(attempt(_SHORTEST_DESCRIPTION, n)))
        return attempt(_SHORTEST_DESCRIPTION, kept)
    lengths = range(_SHORTEST_DESCRIPTION, max(len(entry.description) for entry in entries) + 1)
    fitting = bisect_left(lengths, True, 1, key=lambda n: is_over(attempt(n, most)))
    return attempt(lengths[fitting - 1], most)

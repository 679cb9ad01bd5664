"""What a tool would miss, cut or see twice under a layout."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from heapq import nsmallest
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from skillc import lazy
from skillc.backends.defuse import MENTION
from skillc.backends.placement import Layout, Purpose
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.diagnostics import Diagnostic, Severity, Span, note, warning
from skillc.frontends.spans import Locate, bodies
from skillc.ir import Origin, Outline, Skill
from skillc.markdown import first_outside_code
from skillc.text import count, estimate_tokens

_DROPPED = lazy.pattern(MENTION.pattern + r"(?!\S*\.md)")  # `@notes.md` is meant as an import
_LARGEST_NAMED = 3
_WHAT = {
    "auto": "on-demand skills",
    "always": "always-on text",
    "files": "rules by file glob",
    "manual": "manual skills",
    "index": "the index",
}


class Listing(Struct, frozen=True):
    """The skills that a tool lists to its model."""

    skills: int
    characters: int
    described: int  # how many descriptions fit
    named: int  # how many are listed at all


def listing(tool: Tool, entries: list[tuple[str, str]]) -> Listing:
    """`entries` are names with their descriptions."""
    limits = tool.limits
    sizes = [len(name) + len(text) + limits.listing_entry for name, text in entries]
    described = _fitting(sizes, limits.listing) if tool.lists == "descriptions" else 0
    rest = [len(name) + limits.name_entry for name, _ in entries[described:]]
    return Listing(len(sizes), sum(sizes), described, described + _fitting(rest, limits.names))


def listing_tokens(tool: Tool, entries: list[tuple[str, str]]) -> int:
    """Of the part that fits."""
    if tool.lists == "nothing":
        return 0
    listed = listing(tool, entries)
    described = [f"{name} {text}" for name, text in entries[: listed.described]]
    named = [name for name, _ in entries[listed.described : listed.named]]
    return estimate_tokens(" ".join([*described, *named]))


def _fitting(sizes: list[int], room: int) -> int:
    return bisect_right(list(accumulate(sizes)), room) if room else len(sizes)


def is_listed(skill: Outline, layout: Layout, tool: Tool) -> bool:
    if skill.activation == "manual" and tool.name not in layout.exposed:
        return False
    if tool.name in layout.holders and skill.origin.folder is not None:
        return True
    for path in layout.seen.get(tool.name, ()):
        if layout.places.get(path, SKILL_FORM) == SKILL_FORM:
            return True
    return False


def fits(tool: Tool, listed: Listing) -> bool:
    return (listed.described if tool.lists == "descriptions" else listed.named) == listed.skills


def is_loss(tool: Tool, listed: Listing) -> bool:
    """The room is an estimate, and a skill that shows by name can still be chosen."""
    is_mostly_bare = 2 * listed.described < listed.skills
    return not fits(tool, listed) and (listed.named < listed.skills or is_mostly_bare)


def check_listing(
    tool: Tool, entries: list[tuple[str, str]], has_indexes: bool
) -> Iterator[Diagnostic]:
    """`entries` are names with their descriptions."""
    if fits(tool, listed := listing(tool, entries)):
        return
    of_all, notes = f"of {count(listed.skills, 'skill')}", list[str]()
    advice = "put `listing: true` in skillc.yaml, and the skills go behind a few indexes;"
    advice += " or `enable` fewer"
    if has_indexes:
        advice = "`listing` moves no skill that is kept, in place, chosen by glob, or differs by"
        advice += " tool; have fewer of those, or shorten their descriptions"
    if listed.named < listed.skills:
        message = f"{tool.title} lists only about {listed.named:,} {of_all} to its model"
    else:
        shown = f"the descriptions of about {listed.described:,} {of_all}"
        message = f"{tool.title} has room for {shown}; the rest show by name"
    if tool.lists == "descriptions":
        largest = nsmallest(_LARGEST_NAMED, entries, key=lambda one: (-len(one[1]), one[0]))
        sizes = ", ".join(f"`{name}` ({len(text):,})" for name, text in largest)
        notes.append(f"the largest descriptions, in characters: {sizes}")
    severity: Severity = "warning" if is_loss(tool, listed) else "note"
    yield Diagnostic(severity, "listing-budget", message, None, advice, tuple(notes))


def without_merged(layout: Layout, tools: list[Tool], files: dict[str, dict[str, str]]) -> Layout:
    """A tool that sends equal files once sees nothing twice in them.

    `files` are the sections of those shared files that hold nothing else, by place.
    """
    merging = {tool.name for tool in tools if tool.loading.merges_texts}
    twice = []
    for name in layout.twice:
        seen = layout.seen[name]
        texts = {tuple(files[place].items()) for place in seen if place in files}
        is_each_once = len(files.keys() & seen) == len(seen)  # an import is never merged
        if not (name in merging and is_each_once and len(texts) == 1):
            twice.append(name)
    return replace(layout, twice=twice)


def check_layout(
    layout: Layout, purpose: Purpose, titles: dict[str, str], origin: Origin | None
) -> Iterator[Diagnostic]:
    """`origin` is that of the first skill with this layout."""

    def named(tools: list[str]) -> str:
        return ", ".join(titles[name] for name in tools)

    what = _WHAT[purpose]
    span = origin.span("globs" if purpose == "files" else "activation") if origin else None
    if layout.unserved:
        message = f"there is no place for {what} that reaches {named(layout.unserved)}"
        yield warning("out-of-reach", message, span, "`skillc targets NAME` shows what it reads")
    if layout.exposed:
        message = f"{named(layout.exposed)} cannot be kept from listing {what}"
        message += ", so their descriptions say to wait for a request"
        yield note("nearest-form", message, span)
    if nearest := [name for name in layout.nearest if name not in layout.exposed]:
        message = f"{what} reach {named(nearest)} as skills whose descriptions say when they apply"
        yield note("nearest-form", message.replace("text reach", "text reaches"), span)
    if layout.twice and purpose != "manual":
        message = f"{named(layout.twice)} will see {what} twice; no layout avoids that"
        yield note("seen-twice", message, span, "`skillc targets NAME` shows where")
    if layout.leaked:
        message = f"{named(layout.leaked)} will see a skill that is not for it, in a shared place"
        advice = "no folder reaches only the skill's `targets`"
        yield warning("shared-folder", message, origin.span("targets") if origin else None, advice)
    for new, old, tool in layout.hidden:
        message = f"{titles[tool]} does not read {old} once {new} exists, so {new} sends it there"
        yield warning("hidden-file", message, Span(old), f"move the text of {old} into {new}")


def check_mentions(
    skill: Outline, text: str, tools: list[Tool], whole: Callable[[], Skill], locate: Locate
) -> Iterator[Diagnostic]:
    """`text` is the skill's section of an always-on file."""
    tools = [tool for tool in tools if tool.drops_mentions]
    if not tools or not (found := first_outside_code(_DROPPED, text)):
        return
    span, word = skill.origin.span("instructions"), f"@{found[1][:40]}"
    for body in reversed(bodies(whole())):
        if (typed := first_outside_code(_DROPPED, body.text)) and typed[1] == found[1]:
            span = locate(body, typed.start(), typed.end(1))
    for tool in tools:
        message = f"{tool.title} takes `{word}` in `{skill.name}` for a file, and drops the word"
        yield warning("dropped-mention", message, span, "put it in backticks")


def check_context(skill: Outline, tools: list[Tool]) -> Iterator[Diagnostic]:
    needed = skill.model_hint.min_context if skill.model_hint else 0
    if small := [tool for tool in tools if tool.limits.context < needed]:
        sizes = ", ".join(f"{tool.title} ({tool.limits.context:,})" for tool in small)
        wanted = f"{needed:,} tokens of context"
        message = f"`{skill.name}` needs {wanted}, more than is usual in {sizes}"
        advice = "limit its `targets`, or make it need less"
        yield warning("small-context", message, skill.origin.span("model_hint.min_context"), advice)

"""What a tool would miss, cut or see twice under a layout."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from msgspec import Struct

from skillc.backends.defuse import MENTION
from skillc.backends.placement import Layout, Purpose
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, Span, note, warning
from skillc.ir import Outline
from skillc.markdown import Code
from skillc.text import count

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


def _fitting(sizes: list[int], room: int) -> int:
    return bisect_right(list(accumulate(sizes)), room) if room else len(sizes)


def check_listing(tool: Tool, listed: Listing) -> Iterator[Diagnostic]:
    of_all = f"of {count(listed.skills, 'skill')}"
    advice = "`enable` fewer, make some manual, or use `skillc serve`"
    if listed.named < listed.skills:
        message = f"{tool.title} lists only about {listed.named:,} {of_all} to its model"
        yield warning("listing-budget", message, None, advice)
    elif tool.lists == "descriptions" and listed.described < listed.skills:
        shown = f"the descriptions of about {listed.described:,} {of_all}"
        message = f"{tool.title} has room for {shown}; the rest show by name"
        yield warning("listing-budget", message, None, advice)


def check_layout(
    layout: Layout, purpose: Purpose, titles: dict[str, str], span: Span | None
) -> Iterator[Diagnostic]:
    """`span` is that of the first skill with this layout."""

    def named(tools: list[str]) -> str:
        return ", ".join(titles[name] for name in tools)

    what = _WHAT[purpose]
    if layout.unserved:
        message = f"there is no place for {what} that reaches {named(layout.unserved)}"
        yield warning("out-of-reach", message, span, "`skillc targets NAME` shows what it reads")
    if layout.exposed:
        message = f"{named(layout.exposed)} cannot be kept from listing {what}"
        yield note(
            "nearest-form", f"{message}, so their descriptions say to wait for a request", span
        )
    if nearest := [name for name in layout.nearest if name not in layout.exposed]:
        message = f"{what} reach {named(nearest)} as skills whose descriptions say when they apply"
        yield note("nearest-form", message.replace("text reach", "text reaches"), span)
    if layout.twice and purpose != "manual":
        message = f"{named(layout.twice)} will see {what} twice; no layout avoids that"
        yield note("seen-twice", message, span, "`skillc targets NAME` shows where")
    if layout.leaked:
        message = f"{named(layout.leaked)} will see a skill that is not for it, in a shared place"
        yield warning(
            "shared-folder", message, span, "no folder reaches only the skill's `targets`"
        )
    for new, old, tool in layout.hidden:
        message = f"{titles[tool]} does not read {old} once {new} exists, so {new} sends it there"
        yield warning("hidden-file", message, Span(old), f"move the text of {old} into {new}")


def check_mentions(skill: Outline, text: str, tools: list[Tool]) -> Iterator[Diagnostic]:
    """`text` is the skill's section of an always-on file. `@notes.md` is meant as an import."""
    found = [match for match in MENTION.finditer(text) if ".md" not in match[1]]
    code = Code(text) if found else ()
    if word := next((f"@{match[1][:40]}" for match in found if match.start() not in code), None):
        for tool in (tool for tool in tools if tool.drops_mentions):
            message = (
                f"{tool.title} takes `{word}` in `{skill.name}` for a file, and drops the word"
            )
            yield warning("dropped-mention", message, skill.origin.span(), "put it in backticks")


def check_context(skill: Outline, tools: list[Tool]) -> Iterator[Diagnostic]:
    needed = skill.model_hint.min_context if skill.model_hint else 0
    if small := [tool for tool in tools if tool.limits.context < needed]:
        sizes = ", ".join(f"{tool.title} ({tool.limits.context:,})" for tool in small)
        message = (
            f"`{skill.name}` needs {needed:,} tokens of context, more than is usual in {sizes}"
        )
        advice = "limit its `targets`, or make it need less"
        yield warning("small-context", message, skill.origin.span("model_hint.min_context"), advice)

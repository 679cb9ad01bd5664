"""What `skillc test --against` and `--without` found, as text."""

from collections import Counter
from typing import get_args

from skillc.cli.results import short_title
from skillc.cli.terminal import paint, print_table, printable
from skillc.live.comparisons import ALL_PROMPTS, Comparison, TokenCost, Verdict
from skillc.text import count

_MOST_ROWS = 60
_ORDER = get_args(Verdict)


def print_comparisons(
    comparisons: list[Comparison], costs: list[TokenCost], ref: str | None, in_full: bool
) -> None:
    headings = {"against": f"{ref} -> now", "without": "without the skill -> with it"}
    for side, tier in dict.fromkeys((one.side, one.tier) for one in comparisons):
        print("\n" + paint(printable(f"{headings[side]}, {tier}"), "bold"))
        _print_group([one for one in comparisons if (one.side, one.tier) == (side, tier)], in_full)
        for cost in costs:
            if cost.side == side and tier == "live":
                print(printable(_cost_line(cost)))


def _print_group(group: list[Comparison], in_full: bool) -> None:
    changed = [one for one in group if in_full or one.verdict != "same"]
    shown = changed
    if len(changed) > _MOST_ROWS and not in_full:
        notable = [
            one for one in changed if one.verdict != "no evidence" or one.test == ALL_PROMPTS
        ]
        kept = set(sorted(notable, key=lambda one: _ORDER.index(one.verdict))[:_MOST_ROWS])
        shown = [one for one in changed if one in kept]
    rows = []
    for one in shown:
        verdict = f"{one.verdict} ({one.detail})" if one.detail else one.verdict
        rows.append([one.skill, short_title(one.test), one.change(), verdict])
    if rows:
        change = "points [95%]" if any(one.interval for one in shown) else "change"
        print_table(rows, ["skill", "test", change, "verdict"])
    if left := len(changed) - len(shown):
        print(f"{count(left, 'row')} not shown; `--all` shows them")
    totals = Counter(one.verdict for one in group if one.test != ALL_PROMPTS)
    print("tests: " + ", ".join(f"{totals[kind]:,} {kind}" for kind in _ORDER if totals[kind]))


def _cost_line(cost: TokenCost) -> str:
    about = "about " if cost.estimated else ""
    line = (
        f"{cost.skill}: {about}{cost.input:+,} tokens in and {cost.output:+,} out for each answer"
    )
    if cost.side == "without" and cost.listed:
        line += f", and about {cost.listed:,} to list it in every session"
    return line

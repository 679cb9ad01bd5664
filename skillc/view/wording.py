"""Items and their changes, in a few words."""

from collections import Counter

from skillc.text import count
from skillc.view.comparing import Change, Comparison
from skillc.view.model import Item

ACTIVATIONS = {"auto": "on demand", "always": "always", "files": "by glob", "manual": "manual"}
_MOST_NAMED = 3


def what_it_is(item: Item) -> tuple[str, str]:
    """A noun that takes a plural, and what follows it."""
    if item.kind == "instructions":
        return ("instruction file", " in subfolders" if item.folder else "")
    if item.kind == "command" or (item.kind == "skill" and item.activation == "manual"):
        return "command", ""
    if item.kind == "skill":
        return "skill", ""
    if item.activation == "always":
        return "always-on rule", ""
    return "rule", f" {ACTIVATIONS[item.activation]}".replace(" manual", " on request")


def counted(items: list[Item]) -> list[str]:
    """As in `7 rules by glob`."""
    numbers = Counter(map(what_it_is, items))
    return [count(number, noun) + rest for (noun, rest), number in sorted(numbers.items())]


def summary(comparison: Comparison) -> list[str]:
    """What changes for one tool. Gains are counted. Losses are named, unless they are many."""
    by_effect: dict[str, list[Change]] = {"added": [], "removed": [], "changed": [], "twice": []}
    for change in comparison.changes:
        by_effect[change.effect].append(change)
    phrases = [f"+ {some}" for some in counted([change.item for change in by_effect["added"]])]
    for sign, effect, remark in (("-", "removed", ""), ("~", "changed", " changed")):
        changes = by_effect[effect]
        if len(changes) > _MOST_NAMED:
            phrases += [f"{sign} {some}{remark}" for some in counted([c.item for c in changes])]
        else:
            phrases += map(in_words, changes)
    phrases += [f"! {some} twice" for some in counted([c.item for c in by_effect["twice"]])]
    if tokens := comparison.added_tokens if phrases else 0:
        more = "more" if tokens > 0 else "fewer"
        phrases.append(f"about {abs(tokens):,} {more} tokens with every request")
    return phrases


def in_words(change: Change) -> str:
    item, before = change.item, change.before
    name = item.label if item.kind == "command" else f"`{item.label}`"
    if not before:
        noun, rest = what_it_is(item)
        what = f"always-on {name}" if item.activation == "always" else f"{noun} {name}{rest}"
        return {"added": f"+ {what}", "removed": f"- {what}"}.get(change.effect, f"! {what} twice")
    said, others = [], []
    for aspect in change.aspects:
        if aspect == "name":
            name = f"/{before.name}"
            said.append(f"is now /{item.name}" if item.is_typed else "can no longer be typed")
        elif aspect == "activation":
            old, new = ACTIVATIONS[before.activation], ACTIVATIONS[item.activation]
            said.append(f"was {old}, and is now {new}")
        elif aspect == "depth":
            said.append("has its files at another depth")
        else:
            others.append(aspect)
    if others:
        said.append(f"differs in its {' and '.join(others)}")
    return f"~ {name} {', '.join(said)}"

"""Items and their changes, in a few words."""

from collections import Counter

from skillc.text import count
from skillc.view.comparing import Change, Comparison
from skillc.view.equipment import wording as equipment_wording
from skillc.view.equipment.wording import Quote
from skillc.view.model import Item

ACTIVATIONS = {"auto": "on demand", "always": "always", "files": "by glob", "manual": "manual"}
_MOST_NAMED = 3
# The sign before each, and the word after it.
_EFFECTS = {
    "added": ("+", ""),
    "removed": ("-", ""),
    "changed": ("~", " changed"),
    "twice": ("!", " twice"),
}


def what_it_is(item: Item) -> tuple[str, str]:
    """A noun that takes a plural, and what follows it."""
    if item.kind == "instructions":
        return ("instruction file", " in subfolders" if item.folder else "")
    if item.kind == "command" or (item.kind == "skill" and item.activation == "manual"):
        return "command", ""
    if item.kind == "skill":
        return "skill", ""
    if item.activation == "always":
        return ("always-on rule", " in subfolders" if item.folder else "")
    if item.activation == "manual":
        return "rule", " on request"
    return "rule", f" {ACTIVATIONS[item.activation]}"


def counted(items: list[Item]) -> list[str]:
    """As in `7 rules by glob`."""
    numbers = Counter(map(what_it_is, items))
    return [count(number, noun) + rest for (noun, rest), number in sorted(numbers.items())]


def _as_code(name: str) -> str:
    return name if name.startswith("/") else f"`{name}`"


def summary(comparison: Comparison) -> list[str]:
    """What changes for one tool, and what that costs."""
    phrases = in_short(comparison.changes)
    tokens = comparison.added_tokens if phrases else 0
    if tokens:
        more = "more" if tokens > 0 else "fewer"
        phrases.append(f"about {count(abs(tokens), f'{more} token')} with every request")
    phrases += equipment_wording.in_short(comparison.equipment, _as_code)
    return phrases + keys_lost(comparison)


def keys_lost(comparison: Comparison, quote: Quote = _as_code) -> list[str]:
    phrases = []
    for key, names in comparison.lost_keys.items():
        which = quote(names[0]) if len(names) == 1 else count(len(names), "skill")
        phrases.append(f"cannot carry {quote(key)} of {which}")
    return phrases


def in_short(changes: list[Change], quote: Quote = _as_code) -> list[str]:
    """A few are named. Many are counted, but for one that is the only one of its kind."""
    phrases = []
    for effect, (sign, remark) in _EFFECTS.items():
        alike = [change for change in changes if change.effect == effect]
        by_kind: dict[tuple[str, str, str], list[Change]] = {}
        for change in alike:
            by_kind.setdefault((*what_it_is(change.item), _where(change)), []).append(change)
        for _, group in sorted(by_kind.items()):
            if len(alike) <= _MOST_NAMED or len(group) == 1:
                phrases += [in_words(change, quote) for change in group]
            else:
                [some] = counted([change.item for change in group])
                phrases.append(f"{sign} {some}{remark}{_where(group[0])}")
    return list(dict.fromkeys(phrases))  # a tool may have two copies of what changed


def _where(change: Change) -> str:
    return "".join(f", {edition}" for edition in change.editions)


def in_order(changes: list[Change]) -> list[Change]:
    """By effect, as `in_short` has them."""
    effects = list(_EFFECTS)
    return sorted(changes, key=lambda change: (effects.index(change.effect), change.item.label))


def in_words(change: Change, quote: Quote = _as_code) -> str:
    """All that comes from a file goes through `quote`."""
    item, before = change.item, change.before
    name = quote(item.label)
    if not before:
        noun, rest = what_it_is(item)
        what = f"always-on {name}" if item.activation == "always" else f"{noun} {name}{rest}"
        sign, remark = _EFFECTS[change.effect]
        return f"{sign} {what}{remark}{_where(change)}"
    said, others = [], []
    for aspect in change.aspects:
        if aspect == "name":
            name, new_name = quote(f"/{before.name}"), quote(f"/{item.name}")
            said.append(f"is now {new_name}" if item.is_typed else "can no longer be typed")
        elif aspect == "activation":
            old, new = ACTIVATIONS[before.activation], ACTIVATIONS[item.activation]
            said.append(f"was {old}, and is now {new}")
        elif aspect == "listing":
            said.append(f"is now behind {quote(item.index)}" if item.index else "is listed again")
        elif aspect == "depth":
            said.append("has its files at another depth")
        elif aspect == "cut":
            said.append("is now cut short by the tool's limit")
        else:
            others.append(aspect)
    if others:
        said.append(f"differs in its {' and '.join(others)}")
    return f"~ {name} {', '.join(said)}"

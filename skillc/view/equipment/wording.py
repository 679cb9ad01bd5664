"""Subagents, servers and hooks and their changes, in a few words."""

from collections import Counter
from collections.abc import Callable

from skillc.text import count, one_line, shorten
from skillc.view.equipment.model import NOUNS, EquipmentChange, Loaded

Quote = Callable[[str], str]
SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_MOST_NAMED, _LONGEST_FACT = 3, 1000


def counted(items: list[Loaded]) -> list[str]:
    """As in `2 servers`."""
    numbers = Counter(item.kind for item in items)
    return [count(numbers[kind], noun) for kind, noun in NOUNS.items() if numbers[kind]]


def fact_lines(facts: dict[str, str]) -> list[str]:
    lines = []
    for label, words in facts.items():
        lines.append(f"{label}: {shorten(one_line(words), _LONGEST_FACT)}")
    return lines


def in_words(change: EquipmentChange, quote: Quote) -> str:
    """All that comes from a file goes through `quote`."""
    words = f"{SIGNS[change.effect]} {change.item.noun} {quote(change.item.label)}"
    if change.aspects:
        words += f" differs in its {' and '.join(change.aspects)}"
    return words


def in_short(changes: list[EquipmentChange], quote: Quote) -> list[str]:
    """Many subagents are counted. A server or a hook runs a program, so each is named."""
    phrases = []
    for effect, sign in SIGNS.items():
        alike = [change for change in changes if change.effect == effect]
        agents = [change for change in alike if change.item.kind == "agent"]
        if len(agents) > _MOST_NAMED:
            phrases.append(f"{sign} {count(len(agents), 'subagent')}")
            alike = [change for change in alike if change not in agents]
        phrases += [in_words(change, quote) for change in alike]
    return phrases


def details(change: EquipmentChange) -> list[str]:
    """What an item does, or how it has changed."""
    facts = change.item.native.facts
    if not change.before:
        return fact_lines(facts)
    lines, earlier = [], change.before.native.facts
    for label in change.aspects:
        if label in facts or label in earlier:
            was, now = earlier.get(label, "none"), facts.get(label, "none")
            lines += fact_lines({f"{label} was": was, f"{label} is now": now})
    return lines

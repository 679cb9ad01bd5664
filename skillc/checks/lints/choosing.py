"""Lints on what a model chooses by: names, descriptions and triggers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log, sqrt

from skillc.diagnostics import Diagnostic, warning
from skillc.ir import Outline, Trigger
from skillc.routing.patterns import Patterns
from skillc.routing.words import is_significant, terms

_EMPTY_WORDS = frozenset(
    terms(
        "agent ai anything assist assistant assistance claude common custom default description "
        "everything example expert general generic handle helper helpful item main make misc "
        "miscellaneous new placeholder provide related sample skill something stuff task tbd temp "
        "thing tmp todo tool toolkit untitled useful user util utils utility various work "
        "技能 工具 助手 帮助 各种 通用 事情 任务 处理"
    )
)
_FEWEST_WORDS = 2  # beyond those of the name
_EVERYDAY_WORDS = _EMPTY_WORDS | set(terms("add change code create file fix run update write 代码"))
# Requests with nothing in common. A pattern that fits half of them fits nearly any.
_UNRELATED = (
    "What time is it in Lisbon?",
    "Rename this variable.",
    "write a poem about rain",
    "Why does the build fail on line 12?",
    "Summarise the attached report for me",
    "hello",
    "把这段话翻译成英文",
    "Can you add a dark theme to the settings page?",
)
_EVERY_FILE = ("*", "**", "**/*", "*.*", "**/*.*")
_FOR_EVERYTHING = re.compile(
    r"\b(?:use|invoke|trigger|activate)\w*(?: this)?(?: skill)? (?:for|on|before|with) "
    r"(?:everything|anything|(?:all|any|every) (?:task|request|prompt|message|conversation)s?)"
    r"\s*(?:[.!]|$)",
    re.IGNORECASE,
)
_ALIKE = 0.85  # the cosine of near-copies
_RAREST_TERMS, _MOST_COMPARED = 3, 20  # so that the work grows with the library, not its square


def check_name(skill: Outline) -> Iterator[Diagnostic]:
    words = terms(re.sub(r"(?<![a-z0-9])v?\d+(?![a-z0-9])", " ", skill.name))
    says_nothing = all(word.rstrip("0123456789") in _EMPTY_WORDS for word in words)
    if skill.activation == "auto" and (says_nothing or len(skill.name) < 2):
        message = f"the name `{skill.name}` says nothing, and some tools show a model only names"
        advice = "name its subject and its job, as in `pdf-forms`"
        yield warning("vague-name", message, skill.origin.span(), advice)


def check_description(skill: Outline) -> Iterator[Diagnostic]:
    if skill.activation != "auto" or not skill.description:
        return
    span = skill.origin.span("description")
    significant = set(filter(is_significant, terms(skill.description))) - _EMPTY_WORDS
    if len(significant - set(terms(skill.name))) < _FEWEST_WORDS and not skill.triggers:
        message = f"the description of `{skill.name}` says little more than its name"
        advice = "say what it does and when to use it, in the words that users type"
        yield warning("vague-description", message, span, advice)
    if _FOR_EVERYTHING.search(skill.description):
        message = f"the description of `{skill.name}` claims every request"
        yield warning("broad-trigger", message, span, "narrow it, or use `activation: always`")


def check_triggers(skill: Outline, patterns: Patterns) -> Iterator[Diagnostic]:
    message = f"this trigger of `{skill.name}` fits requests that have nothing to do with it"
    for number, trigger in enumerate(skill.triggers if skill.activation != "manual" else ()):
        for key in _broad_keys(trigger, patterns):
            span = skill.origin.span(f"triggers.{number}.{key}")
            yield warning("broad-trigger", message, span, "narrow it, or use `activation: always`")


def _broad_keys(trigger: Trigger, patterns: Patterns) -> Iterator[str]:
    words = terms(trigger.phrase)
    if trigger.phrase and len(words) < 2 and _EVERYDAY_WORDS.issuperset(words):
        yield "phrase"
    if trigger.pattern:
        fitting = sum(patterns.finds(trigger.pattern, request) for request in _UNRELATED)
        if 2 * fitting >= len(_UNRELATED):
            yield "pattern"
    if any(kind in _EVERY_FILE for kind in trigger.file_types):
        yield "file_types"


def overlaps(skills: Sequence[Outline]) -> Iterator[tuple[Outline, Outline]]:
    """Each skill whose description is a near-copy of an earlier one's, with that one."""
    chosen = [skill for skill in skills if skill.activation == "auto" and skill.description]
    texts = [
        set(terms(" ".join([skill.description, *(one.phrase for one in skill.triggers)])))
        for skill in chosen
    ]
    frequency = Counter(term for text in texts for term in text)
    # The 10 keeps a small library's shared words from counting for nothing.
    weights = {term: log(1 + (len(texts) + 10) / count) ** 2 for term, count in frequency.items()}

    def weight(text: set[str]) -> float:
        return sum(weights[term] for term in sorted(text))

    sizes = [sqrt(weight(text)) for text in texts]
    earlier: dict[str, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        shared = sorted((frequency[term], term) for term in text if frequency[term] > 1)
        rarest = [term for _, term in shared[:_RAREST_TERMS]]
        for other in sorted({o for term in rarest for o in earlier[term][:_MOST_COMPARED]}):
            is_alike = weight(text & texts[other]) >= _ALIKE * sizes[at] * sizes[other]
            differ = not (text <= texts[other] or text >= texts[other])
            if is_alike and _compete(chosen[at], chosen[other], differ):
                yield chosen[at], chosen[other]
                break
        for term in rarest:
            earlier[term].append(at)


def _compete(one: Outline, other: Outline, differ: bool) -> bool:
    """False for variants such as `sdk-cosmos-rust` and `sdk-cosmos-py`, or for separate tools."""
    parts, others = one.name.split("-"), other.name.split("-")
    if differ and len(parts) == len(others) > 2 and len(set(parts) - set(others)) == 1:
        return False
    return not (one.targets and other.targets and set(one.targets).isdisjoint(other.targets))


def overlap(skill: Outline, other: Outline) -> Diagnostic:
    message = f"`{skill.name}` and `{other.name}` have nearly the same description"
    advice = "say in each when it is the right one, or keep only one"
    return warning("overlapping-description", message, skill.origin.span("description"), advice)

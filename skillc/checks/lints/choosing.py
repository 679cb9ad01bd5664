"""Lints on what a model chooses by: names, descriptions and triggers."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from math import log, sqrt

from skillc.diagnostics import Diagnostic, note, warning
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
_FILLER_NAMES = frozenset(
    terms("helper misc miscellaneous placeholder stuff tbd temp thing tmp untitled util utils")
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
_WHEN = re.compile(
    r"\b(?:when\w*|if|before|after|while|during|whether|any ?time|trigger\w*|invok\w+|activat\w+"
    r"|asks?|asked|wants?|needs?|mentions?|use cases?|for \w+ing"
    r"|(?:use[ds]?|useful|ideal|best|apply|applies|load|read)(?: \w+){0,3} (?:for|to|on|in|with))\b"
    r"|^(?:use|for|to)\b|[.;:] (?:use|for)\b"
    r"|[当时時若]|如果|用[于於在来]|[适適]用|[适適]合|[触觸][发發]"
    r"|场景|場景|需要|之[前后後]|[前后後]使用|用户|用戶",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"\b(?:the|and|with|of|from|that|your|using)\b")
_CHINESE, _JAPANESE_OR_KOREAN = re.compile("[一-鿿]{4}"), re.compile("[ぁ-ヿ가-힣]")
_VERSION = re.compile(r"(?:-\d+){2,}$")
_ALIKE = 0.85  # the cosine of near-copies
_RAREST_TERMS, _MOST_COMPARED = 3, 20  # so that the work grows with the library, not its square


def check_name(skill: Outline) -> Iterator[Diagnostic]:
    words = terms(re.sub(r"\d+|(?<![a-z0-9])v(?=\d)", " ", skill.name))
    says_nothing = _EMPTY_WORDS.issuperset(words) and not _FILLER_NAMES.isdisjoint(words)
    if skill.activation == "auto" and says_nothing:
        message = f"the name `{skill.name}` says nothing, and some tools show a model only names"
        advice = "name its subject and its job, as in `pdf-forms`"
        yield note("vague-name", message, skill.origin.span(), advice)


def check_description(skill: Outline, tools_keys: Container[str]) -> Iterator[Diagnostic]:
    if skill.activation != "auto" or not skill.description:
        return
    span = skill.origin.span("description")
    significant = set(filter(is_significant, terms(skill.description))) - _EMPTY_WORDS
    if len(significant - set(terms(skill.name))) < _FEWEST_WORDS and not skill.triggers:
        message = f"the description of `{skill.name}` says little more than its name"
        advice = "say what it does and when to use it, in the words that users type"
        report = note if significant else warning  # one that names its subject is still chosen
        yield report("vague-description", message, span, advice)
    elif "when_to_use" not in tools_keys and _lacks_when(skill):
        message = f"the description of `{skill.name}` does not say when to use it"
        yield note("no-when", message, span, 'add a sentence such as "Use when …"')
    if _FOR_EVERYTHING.search(skill.description):
        message = f"the description of `{skill.name}` claims every request"
        yield note("broad-trigger", message, span, "narrow it, or use `activation: always`")


def _lacks_when(skill: Outline) -> bool:
    """Only English and Chinese are judged."""
    text = skill.description
    if skill.triggers or skill.globs or _WHEN.search(text):
        return False
    if _CHINESE.search(text):
        return not _JAPANESE_OR_KOREAN.search(text)
    return bool(_ENGLISH.search(text))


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
        candidates: set[int] = set()
        for term in rarest:
            candidates.update(earlier[term][:_MOST_COMPARED])
        for other in sorted(candidates):
            is_alike = weight(text & texts[other]) >= _ALIKE * sizes[at] * sizes[other]
            if is_alike and _compete(chosen[at], chosen[other], text ^ texts[other]):
                yield chosen[at], chosen[other]
                break
        for term in rarest:
            earlier[term].append(at)


def _compete(one: Outline, other: Outline, unshared: set[str]) -> bool:
    """False for separate tools, and for variants that say what sets their names apart."""
    apart = set(terms(one.name)) ^ set(terms(other.name))
    ours, theirs = Counter(terms(one.description)), Counter(terms(other.description))
    if unshared & apart or any(ours[term] != theirs[term] for term in apart):
        return False
    ours_unversioned, versions = _VERSION.subn("", one.name)
    if versions and _VERSION.subn("", other.name) == (ours_unversioned, versions):
        return False  # a model chooses `vue-2-7` or `vue-3-4` by its name
    parts, others = one.name.split("-"), other.name.split("-")
    if len(unshared) > 1 and len(parts) == len(others) > 1 and len(set(parts) - set(others)) == 1:
        return False  # `sdk-py` may say "Python"
    return not (one.targets and other.targets and set(one.targets).isdisjoint(other.targets))


def overlap(skill: Outline, other: Outline) -> Diagnostic:
    message = f"`{skill.name}` and `{other.name}` have nearly the same description"
    advice = "say in each when it is the right one, or keep only one"
    return warning("overlapping-description", message, skill.origin.span("description"), advice)

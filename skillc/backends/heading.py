"""What a tool shows of a skill before loading it: the description, and the environment needed."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from skillc.backends.filters import Words
from skillc.diagnostics import Diagnostic, warning
from skillc.glob_meaning import Exclusion, exclusions
from skillc.ir import Outline, Texts
from skillc.resolve.model import requirements
from skillc.text import one_line, shorten, width

DESCRIPTION_LIMIT = 1024
COMPATIBILITY_LIMIT = 500


class Heading(Struct, frozen=True):
    description: str  # for a rule or a command, which the tool starts by itself
    listed: str  # for a skills folder and the index, where the model chooses
    compatibility: str
    overflow: list[str]  # what had to be shortened, whole, for the body
    diagnostics: list[Diagnostic]


def heading(skill: Outline, on_request: bool, say: Words, programs: Texts = ()) -> Heading:
    overflow, found = [], []

    def fit(key: str, text: str, limit: int) -> str:
        if width(text) <= limit:
            return text
        overflow.append(text)
        message = f"the {key} of `{skill.name}` is shortened to fit, and kept whole in the body"
        advice = f"it has {width(text):,} characters, and there is room for {limit:,}"
        found.append(warning(f"long-{key}", message, skill.origin.span(key), advice))
        return shorten(text, limit)

    own = skill.description
    if skill.kind != "skill" and not own:
        own = say[skill.kind].format(say["comma"].join(name for _, name, _ in requirements(skill)))
    guard = say["on_request"] + say["space"] if on_request else ""
    description = fit("description", own, DESCRIPTION_LIMIT - len(guard))
    listed = guard + description
    for key, sentence in _conditions(skill, say):
        separator = say["space"] if listed[-1:] in ".!?。！？…" else ". "
        if width(longer := one_line(listed + separator + sentence)) <= DESCRIPTION_LIMIT:
            listed = longer
        else:
            overflow.append(sentence)
            message = f"the description of `{skill.name}` has no room for all of its {key}"
            advice = "shorten the description; the rest are only in the body"
            found.append(warning("long-description", message, skill.origin.span(key), advice))
    dependencies = (*skill.dependencies, *programs)
    needs = say["needs"].format(say["comma"].join(dependencies)) if dependencies else ""
    environment = one_line(f"{skill.compatibility} {needs}")
    compatibility = fit("compatibility", environment, COMPATIBILITY_LIMIT)
    return Heading(description, listed, compatibility, overflow, found)


def _conditions(skill: Outline, say: Words) -> Iterator[tuple[str, str]]:
    """Tools choose by description, so that is where triggers and globs go."""
    if skill.activation == "always":
        yield "activation", say["use_always"]
    if skill.globs and skill.activation in ("files", "auto"):
        taken_in = [glob for glob in skill.globs if not glob.startswith("!")]
        yield "globs", say["use_files"].format(say["comma"].join(taken_in))
        for sentence in in_words(exclusions(skill.globs), say):
            yield "globs", sentence
    if not skill.triggers or skill.activation == "manual":
        return
    triggers = sorted(skill.triggers, key=lambda trigger: -trigger.weight)
    phrases = [trigger.phrase for trigger in triggers if trigger.phrase]
    patterns = []
    for trigger in triggers:
        words = _alternatives(trigger.pattern)
        phrases += words
        if trigger.pattern and not words:
            patterns.append(f"/{trigger.pattern}/")
    groups = {
        "use_when": [f'"{phrase}"' for phrase in phrases],
        "use_when_matching": patterns,
        "use_command": [trigger.command for trigger in triggers if trigger.command],
        "use_files": [file_glob(kind) for trigger in triggers for kind in trigger.file_types],
    }
    for word, items in groups.items():
        unique = list(dict.fromkeys(items))
        for start in range(0, len(unique), 8):  # in batches, so that as many as fit are kept
            yield "triggers", say[word].format(say["comma"].join(unique[start : start + 8]))


def in_words(excluded: list[Exclusion], say: Words, shown: Callable[[str], str] = str) -> list[str]:
    sentences = []
    for one in excluded:
        globs, unless = (say["comma"].join(map(shown, part)) for part in one)
        sentences.append(say["not_files_unless" if unless else "not_files"].format(globs, unless))
    return sentences


def file_glob(file_type: str) -> str:
    """`py` and `.py` both mean `*.py`."""
    return "*." + file_type.lstrip(".") if re.fullmatch(r"\.?[a-z0-9]+", file_type) else file_type


def _alternatives(pattern: str) -> list[str]:
    """The phrases of a pattern that is no more than `one|another`, with gaps allowed."""
    plain = re.sub(r"\\b|\(\?i\)|^\^|\$$", "", pattern)
    plain = re.sub(r"\\s[*+]?", " ", re.sub(r"\.[*+]\??", " … ", plain))
    plain = re.sub(r"^\((?:\?:)?([^()]*)\)$", r"\1", plain)
    if not re.fullmatch(r"[\w …|'-]+", plain):
        return []
    return [phrase for part in plain.split("|") if (phrase := one_line(part).strip("… "))]

"""What a model is asked for each of a skill's prompts, and which answers are hits."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from skillc import paths
from skillc.engine.compile import CompiledScope, index_entries, prompt_cases
from skillc.ir import SkillTest
from skillc.text import one_line

_CHOOSE = "You decide which of these skills a coding agent loads for a request."
# After the request, or a small model sets about carrying it out.
_WHICH = "Which skill fits that request? Reply with its name alone, or with NONE if no skill fits."
_FOLLOW = "You are a coding agent. Answer the user's request by following these instructions."
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)


class Question(NamedTuple):
    skill: str  # with its package
    test: str
    system: str
    user: str
    miss: Callable[[str], str]  # what is wrong with an answer; nothing, for a hit


def questions(scope: CompiledScope, names: Collection[str]) -> Iterator[Question]:
    entries = index_entries(scope)
    index = scope.index("markdown", scope.config.index.budget)
    choosing, offered = f"{_CHOOSE}\n\n{index.text}", {entry.name for entry in entries}
    for name in (n for n, entry in scope.entries.items() if n in names and not entry.inherited):
        label = paths.join(scope.folder, name)
        is_chosen = name in offered and scope.entries[name].skill.activation != "always"
        for test in dict.fromkeys(case.test for case in prompt_cases(scope, name)):
            user = test.prompt + (f"\n\nOpen files: {', '.join(test.files)}" if test.files else "")
            about = f'"{one_line(user)}"'
            if is_chosen:
                verb = "selected by" if test.should_trigger else "not selected by"
                miss = partial(_wrong_choice, scope, offered, name, test)
                asked = f"<request>\n{user}\n</request>\n\n{_WHICH}"
                yield Question(label, f"{verb} {about}", choosing, asked, miss)
            if test.answer_contains:
                title = f"answers {about} with {', '.join(test.answer_contains)}"
                yield Question(label, title, _loaded(scope, name), user, partial(_lacking, test))


def _loaded(scope: CompiledScope, name: str) -> str:
    """A system prompt with the always-on rules, the skill's requirements, and then the skill."""
    always = (n for n, entry in scope.entries.items() if entry.skill.activation == "always")
    texts = [_FOLLOW]
    needed = (other for other in scope.relations(name).reads if other in scope.entries)
    for other in dict.fromkeys([*always, *needed, name]):
        owner = scope.parent if scope.parent and scope.entries[other].inherited else scope
        entry = owner.entries[other]
        rendering = owner.render(entry.declared, entry.context)[1]
        body = max((text.body for text in rendering.texts), key=len, default="")
        texts.append(f'<skill name="{other}">\n{body}\n</skill>')
    return "\n\n".join(texts)


def _wrong_choice(
    scope: CompiledScope, offered: set[str], name: str, test: SkillTest, answer: str
) -> str:
    answer = _THINKING.sub("", answer)
    words = re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", answer.lower())
    chosen = next((word for word in words if word in offered or word == "none"), None)
    if chosen is None:  # not even a refusal, so it is no hit for a negative test either
        return f"named no skill: `{one_line(answer)[:60]}`"
    is_loaded = chosen == name or (test.should_trigger and name in scope.relations(chosen).reads)
    return "" if is_loaded == test.should_trigger else f"chose {chosen}"


def _lacking(test: SkillTest, answer: str) -> str:
    text = one_line(_THINKING.sub("", answer)).casefold()
    missing = [wanted for wanted in test.answer_contains if one_line(wanted).casefold() not in text]
    return f"lacked `{missing[0]}`" if missing else ""

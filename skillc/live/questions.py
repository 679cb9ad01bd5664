"""What a model is asked for each of a skill's prompts, and which answers are hits."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from skillc.backends.renderer import Rendering
from skillc.diagnostics import SkillcError
from skillc.engine.compile import CompiledScope, index_entries
from skillc.ir import SkillTest
from skillc.routing.cards import Case
from skillc.text import one_line

_CHOOSE = "You decide which of these skills a coding agent loads for a request."
# After the request, or a small model sets about carrying it out.
_WHICH = "Which skill fits that request? Reply with its name alone, or with NONE if no skill fits."
_FOLLOW = "You are a coding agent. Answer the user's request by following these instructions."
_UNAIDED = "You are a coding agent. Answer the user's request."
_MOST_INPUT = 100_000  # characters of one file


class Question(NamedTuple):
    """One request, and the tests of its answer. Baselines know a test by its title."""

    prompt: str
    system: str
    user: str
    checks: dict[str, Callable[[str], str]]  # by title: what is wrong with an answer, if anything
    rubric: dict[str, str]  # by title: a statement for the grader
    is_choice: bool = False
    is_advisory: bool = False  # its rubric was written for an agent with tools and files

    @property
    def titles(self) -> tuple[str, ...]:
        return (*self.checks, *self.rubric)


class Questioner:
    """Puts tests to the skills of one scope, which may be another commit's."""

    def __init__(self, scope: CompiledScope) -> None:
        self.scope = scope

    @cached_property
    def _offered(self) -> set[str]:
        return {entry.name for entry in index_entries(self.scope)}

    @cached_property
    def _choosing(self) -> str:
        index = self.scope.index("markdown", self.scope.config.index.budget)
        return f"{_CHOOSE}\n\n{index.text}"

    @cached_property
    def _always(self) -> list[str]:
        return [n for n, entry in self.scope.entries.items() if entry.skill.activation == "always"]

    def questions(self, name: str, cases: list[Case], inputs: dict[str, str]) -> list[Question]:
        found: dict[tuple[str, ...], Question] = {}
        for case in cases:
            for question in self._questions(name, case, inputs):
                found.setdefault(question.titles, question)
        return list(found.values())

    def _questions(self, name: str, case: Case, inputs: dict[str, str]) -> Iterator[Question]:
        test = case.test
        user = test.prompt + (f"\n\nOpen files: {', '.join(test.files)}" if test.files else "")
        about = f'"{one_line(user)}"'
        checks: dict[str, Callable[[str], str]] = {}
        if name in self._offered and name not in self._always:
            verb = "selected by" if test.should_trigger else "not selected by"
            miss = partial(_wrong_choice, self.scope, self._offered, name, test)
            asked = f"<request>\n{user}\n</request>\n\n{_WHICH}"
            yield Question(test.prompt, self._choosing, asked, {f"{verb} {about}": miss}, {}, True)
        if test.answer_contains:
            title = f"answers {about} with {', '.join(test.answer_contains)}"
            checks[title] = partial(_lacking, test)
        rubric = {f'meets "{line}" for {about}': line for line in map(one_line, test.rubric)}
        if checks or rubric:
            needed = [one for one in self.scope.relations(name).reads if one in self.scope.entries]
            system = self._loaded([*self._always, *needed, name])
            user = "\n\n".join([user, *(inputs[path] for path in case.inputs)])
            if case.inputs:  # evals may differ in nothing else
                rubric = {f"{title} on {', '.join(case.inputs)}": rubric[title] for title in rubric}
            yield Question(test.prompt, system, user, checks, rubric, is_advisory=case.advisory)

    def without(self, name: str, question: Question) -> Question:
        """The same, with only the other always-on rules."""
        return question._replace(system=self._loaded([n for n in self._always if n != name]))

    def _loaded(self, names: list[str]) -> str:
        texts = [_FOLLOW if names else _UNAIDED]
        for name in dict.fromkeys(names):
            texts.append(f'<skill name="{name}">\n{body_of(self.scope, name)}\n</skill>')
        return "\n\n".join(texts)


def input_files(scope: CompiledScope, name: str, cases: list[Case]) -> dict[str, str]:
    """Each file that the evals name, as a model gets it. Only the skill's own are ever read."""
    sources = {asset.path: asset.source for asset in scope.skills[name].assets}
    found = {}
    for path in {path for case in cases if case.test.rubric for path in case.inputs}:
        found[path] = f"The file {path} cannot be shown."
        if source := sources.get(path.removeprefix("./")):
            with suppress(SkillcError):
                text = scope.project.files.read_text(source)
                if len(text) <= _MOST_INPUT and "\0" not in text:
                    found[path] = f'<file path="{path}">\n{text}\n</file>'
    return found


def rendering_of(scope: CompiledScope, name: str) -> Rendering:
    owner = scope.parent if scope.parent and name in scope.inherited else scope
    return owner.render(owner.declared[name], owner.contexts[name][0])[1]


def body_of(scope: CompiledScope, name: str) -> str:
    return max((text.body for text in rendering_of(scope, name).texts), key=len, default="")


def _wrong_choice(
    scope: CompiledScope, offered: set[str], name: str, test: SkillTest, answer: str
) -> str:
    words = re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", answer.lower())
    chosen = next((word for word in words if word in offered or word == "none"), None)
    if chosen is None:  # not even a refusal, so it is no hit for a negative test either
        return f"named no skill: `{one_line(answer)[:60]}`"
    is_loaded = chosen == name or (test.should_trigger and name in scope.relations(chosen).reads)
    return "" if is_loaded == test.should_trigger else f"chose {chosen}"


def _lacking(test: SkillTest, answer: str) -> str:
    text = one_line(answer).casefold()
    missing = [wanted for wanted in test.answer_contains if one_line(wanted).casefold() not in text]
    return f"lacked `{missing[0]}`" if missing else ""

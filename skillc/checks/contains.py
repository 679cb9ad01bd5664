"""The tests that ask for a text in a skill's output."""

from collections.abc import Iterator

from skillc import paths
from skillc.backends.renderer import Rendering
from skillc.diagnostics import Diagnostic, error, warning
from skillc.filenames import LIBRARIES
from skillc.ir import Outline, Skill, SkillTest
from skillc.routing.cards import Case
from skillc.text import one_line, shorten

TRIGGER_TEST, CONTAINS_TEST = TEST_FAILURES = ("trigger-test", "contains-test")


def is_fetched(skill: Outline) -> bool:
    """Whether it comes from a git library. The project cannot edit its tests, so they only warn."""
    return paths.is_within(skill.origin.path, LIBRARIES)


def routable_cases(skill: Outline, cases: list[Case]) -> list[Case]:
    """A manual skill's evals take for granted that somebody has loaded it."""
    return [case for case in cases if not (case.advisory and skill.activation == "manual")]


def check_contains(skill: Skill, rendering: Rendering) -> Iterator[Diagnostic]:
    """Looks in the tools' files and in generated references, ignoring line breaks."""
    if not any(test.contains for test in skill.tests):
        return
    whole = searched_texts(rendering)
    for number, test in enumerate(skill.tests if rendering.texts else ()):
        for position, wanted in enumerate(test.contains):
            if not any(one_line(wanted) in text for text in whole):
                message = f"the output of `{skill.name}` does not contain {quoted_prompt(wanted)}"
                span = skill.origin.span(f"tests.{number}.contains.{position}")
                failed = warning if is_fetched(skill) else error
                yield failed(CONTAINS_TEST, message, span, "restore the text, or change the test")


def searched_texts(rendering: Rendering) -> list[str]:
    written = [part for text in rendering.texts for part in (text.body, text.content)]
    return [one_line(text) for text in (*written, rendering.listed, *rendering.generated.values())]


def contains_title(wanted: str) -> str:
    return f"contains {quoted_prompt(wanted)}"


def prompt_title(test: SkillTest) -> str:
    wanted = "selected" if test.should_trigger else "not selected"
    return f"{wanted} by {quoted_prompt(test.prompt)}"


def quoted_prompt(text: str) -> str:
    return f'"{shorten(one_line(text), 70)}"'

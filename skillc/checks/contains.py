"""The tests that ask for a text in a skill's output."""

from collections.abc import Iterator

from skillc import paths
from skillc.backends.renderer import Rendering
from skillc.diagnostics import Diagnostic, error, warning
from skillc.filenames import LIBRARIES
from skillc.ir import Outline, Skill
from skillc.text import one_line, shorten

TRIGGER_TEST, CONTAINS_TEST = TEST_FAILURES = ("trigger-test", "contains-test")


def is_fetched(skill: Outline) -> bool:
    """Whether it comes from a git library. The project cannot edit its tests, so they only warn."""
    return paths.is_within(skill.origin.path, LIBRARIES)


def check_contains(skill: Skill, rendering: Rendering) -> Iterator[Diagnostic]:
    """Looks in the tools' files and in generated references, ignoring line breaks."""
    if not any(test.contains for test in skill.tests):
        return
    written = [part for text in rendering.texts for part in (text.body, text.content)]
    whole = [one_line(text) for text in (*written, rendering.listed, *rendering.generated.values())]
    for number, test in enumerate(skill.tests if written else ()):
        for position, wanted in enumerate(test.contains):
            if not any(one_line(wanted) in text for text in whole):
                message = f"the output of `{skill.name}` does not contain {quoted_prompt(wanted)}"
                span = skill.origin.span(f"tests.{number}.contains.{position}")
                failed = warning if is_fetched(skill) else error
                yield failed(CONTAINS_TEST, message, span, "restore the text, or change the test")


def quoted_prompt(text: str) -> str:
    return f'"{shorten(one_line(text), 70)}"'

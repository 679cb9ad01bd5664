"""Adding a prompt to a skill's tests, with every other byte of its source kept."""

import re

from skillc.authoring.dsl_form import test_statement
from skillc.authoring.forms import form_of
from skillc.diagnostics import SkillcError, error
from skillc.edit import Document
from skillc.frontends.grammars import lark_parser
from skillc.fs.decoding import patched
from skillc.fs.overlay import Overlay
from skillc.ir import Outline, SkillTest


def add_test(overlay: Overlay, skill: Outline, test: SkillTest) -> None:
    """It goes into the file that has the other tests."""
    origin = skill.origin
    if skill.kind != "skill":
        raise cannot_keep(skill, f"a {skill.kind} has no tests")
    path = origin.marks["tests"].path if "tests" in origin.marks else origin.path

    def with_test(text: str) -> str:
        if form_of(path) == "skl":
            return _with_statement(text, skill, test_statement(test))
        entry = {"prompt": test.prompt, "should_trigger": test.should_trigger}
        return Document(text, path).wrap_in_list(("tests",)).append(("tests",), entry).text

    overlay.write(path, patched(overlay.read_bytes(path), path, with_test))


def cannot_keep(skill: Outline, reason: str) -> SkillcError:
    message = f"the test cannot be added to `{skill.name}`: {reason}"
    return SkillcError(error("usage", message, skill.origin.span()))


def _with_statement(text: str, skill: Outline, statement: str) -> str:
    """The statement comes last in the skill's braces, indented as its first one is."""
    name = skill.origin.span()
    blocks = [one.meta for one in lark_parser("skill", True).parse(text).find_data("skill")]
    earlier = [one for one in blocks if (one.line, one.column) <= (name.line, name.column)]
    block = max(earlier or blocks[:1], key=lambda one: one.start_pos)
    brace = block.end_pos - 1
    indent = re.search(r"\n([ \t]+)\S", text[block.start_pos : brace])
    line = f"{indent[1] if indent else '  '}{statement}\n"
    start = text.rfind("\n", 0, brace) + 1
    if text[start:brace].strip():
        return f"{text[:brace].rstrip(' ')}\n{line}{text[brace:]}"
    return text[:start] + line + text[start:]

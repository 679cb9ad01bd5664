"""Lints on what happens as a tool loads a skill's text."""

import re
from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, note, warning
from skillc.frontends.spans import Locate, bodies
from skillc.ir import Outline, Passage, Skill
from skillc.markdown import Code, first_outside_code

# In tokens. The specification advises it, and Claude Code keeps no more when it compacts a chat.
BODY_BUDGET = 5000

_COMMAND = re.compile(r"!(?<!\S!)`[^`\n]+`|```!(?=\s)")
_NUMBERED = re.compile(r"\$(?<!\\\$)[0-9](?!\w|[.,][0-9])")
_ALL_ARGUMENTS = re.compile(r"\$(?<!\\\$)ARGUMENTS\b")
_IMPORT = re.compile(r"@(?<!\S@)(?:[.~]{1,2}/[\w./-]*\w|[\w/-]+\.(?:md|txt|json|ya?ml)\b)")
_TAKES_ARGUMENTS = ("argument-hint", "arguments")


def check_size(skill: Outline, tokens: int) -> Iterator[Diagnostic]:
    if tokens > BODY_BUDGET:
        budget = f"the budget of {BODY_BUDGET:,}"
        message = f"`{skill.name}` takes about {tokens:,} tokens, over {budget}"
        advice = "move detail into files beside it, and link to them"
        yield note("long-body", message, skill.origin.span("instructions"), advice)


def check_expansion(skill: Skill, locate: Locate) -> Iterator[Diagnostic]:
    """Text that tools run or replace on loading. Only bodies can have it: sections are escaped."""
    for body in bodies(skill):
        text = body.text
        if "!`" in text or "`!" in text:
            yield from _commands(skill, body, locate)
        yield from _arguments(skill, body, locate)
        may_import = skill.activation == "always" and "@" in text
        if may_import and (found := first_outside_code(_IMPORT, text)):
            message = f"some tools replace `{found[0]}` with a file, and others do not"
            advice = "use `include`, or put the path in backticks"
            yield note("expands-at-load", message, locate(body, *found.span()), advice)


def _commands(skill: Skill, body: Passage, locate: Locate) -> Iterator[Diagnostic]:
    """A command is mostly meant to run. One that is only quoted runs too, which is a fault."""
    if not (commands := list(_COMMAND.finditer(body.text))):
        return
    code = Code(body.text)
    if quoted := next((one for one in commands if _is_quoted(one, code)), None):
        message = f"this reads as an example, but some tools run it as they load `{skill.name}`"
        advice = "put a space after the `!`, or move the example to a file beside the skill"
        yield warning("runs-at-load", message, locate(body, *quoted.span()), advice)
    else:
        message = f"some tools run this command as they load `{skill.name}`, without a model"
        advice = "to have it work in every tool, tell the agent to run it"
        yield note("runs-at-load", message, locate(body, *commands[0].span()), advice)


def _is_quoted(command: re.Match[str], code: Code) -> bool:
    """In a code span, or in a sample of Markdown. Other blocks are there to frame its output."""
    language = code.language_at(command.start())
    return command.start() in code if language is None else language in ("markdown", "md")


def _arguments(skill: Skill, body: Passage, locate: Locate) -> Iterator[Diagnostic]:
    """Only notes: `$ARGUMENTS` is meant, and `$1` stays unless the skill is given arguments."""
    if "$" not in body.text or any(key in skill.extra for key in _TAKES_ARGUMENTS):
        return
    if found := _NUMBERED.search(body.text):
        message = f"some tools replace `{found[0]}` with an argument as they load `{skill.name}`"
        advice = f"write `\\{found[0]}`, move it to a file, or declare `argument-hint`"
        yield note("expands-at-load", message, locate(body, *found.span()), advice)
    if skill.activation != "manual" and (found := _ALL_ARGUMENTS.search(body.text)):
        message = f"`{found[0]}` is empty or left as it is when a model chooses `{skill.name}`"
        advice = "make the skill manual, or declare `argument-hint`"
        yield note("expands-at-load", message, locate(body, *found.span()), advice)

"""The parts of a text that are only for some tools: `skillc:if`, `skillc:else`, `skillc:endif`."""

import re
from collections.abc import Callable, Iterator

from skillc import lazy
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.frontends.spans import Locate, all_prose
from skillc.indented_code import IndentedCode
from skillc.ir import Condition, Passage, Skill
from skillc.markdown import Code

SIGN = "<!--"
_MARKER = lazy.pattern(
    r"<!--\s*skillc:\s*(?P<word>if|else|endif|elif|elsei?f|elsif|end[ _-]if|fi)\b"
    r"(?P<rest>[^<>]{0,500}?)-->",
    re.IGNORECASE,
)
_NEGATION = lazy.pattern(r"\s*(?:not\s+|!)", re.IGNORECASE)
_SEPARATOR = lazy.pattern(r"[\s,，、|]+")
_REST_OF_LINE = lazy.pattern(r"[ \t]*(?:\n|\Z)")


def conditions_in(skill: Skill, locate: Locate) -> tuple[Condition, ...]:
    """All that a skill's text depends on, in any locale."""
    found = [*_of_steps(skill)]
    for passage in all_prose(skill, SIGN):
        found += _of_passage(passage, locate)
    return tuple(found)


def chosen_parts(text: str, holds: Callable[[Condition], bool]) -> str:
    """The text without its markers, and without the parts whose conditions fail."""
    result, position = "", 0
    branches: list[bool] = []  # for each open `if`: whether its current branch is kept
    for marker in _markers(text):
        start, end = _with_own_line(text, marker)
        if all(branches):
            result = _joined(result, text[position:start])
        position = end
        word = marker["word"].lower()
        if word == "if":
            branches.append(holds(_condition(marker["rest"], Span(""))))
        elif branches and word == "else":
            branches[-1] = not branches[-1]
        elif branches:
            branches.pop()
    return _joined(result, text[position:]).strip("\n") if position else text


def check_unheeded(data: bytes, path: str) -> Iterator[Diagnostic]:
    """For `AGENTS.md` and its kin, which nothing compiles."""
    text = data.decode(errors="replace")
    if SIGN in text and (markers := _markers(text)):
        message = f"tools read {path} as it is, so each gets every branch of this `skillc:if`"
        advice = "move that part to a skill with `activation: always`"
        span = Span(path, text.count("\n", 0, markers[0].start()) + 1)
        yield warning("needs-compiling", message, span, advice)


def _markers(text: str) -> list[re.Match[str]]:
    """In code, a marker is a sample."""
    if not (found := list(_MARKER.finditer(text))):
        return []
    code, indented = Code(text), IndentedCode(text)
    return [one for one in found if one.start() not in code and one.start() not in indented]


def _with_own_line(text: str, marker: re.Match[str]) -> tuple[int, int]:
    line_start = text.rfind("\n", 0, marker.start()) + 1
    line_end = _REST_OF_LINE.match(text, marker.end())
    if line_end and not text[line_start : marker.start()].strip(" \t>"):
        return line_start, line_end.end()
    return marker.span()


def _joined(before: str, after: str) -> str:
    """A formatter puts blank lines around a marker. One is enough where it stood."""
    if before.endswith("\n\n"):
        return before + after.lstrip("\n")
    if before.endswith(" ") and not before.rpartition("\n")[2].isspace():
        return before + after.lstrip(" ")
    return before + after


def _condition(typed: str, span: Span) -> Condition:
    negation = _NEGATION.match(typed)
    words = _SEPARATOR.split(typed[negation.end() :] if negation else typed)
    names = tuple(word for word in words if word and word != "or")
    return Condition(names, bool(negation), span)


def _of_steps(skill: Skill) -> Iterator[Condition]:
    lists = {f"i18n.{locale}.steps": text.steps for locale, text in skill.i18n.items()}
    for at, steps in {"steps": skill.steps, **lists}.items():
        for number, step in enumerate(steps):
            if step.when:
                yield step.condition(skill.origin.span(f"{at}.{number}.when"))


def _of_passage(passage: Passage, locate: Locate) -> Iterator[Condition]:
    opened: list[tuple[Span, bool]] = []  # each open `if`, and whether its `else` has come
    for marker in _markers(passage.text):
        word, span = marker["word"].lower(), locate(passage, *marker.span())
        if word == "if":
            condition = _condition(marker["rest"], span)
            if not condition.names:
                raise _bad("this `skillc:if` names no tool", span, "write `skillc:if claude`, say")
            opened.append((span, False))
            yield condition
        elif word not in ("else", "endif") or marker["rest"].strip():
            advice = "there are `if`, `else` and `endif`; an `if` may stand inside an `else`"
            raise _bad(f"`{' '.join(marker[0].split())}` is not a marker", span, advice)
        elif not opened:
            raise _bad(
                f"this `skillc:{word}` follows no `skillc:if`", span, "add one, or remove it"
            )
        elif word == "endif":
            opened.pop()
        elif opened[-1][1]:
            raise _bad("this is a second `skillc:else`", span, "keep one")
        else:
            opened[-1] = (opened[-1][0], True)
    if opened:
        advice = "add `<!-- skillc:endif -->` in the same text, outside any code"
        raise _bad("this `skillc:if` is never closed", opened[-1][0], advice)


def _bad(message: str, span: Span, advice: str) -> SkillcError:
    return SkillcError(error("bad-condition", message, span, advice))

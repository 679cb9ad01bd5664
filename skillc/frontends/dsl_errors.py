"""Syntax errors of the DSL, in the author's words."""

import re

from lark import UnexpectedInput, UnexpectedToken

from skillc.diagnostics import Diagnostic, Span, error, suggest

_WORDS = {
    "WORD": "a name",
    "REFERENCE": "a name",
    "STRING": "text in double quotes",
    "LONG_TEXT": "text in double quotes",
    "CODE": "a command in backticks",
    "RANGE": "a version range",
    "_NL": "the end of the line",
    "_ARROW": "`->`",
    "OPEN_BLOCK": "`{`",
    "OPEN_LIST": "`[`",
    "RBRACE": "`}`",
    "RSQB": "`]`",
    "COMMA": "`,`",
    "COLON": "`:`",
    "EQUAL": "`=`",
    "$END": "the end of the file",
}
_FORMS = {
    "skill": "skill NAME 1.0.0 { ... }",
    "combination": "combination NAME { first, second }",
    "workflow": "workflow NAME { first -> second }",
    "agent": "agent NAME { ... }",
    "mcp": "mcp NAME { command PROGRAM }",
    "hook": "hook NAME { event after_edit }",
    "requires": "requires NAME >=1.0",
    "when": 'when files "src/**"',
    "var": 'var NAME: bool = false "What it is for"',
    "step": 'step NAME if VARIABLE "What to do"',
    "example": 'example "The request" -> "The answer"',
    "input": 'input NAME: string required "What it is"',
    "output": 'output NAME: string "What it is"',
    "validate": "validate `COMMAND`",
    "test": 'test "A prompt" triggers',
    "description": 'description "What it does, and when to use it."',
}
_UNREADABLE = {
    '"""': ("this long text is never closed", "close it with as many quotes as opened it"),
    '"': ("this text is not closed on its line", 'close it, or use `"""` for several lines'),
    "`": ("this command is not closed on its line", "close it with a backtick"),
    **{q: (f"text cannot start with {q}", 'use straight double quotes: "') for q in "'“”‘’"},
}


def syntax_error(problem: UnexpectedInput, accepted: set[str], text: str, path: str) -> Diagnostic:
    position = problem.pos_in_stream or 0
    line_start = text.rfind("\n", 0, position) + 1
    rest = text[position : position + 200].partition("\n")[0]
    word = re.findall(r"[\w.-]+|.?", rest)[0]
    span = Span(path, 1).within(text, position, position + len(word))
    if isinstance(problem, UnexpectedToken) and problem.token.type == "$END":
        end = Span(path, 1).within(text, len(text.rstrip()), len(text.rstrip()))
        return error("dsl-syntax", "the file ends inside a declaration", end, "close it with `}`")
    for opening, (message, advice) in _UNREADABLE.items():
        if rest.startswith(opening) and not isinstance(problem, UnexpectedToken):
            return error("dsl-syntax", message, span, advice)
    keywords = [name.lower() for name in accepted if name not in _WORDS]
    found = f"`{word}`" if word else "the end of the line"
    if word == '"':
        found = "text"
    elif not word.isprintable():
        found = f"the invisible character U+{ord(word[0]):04X}"
    statement = (re.split("[{;]", text[line_start:position])[-1] + word + " .").split()[0]
    form = f"write it as: {_FORMS[statement]}" if statement in _FORMS else ""
    advice = suggest(word, keywords, form or 'write one `key "value"` to a line')
    return error("dsl-syntax", f"expected {_expected(accepted)}, but found {found}", span, advice)


def _expected(accepted: set[str]) -> str:
    if {"STEP", "VAR"} <= accepted:
        return "a statement or `}`"
    if {"WORD", "OPEN_LIST"} <= accepted:
        return "a value"
    words = sorted({_WORDS.get(name, f"`{name.lower()}`") for name in accepted - {"$END"}})
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

"""A skill in the DSL. A key with a statement of its own gets it, and any other a plain entry."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from skillc.authoring.tree import Value, from_data, record_tree, skill_tree
from skillc.authoring.yaml_form import spaced
from skillc.edit import Bare
from skillc.edit.yaml_writer import WIDTH, wrapped
from skillc.frontends.dsl_builder import SINGULARS
from skillc.frontends.dsl_text import long_text
from skillc.frontends.grammars import lark_parser
from skillc.frontends.nodes import scalar
from skillc.ir import Example, Field, Skill, SkillTest, Step, Validation, Variable
from skillc.markdown import fence_for

_STEP = "  "
_SINGULAR_OF = {plural: singular for singular, plural in SINGULARS.items()}
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
# A backslash stays single wherever it could not be taken for an escape.
_NEEDS_ESCAPE = re.compile(r'["\n\t\r]|\\(?=["\\ntr\n\t\r]|\Z)')


@cache
def _keywords() -> frozenset[str]:
    terminals = lark_parser("skill").terminals
    return frozenset(one.pattern.value for one in terminals if one.pattern.type == "str")


def _is_token(terminal: str, text: str) -> bool:
    pattern = lark_parser("skill").get_terminal(terminal).pattern.to_regexp()
    return bool(re.fullmatch(pattern, text)) and text not in _keywords()


def as_dsl_source(skill: Skill) -> str:
    tree = skill_tree(skill)
    heading = ["skill", _name(str(tree.pop("name")))]
    if _is_token("WORD", skill.version) and skill.version[0].isdigit():
        heading.append(str(tree.pop("version")))
    groups = []
    for name, value in tree.items():
        own = _STATEMENTS[name](skill) if name in _STATEMENTS else []
        groups.append("\n".join(own if own and all(own) else _entries(name, value)))
    return f"{' '.join(heading)} {{\n{_indented(chr(10).join(spaced(groups)))}\n}}\n"


def _indented(text: str) -> str:
    return "\n".join(line and _STEP + line for line in text.split("\n"))


def _string(text: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(lambda match: _ESCAPES[match[0]], text) + '"'


def _text(text: str, is_long: bool = False) -> str:
    if (is_long or "\n" in text) and "\r" not in text:
        quotes = fence_for(text, mark='"')
        token = f"{quotes}\n{_indented(text)}\n{quotes}"
        if long_text(token) == text:  # not if every line is indented
            return token
    return _string(text)


def _name(text: str) -> str:
    return text if _is_token("WORD", text) else _string(text)


def _key(text: str) -> str:
    """Inside a block, no word is a keyword."""
    return text if text in _keywords() and text.isalpha() else _name(text)


def _value(value: Value) -> str:
    if isinstance(value, str):
        is_word = _is_token("WORD", value) and (isinstance(value, Bare) or scalar(value) == value)
        return value if is_word else _text(value)
    if isinstance(value, dict):
        parts = [f"{_key(name)} {_value(item)}" for name, item in value.items()]
        return _enclosed("{}", parts, f" {'; '.join(parts)} " if parts else "")
    parts = [_value(item) for item in value]
    return _enclosed("[]", parts, ", ".join(parts))


def _enclosed(brackets: str, parts: list[str], inline: str) -> str:
    if "\n" in inline or len(inline) > WIDTH - 30:
        inline = "".join(f"\n{_indented(part)}" for part in parts) + "\n"
    return brackets[0] + inline + brackets[1]


def _entries(name: str, value: Value) -> list[str]:
    if isinstance(value, list):
        return [f"{_SINGULAR_OF.get(name, name)} {_value(item)}" for item in value]
    if isinstance(value, tuple):
        return [f"{name} {', '.join(map(_value, value))}"]
    return [f"{name} {_value(value)}"]


def _joined(*parts: str | bool) -> str:
    return " ".join(part for part in parts if isinstance(part, str) and part)


def _rest(record: Any, *said: str) -> str:
    """A block with the keys that the statement itself has no place for."""
    rest = {name: value for name, value in record_tree(record).items() if name not in said}
    return _value(rest) if rest else ""


def _description(text: str) -> str:
    """It is read as one line, however it is wrapped."""
    return "description " + _text("\n".join(wrapped(text, WIDTH - 4)), len(text) > WIDTH - 16)


def _requirement(text: str) -> str:
    name, _, wanted = text.partition(" ")
    return (
        text
        if (_is_token("WORD", name) or _is_token("REFERENCE", name))
        and (not wanted or _is_token("RANGE", wanted))
        else _string(text)
    )


def _variable(variable: Variable) -> str:
    if not _is_token("WORD", variable.name):
        return ""
    default = record_tree(variable).get("default")
    return _joined(
        f"var {variable.name}: {variable.type}" if variable.type else f"var {variable.name}",
        default is not None and f"= {_value(default)}",
        variable.description and _text(variable.description),
    )


def _step(step: Step) -> str:
    words = filter(None, [step.name, step.when.removeprefix("not ")])
    if step.when == "not " or not all(_is_token("WORD", word) for word in words):
        return f"steps {_value(record_tree(step))}"
    return _joined("step", step.name, step.when and f"if {step.when}", _text(step.action))


def _example(example: Example) -> str:
    return f"example {_text(example.input)} -> {_text(example.output)}"


def _field(side: str, field: Field) -> str:
    return _joined(
        f"{side} {_name(field.name)}: {field.type}",
        field.required and "required",
        field.default is not None and f"= {_value(from_data(field.default))}",
        field.description and _text(field.description),
        _rest(field, "name", "type", "required", "default", "description"),
    )


def _validation(check: Validation) -> str:
    code = f"`{check.command}`"
    command = code if _is_token("CODE", code) and "\r" not in code else _text(check.command)
    return _joined("validate", command, _rest(check, "command"))


def test_statement(test: SkillTest) -> str:
    if test.prompt:
        outcome = "triggers" if test.should_trigger else "not triggers"
        return _joined("test", _text(test.prompt), outcome, _rest(test, "prompt", "should_trigger"))
    if not _rest(test, "contains"):
        return f"test contains {', '.join(map(_text, test.contains))}"
    return f"test {_rest(test)}"


# Where one of a key's statements comes out empty, the key is written as an entry.
_STATEMENTS: dict[str, Callable[[Skill], list[str]]] = {
    "description": lambda skill: [_description(skill.description)],
    "instructions": lambda skill: [f"instructions {_text(skill.instructions, is_long=True)}"],
    "activation": lambda skill: [f"when {skill.activation}"],
    "globs": lambda skill: [f"when files {', '.join(map(_string, skill.globs))}"],
    "requires": lambda skill: [f"requires {', '.join(map(_requirement, skill.requires))}"],
    "variables": lambda skill: [*map(_variable, skill.variables)],
    "steps": lambda skill: [*map(_step, skill.steps)],
    "examples": lambda skill: [*map(_example, skill.examples)],
    "inputs": lambda skill: [_field("input", field) for field in skill.inputs],
    "outputs": lambda skill: [_field("output", field) for field in skill.outputs],
    "validation": lambda skill: [*map(_validation, skill.validation)],
    "tests": lambda skill: [*map(test_statement, skill.tests)],
}

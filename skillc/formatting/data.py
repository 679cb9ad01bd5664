"""The values and comments of JSON, YAML and TOML, in forms that are equal if the meaning is."""

import json
import re
from typing import Any

import yaml

from skillc import limits
from skillc.formatting.script import spelling
from skillc.frontends.yaml_tree import Loader

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)|[\w.+-]+|[^ \t\n]', re.S)
_TOML_TEXT = re.compile(
    r"""(#[^\n]*)|"{3}(?:[^"\\]|\\.|"(?!""))*+"*|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*+"?|'[^']*'""",
    re.S,
)
_MOST_DOTS = 1000
_FRACTION = re.compile(r"(-?)(\d+[.eE].*)")
_COMMENT = re.compile(r"#.*")
_NUMBER_IN_YAML_1_2 = re.compile(r"[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|0o\d+)")
_RESOLVER = yaml.resolver.Resolver()


def json_values(text: str) -> list[str] | None:
    """The normalised tokens of JSON with comments, or None if the text is not that."""
    found = _JSON_TOKEN.findall(text)
    try:
        json.loads(" ".join(token for token in found if not token.startswith(("//", "/*"))))
    except ValueError:
        return None
    values = []
    for token in found:
        if token[0] == '"' and "\\" in token:
            token = f'"{json.loads(token)}"'
        elif number := _FRACTION.fullmatch(token):
            sign, digits = number.groups()
            token = f"fraction {sign}{spelling(digits)}"
        values.append(token.rstrip())
    return values


def yaml_values(text: str) -> list[object] | None:
    """The events and comments of YAML, or None if it does not parse. Aliases are not expanded."""
    values: list[object] = []
    position = depth = 0
    try:
        for event in yaml.parse(text, Loader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > limits.NESTING:
                raise ValueError("nested too deeply")
            values.append([type(event), getattr(event, "anchor", ""), getattr(event, "tag", "")])
            if isinstance(event, yaml.ScalarEvent):
                values += _scalar(event, text, position)
                position = event.end_mark.index  # type: ignore[union-attr]
    except yaml.YAMLError:
        return None
    return values + _comments(text[position:])


def _scalar(event: Any, text: str, last_end: int) -> list[object]:
    """The comments since the last scalar, then this one's value and whether it is text."""
    start = event.start_mark.index
    if event.style in ("|", ">"):  # its first line can hold a comment
        start = text.find("\n", start)
    tag = _RESOLVER.resolve(yaml.ScalarNode, event.value, (True, False))
    is_text = tag.endswith(":str") and not _NUMBER_IN_YAML_1_2.fullmatch(event.value)
    return [*_comments(text[last_end:start]), (event.value, is_text or bool(event.style))]


def _comments(text: str) -> list[object]:
    return [comment.rstrip() for comment in _COMMENT.findall(text)]


def yaml_lines(text: str) -> list[str]:
    """For a fragment that does not parse, in which indentation may mean anything."""
    return [line.rstrip().replace("'", '"') for line in text.split("\n") if line.strip()]


def command(text: str) -> tuple[str, object]:
    """The prompt of a TOML file, and all else in it."""
    import tomllib

    outline = _TOML_TEXT.sub(r"\1", text)  # keys and comments
    if outline.count(".") > _MOST_DOTS:
        raise ValueError("a long dotted key takes too long to parse")
    values = tomllib.loads(text)
    prompt = values.pop("prompt", None)
    if not isinstance(prompt, str):
        raise ValueError("not a command")
    return prompt.replace("\r\n", "\n"), (values, outline.split())

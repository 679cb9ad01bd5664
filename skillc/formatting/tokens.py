"""The tokens of style sheets, GraphQL and HTML, without what a formatter may add or drop."""

import html
import re
from collections.abc import Callable

from skillc.formatting.script import BLOCK_COMMENT, NUMBER, STRING, script_tokens, spelling

_STYLE_TOKEN = re.compile(
    rf"{BLOCK_COMMENT}|(?<!:)//[^\n]*|{STRING}|{NUMBER}|(?:#|-*+[^\W\d])[\w-]*|-+|[^\s;]"
    r"|(?<=[\w\])*&])\s++(?=[.#:\[][^\s\d][^;{}]{0,500}\{)",  # `a .b` is not `a.b`
    re.S,
)
_COLOUR = re.compile(r"#[0-9a-f]{3,8}|(?:rgb|hsl)a?", re.I)
_GRAPHQL_TOKEN = re.compile(rf"#[^\n]*|\"{{3}}.*?(?:\"{{3}}|\Z)|{STRING}|\w+|[^\s,|]", re.S)
_HTML_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(/?[\w:.!-]+)((?:[^>"']|"[^"]*+"?|'[^']*+'?)*+)>?"""
    r"|\{\{((?:[^{}]|\{[^{}]*+\})*+)\}\}|[^\s<{]+|\S",
    re.S,
)
_OPTIONAL_TAGS = ("/html", "/head", "/body", "/p", "/li", "/tr", "/td", "/th", "/option")
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")


def _style_tokens(text: str) -> list[object]:
    found: list[object] = []
    for token in _STYLE_TOKEN.findall(text):
        if token.isspace() or token.startswith(("/*", "//")):
            token = " ".join(token.split()) or " "
        elif _COLOUR.fullmatch(token):
            token = token.lower()
        elif found[-1:] == ["="]:  # `[type=text]` gets quotes
            token = token.strip("\"'")
        elif token == ")" and found[-1:] == [","]:
            found.pop()
        found.append(token and spelling(token))
    return found


def _graphql_tokens(text: str) -> list[object]:
    found: list[object] = []
    for token in _GRAPHQL_TOKEN.findall(text):
        found += token.replace('"""', ' " ').split() if token.startswith(('"""', "#")) else [token]
    return found


def _html_tokens(text: str) -> list[object]:
    found: list[object] = []
    position = 0
    while match := _HTML_TOKEN.search(text, position):
        position = match.end()
        tag, attributes, expression = match.groups()
        if not tag:
            found += script_tokens(expression) if expression else match[0].split()
            continue
        tag = tag.lower()
        if tag not in _OPTIONAL_TAGS:
            found.append([tag, *map(_attribute, _ATTRIBUTE.findall(attributes))])
        if tag in _RAW_TEXT:
            closing = re.compile(rf"</{tag}|\Z", re.I).search(text, position)
            end = closing.start() if closing else position
            found.append(_RAW_TEXT[tag](text[position:end]))
            position = end
    return found


def _attribute(groups: tuple[str, ...]) -> object:
    name, value = groups[0].lower(), html.unescape("".join(groups[1:]))
    if name == "style":
        return name, _style_tokens(value)
    if name.startswith(("on", "v-", ":", "@", "#")):
        return name, script_tokens(value)
    if name in ("class", "srcset", "sizes", "allow"):
        return name, re.findall(r"[^\s,;]+", value)
    return name, value


def _preformatted(text: str) -> list[object]:
    return [re.sub(r"<[^<>]*>", lambda tag: "".join(tag[0].split()), text.removeprefix("\n"))]


_Reader = Callable[[str], list[object]]
_RAW_TEXT: dict[str, _Reader] = {
    "script": script_tokens,
    "style": _style_tokens,
    "pre": _preformatted,
    "textarea": _preformatted,
}
READERS: dict[str, _Reader] = {
    "script": script_tokens,
    "style": _style_tokens,
    "graphql": _graphql_tokens,
    "html": _html_tokens,
}

"""Whether a source has comments, which no printer can carry into another form."""

from collections.abc import Iterable
from typing import Any

import yaml

from skillc.authoring.forms import form_of
from skillc.authoring.schema import EDITOR_HINT
from skillc.frontends import frontmatter
from skillc.frontends.yaml_tree import Loader


def has_comments(text: str, path: str) -> bool:
    form = form_of(path)
    if form == "skl":
        return _in_dsl(text)
    if form == "md":
        text = frontmatter.split(text, path).header or ""
    return _in_yaml(text.partition("\n")[2] if text.startswith(EDITOR_HINT) else text)


def _in_yaml(text: str) -> bool:
    if "#" not in text:
        return False
    spans = []
    tokens: Iterable[Any] = yaml.scan(text, Loader)
    try:
        for token in tokens:
            if token.id == "<scalar>":
                start = token.start_mark.index
                if token.style in ("|", ">"):  # the header of a block may hold a comment
                    start = text.find("\n", start)
                spans.append((start, token.end_mark.index))
    except yaml.YAMLError:  # only skillc's repairs can read it
        return True
    return "#" in _outside(text, spans)


def _in_dsl(text: str) -> bool:
    from skillc.frontends.grammars import lark_parser

    tokens: Iterable[Any] = lark_parser("skill").parse(text).scan_values(bool)
    rest = _outside(text, sorted((token.start_pos, token.end_pos) for token in tokens))
    return "#" in rest or "//" in rest


def _outside(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces.append(text[position:start])
        position = end
    return " ".join([*pieces, text[position:]])

"""Renaming a skill where a key names it, in any form of source and in the configuration."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from skillc.config import Config
from skillc.contracts import REFERENCE, WORKFLOW_INPUTS
from skillc.diagnostics import Span
from skillc.frontends.spans import KEY_MARK
from skillc.frontends.yaml_tree import parse_yaml
from skillc.fs.files import Files
from skillc.ir import Outline
from skillc.resolve.choices import Layer, all_layers_in
from skillc.resolve.model import requirements
from skillc.resolve.selection import EXCEPT, is_name

IsRenamed = Callable[[str], bool]  # given a name as somebody typed it


class Reference(NamedTuple):
    span: Span  # of the value that holds it
    typed: str
    is_step: bool = False  # as in `{{ STEP.OUTPUT }}`, any number of times


def own_names(skill: Outline, files: Files, is_renamed: IsRenamed) -> Iterator[Reference]:
    if span := skill.origin.marks.get("name"):
        yield Reference(span, skill.spelling or skill.name)
    if companion := skill.origin.companion:  # it may repeat the frontmatter's name
        keys = parse_yaml(files.read_text(companion), companion).value
        node = (keys.get("id") or keys.get("name")) if isinstance(keys, dict) else None
        if node and isinstance(node.value, str) and is_renamed(node.value):
            yield Reference(node.span, node.value)


def references_in_skill(skill: Outline) -> Iterator[Reference]:
    span = skill.origin.span
    for mark, typed, _ in requirements(skill):
        yield Reference(span(mark), typed)
    for key, names in (("conflicts", skill.conflicts), ("after", skill.after)):
        for number, typed in enumerate(names):
            yield Reference(span(f"{key}.{number}"), typed)
    for number, step in enumerate(skill.flow):
        for name, value in step.inputs.items():
            for typed, _ in REFERENCE.findall(str(value)):
                if typed != WORKFLOW_INPUTS:
                    yield Reference(span(f"steps.{number}.with.{name}"), typed, is_step=True)


def references_in_config(config: Config) -> Iterator[Reference]:
    """But for those of its combinations and workflows, which are skills."""
    marks = config.origin.marks
    yield from references_in_lists(all_layers_in(config))
    for number, typed in enumerate(config.listing.keep if config.listing else ()):
        if _is_one_skill(typed) and (span := marks.get(f"listing.keep.{number}")):
            yield Reference(span, typed)
    for typed, value in config.variables.items():
        if isinstance(value, dict) and (span := marks.get(f"variables.{typed}{KEY_MARK}")):
            yield Reference(span, typed)


def references_in_lists(layers: Iterable[Layer]) -> Iterator[Reference]:
    for layer in layers:
        for rule in layer.rules():
            if _is_one_skill(typed := rule.pattern.removeprefix(EXCEPT)):
                yield Reference(rule.span, typed)


def _is_one_skill(pattern: str) -> bool:
    return is_name(pattern) and ":" not in pattern


def with_name(text: str, references: list[Reference], name: str) -> str:
    """The text of one file, with `name` in place of each of its references."""
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    places = set()  # a YAML alias leads to one place many times
    for span, typed, is_step in references:
        start = line_starts[span.line - 1] + span.column - 1
        end = line_starts[span.end_line - 1] + span.end_column - 1
        if is_step:
            found = REFERENCE.finditer(text, start, end)
            places |= {one.span(1) for one in found if one[1] == typed}
        elif word := whole_word(typed).search(text, start, end):
            places.add(word.span())
    for start, end in sorted(places, reverse=True):
        text = text[:start] + name + text[end:]
    return text


def whole_word(name: str) -> re.Pattern[str]:
    """Not a part of a longer name, nor a YAML anchor."""
    return re.compile(rf"(?<![\w&-]){re.escape(name)}(?![\w-])")

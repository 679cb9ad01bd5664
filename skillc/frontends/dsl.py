"""The DSL, parsed by Lark into the same nodes as YAML."""

import re
from typing import Any

from lark import UnexpectedInput
from lark.exceptions import VisitError
from lark.parsers.lalr_interactive_parser import InteractiveParser
from msgspec.structs import replace

from skillc import limits
from skillc.config import Combination
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit, warning
from skillc.equipment import Equipment
from skillc.frontends.dsl_builder import Builder, Declaration, merge
from skillc.frontends.dsl_errors import syntax_error
from skillc.frontends.equipment import KINDS, from_node
from skillc.frontends.grammars import lark_parser
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader
from skillc.frontends.skills import SkillBuilder, broken, from_group
from skillc.ir import Origin, Skill
from skillc.names import slug

_DEPTH_CHANGE = {"OPEN_BLOCK": 1, "OPEN_LIST": 1, "RBRACE": -1, "RSQB": -1}
_MOST_ERRORS = 20
_LONGEST_TO_RETRY = 50_000  # characters
_DECLARATION = re.compile(r"^\w+[ \t]+([\w.-]*)[^\n{]{0,200}\{", re.MULTILINE)


def parse_dsl(
    text: str, origin: Origin, folder_name: str
) -> tuple[list[Skill], list[Diagnostic], tuple[Equipment, ...]]:
    """A folder's files go to the skill that is named like it, or else to the first."""
    declarations, skills, found = _declarations(text, origin.path)
    if not (declarations or found):
        message, advice = "this file declares nothing", "write `skill NAME { ... }`, or remove it"
        if origin.folder is not None:
            raise SkillcError(error("dsl-syntax", message, Span(origin.path, 1), advice))
        found.append(warning("not-a-skill", message, Span(origin.path, 1), advice))
    own = [declaration for declaration in declarations if declaration.record is Skill]
    named = [one for one in own if slug(str(one.entries[0].node.value)) == slug(folder_name)]
    owner = next(iter(named or own), None)
    equipment = []
    for declaration in declarations:
        entries, repeats = merge(declaration.entries, declaration.record)
        found += repeats
        if declaration.record in KINDS:
            name = entries["name"]
            node, own_origin = Node(entries, name.span), Origin(origin.path)
            item, problems = from_node(declaration.record, node, own_origin, str(name.value))
            equipment.append(replace(item, common=broken(item.common)) if repeats else item)
            found += problems
            continue
        if declaration.record is Skill:
            is_owner = declaration is owner and (origin.folder is not None or len(own) == 1)
            builder = SkillBuilder(Origin(origin.path), "")
            if is_owner:
                builder = SkillBuilder(origin, folder_name)
            builder.add(entries, "strict")
            skill, problems = builder.finish()
        else:
            skill, problems = _group(declaration.record, entries, origin.path)
        skills.append(broken(skill) if repeats else skill)
        found += problems
    return skills, found, tuple(equipment)


def _group(record: Any, entries: dict[str, Node], path: str) -> tuple[Skill, list[Diagnostic]]:
    reader, span = Reader(), entries["name"].span
    entries.setdefault("skills" if record is Combination else "steps", Node([], span))
    group = reader.record(record, Node(entries, span))
    skill, found = from_group(group, path, reader.marks, "")
    return (broken(skill), reader.diagnostics) if reader.diagnostics else (skill, found)


def _declarations(text: str, path: str) -> tuple[list[Declaration], list[Skill], list[Diagnostic]]:
    """After a syntax error, go on at the next declaration, so that one run reports them all."""
    found: list[Diagnostic] = []
    unread: list[Skill] = []
    source = text.split("\n")
    for _ in range(_MOST_ERRORS):
        parser = lark_parser("skill", positions=False).parse_interactive(text)
        try:
            return _parse(parser, Builder(path, source)), unread, found
        except UnexpectedInput as problem:
            found.append(syntax_error(problem, parser.accepts(), text, path))
            position = problem.pos_in_stream or 0
        starts = list(_DECLARATION.finditer(text))
        failed = next((start for start in reversed(starts) if start.start() < position), None)
        first = failed.start() if failed else 0
        last = next((s.start() for s in starts if s.start() >= max(position, first + 1)), len(text))
        if failed and slug(failed[1]):
            unread.append(broken(Skill(name=slug(failed[1]), origin=Origin(path))))
        if len(text) > _LONGEST_TO_RETRY:
            break
        text = text[:first] + "\n" * text.count("\n", first, last) + text[last:]
    return [], unread, found


def _parse(parser: InteractiveParser, builder: Builder) -> list[Declaration]:
    depth, token = 0, None
    for tokens, token in enumerate(parser.iter_parse()):
        depth += _DEPTH_CHANGE.get(token.type, 0)
        if depth > limits.NESTING or tokens > limits.DSL_TOKENS:
            most = f"{limits.NESTING} levels or {limits.DSL_TOKENS:,} words and signs"
            raise over_limit(f"this file has more than {most}", builder.span(token))
    tree = parser.feed_eof(token)
    try:
        return list(builder.transform(tree))
    except VisitError as problem:
        raise problem.orig_exc from None

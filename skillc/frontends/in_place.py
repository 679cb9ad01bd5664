"""A source in place, which means what it means to its own tool and no more."""

from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.frontends import frontmatter
from skillc.frontends.native import (
    IGNORED,
    NOT_CARRIED,
    SHARED_KEYS,
    as_skill,
    check_carried,
    parse_rule,
)
from skillc.frontends.native_dialects import dialect
from skillc.frontends.native_summary import summary
from skillc.frontends.native_text import in_words
from skillc.frontends.nodes import Node, as_flat_text
from skillc.frontends.skills import SkillBuilder, placeholder
from skillc.frontends.sources import Parsed, Read, parse_source
from skillc.frontends.typed import typed_entries
from skillc.ir import Origin, Skill

NEEDS_COMPILING = "needs-compiling"
# These change no text. Any other key is copied as typed, since a tool may prefer the copy.
_HEEDED = {"name", *SHARED_KEYS, "targets", "tests", "silence"} - {"allowed-tools"}
_COMPILED = ("variables", "steps", "include", "i18n", "overrides")


def parse_in_place(origin: Origin, read: Read, name: str, dialect_name: str) -> Parsed:
    """A skill's folder has no dialect."""
    try:
        if dialect_name:
            return _rule(origin, read(origin.path), name, dialect_name)
        return _skill(origin, read, name)
    except SkillcError as problem:
        if problem.diagnostics[0].code in (IGNORED, NOT_CARRIED):  # nobody has it to share
            return Parsed([], [])
        return Parsed([placeholder(origin)], list(problem.diagnostics))


def _rule(origin: Origin, text: str, name: str, dialect_name: str) -> Parsed:
    path, found = origin.path, list[Diagnostic]()
    rule = parse_rule(text, path, dialect(dialect_name))
    if not rule.body:
        return Parsed([], [])
    try:
        check_carried(rule, path, dialect(dialect_name))
    except SkillcError as problem:
        found.append(replace(problem.diagnostics[0], severity="note"))
    skill = as_skill(rule, path, dialect(dialect_name), name)
    description = skill.description or summary(in_words(skill), skill.name)
    start = max(text.rfind(rule.body), 0)  # in TOML it may be spelt with escapes
    body = Span(path, 1).within(text, start, start + len(rule.body))
    origin = replace(origin, marks=skill.origin.marks | {"instructions": body})
    return Parsed([replace(skill, description=description, origin=origin)], found)


def _skill(origin: Origin, read: Read, name: str) -> Parsed:
    path = origin.path
    if not path.lower().endswith(".md"):
        raise needs_compiling(origin, "no tool reads this form", Span(path))
    entries, body, header = frontmatter.parse(read(path), path)
    if not entries and not str(body.value).strip():
        return Parsed([], [])
    if not entries.keys().isdisjoint(_COMPILED):
        _refuse_compiled_keys(parse_source(origin, read, name).skills[0])
    own = {key: entries[key] for key in entries if key in _HEEDED and not entries[key].is_null}
    others = {key: node for key, node in entries.items() if key not in _HEEDED}
    if not as_flat_text(own.get("description") or Node("", body.span)).strip():
        own["description"] = Node(summary(str(body.value), name), body.span)
    builder = SkillBuilder(replace(origin, companion=""), name)
    if header and entries:
        builder.values["typed"] = typed_entries(header, entries)
    builder.add(own | {"instructions": body, "extra": Node(others, body.span)}, "lenient")
    skill, found = builder.finish()
    return Parsed([skill], found)


def _refuse_compiled_keys(compiled: Skill) -> None:
    """Another program's key of the same name is passed on as it is."""
    for key in _COMPILED:
        if getattr(compiled, key):
            span = compiled.origin.span(key)
            raise needs_compiling(compiled.origin, f"no tool acts on `{key}`", span)


def needs_compiling(origin: Origin, reason: str, span: Span) -> SkillcError:
    path = origin.folder or origin.path
    message = f"tools read {path} as it is, but it needs compiling: {reason}"
    advice = f"`skillc import {path}` moves it to where it is compiled"
    return SkillcError(error(NEEDS_COMPILING, message, span, advice))

"""The change between two versions of a generated text, made in the SKILL.md that it came from."""

from difflib import SequenceMatcher

from skillc import glob_meaning
from skillc.authoring.patch import with_frontmatter
from skillc.authoring.tree import Value, from_node
from skillc.backends.tools import Form
from skillc.diagnostics import SkillcError, error
from skillc.frontends import frontmatter
from skillc.frontends.native_dialects import dialect, imports
from skillc.frontends.native_header import read_parts
from skillc.ir import Outline, Texts
from skillc.text import one_line

Keys = dict[str, Value]


def meaning(text: str, path: str, form: Form) -> tuple[Keys, str]:
    """The keys and the body, however they are quoted or spaced."""
    entries, body = read_parts(text, path, form.syntax, (form.globs,))
    keys = {name: from_node(node) for name, node in entries.items()}
    if description := entries.get("description"):
        # ` #12` at the end of a sentence is no comment.
        keys["description"] = one_line(description.line or str(description.value))
    if (globs := entries.get(form.globs)) and globs.items:
        keys[form.globs] = list(_as_in_a_source(tuple(str(one.value) for one in globs.items), path))
    return keys, body


def _as_in_a_source(globs: Texts, path: str) -> Texts:
    for folder, place in imports().places.items():
        if f"/{folder}/" in f"/{path}" and place.dialect and dialect(place.dialect).globs_at_root:
            return glob_meaning.from_root_matcher(globs)
    return globs


def is_same(one: str, other: str, path: str, form: Form) -> bool:
    """Whether two texts of one file tell its tool the same."""
    return _as_compared(one, path, form) == _as_compared(other, path, form)


def _as_compared(text: str, path: str, form: Form) -> object:
    keys, body = meaning(text, path, form)
    listed = keys.pop(form.globs, None)
    globs = tuple(map(str, listed)) if isinstance(listed, list) else ()
    return keys, body, glob_meaning.meaning(globs)


def carried(source: str, skill: Outline, form: Form, path: str, expected: str, edited: str) -> str:
    old_keys, old_body = meaning(expected, path, form)
    new_keys, new_body = meaning(edited, path, form)
    source = with_body_edit(source, skill.origin.path, old_body, new_body)
    changed: dict[str, Value | None] = {}
    for key in (key for key in old_keys | new_keys if old_keys.get(key) != new_keys.get(key)):
        value = new_keys.get(key)
        if key == "description" and isinstance(value, str):
            lead, found, tail = str(old_keys.get(key)).partition(skill.description)
            changed[key] = value.removeprefix(lead).removesuffix(tail) if found else value
        elif key == form.globs:
            changed["globs"] = _edited_globs(skill, old_keys.get(key), value)
        elif form.is_folder:
            changed[key] = value
    return with_frontmatter(source, skill.origin.path, changed)


def with_body_edit(source: str, path: str, old_body: str, new_body: str) -> str:
    """The bodies are an output's, before and after the edit."""
    if new_body == old_body:
        return source
    body = frontmatter.split(source, path).body
    at = source.rfind(body) if body else len(source)
    if at < 0:
        raise _obstacle("its source has a comment above the frontmatter")
    merged = _merged(*(text.split("\n") if text else [] for text in (old_body, new_body, body)))
    return source[:at] + "\n" * (not body) + merged + (source[at + len(body) :] or "\n")


def _edited_globs(skill: Outline, old: Value | None, new: Value | None) -> Value | None:
    """A tool that cannot exclude never had the `!` globs, so an edit of its file keeps them."""
    if not isinstance(new, list) or not isinstance(old, list):
        return new
    if any(str(glob).startswith("!") for glob in old):
        return new
    return [*new, *(glob for glob in skill.globs if glob.startswith("!"))]


def _merged(expected: list[str], edited: list[str], own: list[str]) -> str:
    """The author's lines, changed as they were in the output. Lines that skillc made stay out."""
    origin = {
        block.a + step: block.b + step
        for block in SequenceMatcher(None, expected, own).get_matching_blocks()
        for step in range(block.size)
    }
    merged = list(own)
    changes = SequenceMatcher(None, expected, edited).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind == "equal":
            continue
        at = origin.get(start)
        # Between two lines of an output, the source may have a `skillc:if`. New lines stay on the
        # side of the paragraph that they join.
        joins_next = at is not None and edited[new_end - 1 : new_end] != [""]
        starts_paragraph = joins_next and not (start and expected[start - 1])
        if kind == "insert" and not starts_paragraph and (start - 1 in origin or not own):
            at = origin.get(start - 1, -1) + 1
        elif start == len(expected):  # added below a last line that skillc has reworded
            at = len(own)
        if at is None or any(origin.get(line) != at + line - start for line in range(start, end)):
            raise _obstacle("it changes lines that skillc generates")
        merged[at : at + end - start] = edited[new_start:new_end]
    return "\n".join(merged)


def _obstacle(reason: str) -> SkillcError:
    return SkillcError(error("edit-not-carried", reason))

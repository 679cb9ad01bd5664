"""The comparison for each kind of text. Markdown holds the other kinds, and itself."""

import re

from skillc.diagnostics import SkillcError
from skillc.formatting import data, tokens
from skillc.formatting.kinds import KINDS, Likeness
from skillc.frontends import frontmatter

_MOST_DEPTH = 4  # of Markdown in a fence in Markdown
_ENTRY_START = re.compile(r"^(?=[A-Za-z_][\w.-]*:)", re.MULTILINE)
# Tools read these before any Markdown is parsed, so a backslash in front of one counts.
# For `@` only escaped ones are counted: a decorator moved to a new line would look like a new one.
_EXPANDED = re.compile(r"(?<!\\)\$(?:ARGUMENTS|\{CLAUDE_|\d)|(?<!\S)\\@(?=[A-Za-z./~])")


def compare(one: str, other: str, kind: str, depth: int = 0) -> Likeness:
    if one == other:
        return "same"
    if kind == "markdown" and depth < _MOST_DEPTH:
        return _markdown(one, other, depth)
    if kind == "command" and not depth:
        return _command(one, other)
    if kind in ("json", "yaml"):
        return _data(one, other, kind)
    if kind in tokens.READERS:
        return _similar_if(tokens.READERS[kind](one) == tokens.READERS[kind](other))
    return "different"


def _similar_if(equal: bool) -> Likeness:
    return "similar" if equal else "different"


def _worst(*verdicts: Likeness) -> Likeness:
    return max(verdicts, key=["same", "similar", "different"].index)


def _data(one: str, other: str, kind: str) -> Likeness:
    read = data.json_values if kind == "json" else data.yaml_values
    values, other_values = read(one), read(other)
    if values is None and other_values is None and kind == "yaml":
        return _similar_if(data.yaml_lines(one) == data.yaml_lines(other))
    if kind == "json" and None in (values, other_values):
        return compare(one, other, "script")
    if values != other_values:
        return "different"
    # `{ { name } }` is the same data as `{{ name }}`, but no longer a placeholder.
    return "same" if one.count("{{") == other.count("{{") else "similar"


def _command(one: str, other: str) -> Likeness:
    """A command in TOML, which may differ only in its prompt."""
    (prompt, rest), (other_prompt, other_rest) = data.command(one), data.command(other)
    return compare(prompt, other_prompt, "markdown") if rest == other_rest else "different"


def _markdown(one: str, other: str, depth: int) -> Likeness:
    (header, body), (other_header, other_body) = _split(one), _split(other)
    if header and one.startswith("---") != other.startswith("---"):
        return "different"  # tools find frontmatter only on the first line
    if sorted(_EXPANDED.findall(body)) != sorted(_EXPANDED.findall(other_body)):
        return "different"
    if bool(header) != bool(other_header):
        # `---` at the top starts no frontmatter until a later `***` is rewritten as `---`.
        return _worst("similar", _body(one, other, depth))
    verdict = _header(header, other_header)
    if verdict == "different" or body == other_body:
        return verdict
    return _worst(verdict, _body(body, other_body, depth))


def _body(one: str, other: str, depth: int) -> Likeness:
    from skillc.formatting import prose

    verdict: Likeness = "same"
    blocks, other_blocks = prose.Blocks(one), prose.Blocks(other)
    if len(blocks.code) != len(other_blocks.code):
        return "different"
    pairs = zip(blocks.code, other_blocks.code, strict=True)
    for (label, code), (other_label, other_code) in pairs:
        if label != other_label:
            return "different"
        verdict = _worst(verdict, _fence(code, other_code, label, depth))
    if verdict == "different" or blocks.parse_equals(other_blocks):
        return verdict
    has_same_words = blocks.wording() == other_blocks.wording()
    return _similar_if(has_same_words and blocks.nests_like(other_blocks))


def _split(text: str) -> tuple[str, str]:
    try:
        parts = frontmatter.split(text, "")
    except SkillcError:  # a rule across the page, and no frontmatter
        return "", text
    return parts.header or "", parts.body


def _header(one: str, other: str) -> Likeness:
    """Key by key if it is not YAML as a whole, as with `globs: *.ts`."""
    verdict = compare(one, other, "yaml")
    if verdict == "same" or data.yaml_values(one) or data.yaml_values(other):
        return verdict
    entries, other_entries = _ENTRY_START.split(one), _ENTRY_START.split(other)
    if len(entries) != len(other_entries):
        return "different"
    return _worst(*map(compare, entries, other_entries, ["yaml"] * len(entries)))


def _fence(one: str, other: str, label: str, depth: int) -> Likeness:
    language = re.split(r"[^\w-]", label.lower(), maxsplit=1)[0]
    verdict = compare(one, other, KINDS.get(language.replace("jsonl", "json"), ""), depth + 1)
    if verdict == "different":
        # Prettier trims the ends of lines in any language.
        return _similar_if(_trimmed(one) == _trimmed(other))
    return verdict


def _trimmed(code: str) -> list[str]:
    return [line.rstrip(" \t") for line in code.rstrip().split("\n")]

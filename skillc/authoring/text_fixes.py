"""Edits of a Markdown file that have one right result, and keep what its author meant.

Each takes the text with its own BOM and line ends, and gives it back unchanged if in any doubt.
"""

import re
from collections.abc import Iterator

from skillc import paths
from skillc.checks.lints.contents import invisible_runs
from skillc.diagnostics import SkillcError
from skillc.edit.buffer import Buffer
from skillc.frontends import frontmatter
from skillc.frontends.activation_keys import canonical
from skillc.frontends.nodes import as_flat_text, scalar
from skillc.frontends.yaml_tree import parse_with_repairs
from skillc.markdown import Code
from skillc.names import NAME_LIMIT, PORTABLE_NAME

_BOM = "\ufeff"
_BLANK_ABOVE = re.compile(r"(?:[ \t]*\n)+(?=---[ \t]*\n)")
_ENTRY = re.compile(r"^([\w-]+):[ \t]*(\S.*(?:\n +\S.*)*)?", re.MULTILINE)
_ODD_COLON = re.compile(r"^[A-Za-z][\w-]*(:[\xa0\u3000]|：)[ \xa0\u3000]*(?=\S)", re.MULTILINE)
_BARE_HINT = re.compile(r"\[[^\"'#\n]*\]")
_ZERO_WIDTH_SPACES = ("\u200b", "\u2060", _BOM)
_MOST_STRAYS = 10  # more may spell something
# Inside a word it may get past a filter. Beside a sign it may keep `@name` or a fence from acting.
_WORD_END = re.compile(r"[^\W\d_][.,;!?]?\Z")
_WORD_GAP = re.compile(r"[^\W\d_][.,;!?]? \Z")


def without_bom(text: str, path: str) -> str:
    return text.removeprefix(_BOM)


def frontmatter_first(text: str, path: str) -> str:
    buffer = Buffer(text)
    if (blank := _BLANK_ABOVE.match(buffer.text)) and _keys(buffer.text):
        buffer.splice(*blank.span())
    return buffer.saved()


def sentences_quoted(text: str, path: str) -> str:
    """Makes YAML of the frontmatter, such that every tool reads what skillc reads."""
    buffer = Buffer(text)
    if not (meant := _keys(buffer.text)):
        return text
    for entry in reversed([*_entries(buffer.text)]):
        # After ` #`, the rest may be text or a comment.
        if entry[2] and not _is_yaml(entry[0]) and not re.search(r"\s#", entry[2]):
            _quote(buffer, entry)
    header = frontmatter.split(buffer.text, path).header or ""
    return buffer.saved() if _is_yaml(header) and _keys(buffer.text) == meant else text


def hint_quoted(text: str, path: str) -> str:
    buffer = Buffer(text)
    for entry in _entries(buffer.text):
        if entry[1] == "argument-hint" and _BARE_HINT.fullmatch((entry[2] or "").rstrip()):
            _quote(buffer, entry)
            break
    return buffer.saved()


def name_added(text: str, path: str) -> str:
    """The specification allows only its folder's name, which the other tools use already."""
    buffer, name = Buffer(text), paths.base(paths.parent(path))
    keys = _keys(buffer.text)
    is_valid = PORTABLE_NAME.fullmatch(name) and len(name) <= NAME_LIMIT
    if not is_valid or "description" not in keys or "name" in map(str.lower, keys):
        return text
    buffer.insert(_header_range(buffer.text)[0], f"name: {scalar(name)}\n")
    return buffer.saved() if _keys(buffer.text) == keys | {"name": name} else text


def keys_respelled(text: str, path: str) -> str:
    """Those that skillc reads as another key, such as `disable_model_invocation`."""
    buffer = Buffer(text)
    for entry in reversed([*_entries(buffer.text)]):
        if key := canonical(entry[1]):
            buffer.splice(*entry.span(1), key)
    return buffer.saved() if _keys(buffer.text) else text  # two spellings of one key are a choice


def plain_colons(text: str, path: str) -> str:
    """After a key: a full-width colon, or a space that only looks like one."""
    buffer = Buffer(text)
    for found in reversed([*_ODD_COLON.finditer(buffer.text, *_header_range(buffer.text))]):
        buffer.splice(found.start(1), found.end(), ": ")
    return buffer.saved() if _keys(buffer.text) else text


def strays_removed(text: str, path: str) -> str:
    """Only if all of its invisible characters are lone spaces between the words of its prose."""
    buffer = Buffer(text)
    runs, code = invisible_runs(buffer.text), Code(buffer.text)
    body_start = _header_range(buffer.text)[1]
    if len(runs) > _MOST_STRAYS:
        return text
    if any(run.start() < body_start or run.start() in code or not _is_stray(run) for run in runs):
        return text
    for run in reversed(runs):
        buffer.splice(*run.span())
    return buffer.saved()


def is_described(text: str) -> bool:
    return "description" in _keys(text)


def _is_stray(run: re.Match[str]) -> bool:
    if run[0] not in _ZERO_WIDTH_SPACES:
        return False
    before = run.string[max(0, run.start() - 3) : run.start()]
    after = run.string[run.end() : run.end() + 1]
    if after.isalpha():
        return bool(_WORD_GAP.search(before))
    return not after.strip() and bool(_WORD_END.search(before))


def _quote(buffer: Buffer, entry: re.Match[str]) -> None:
    start, value = entry.start(2), entry[2].rstrip()
    mark = "'" if '"' in value or "\\" in value else '"'
    buffer.insert(start + len(value), mark)
    for inner in reversed([*re.finditer(mark, value)]):
        buffer.insert(start + inner.start(), mark)
    buffer.insert(start, mark)


def _header_range(text: str) -> tuple[int, int]:
    """Empty where there is no frontmatter."""
    try:
        header = frontmatter.split(text, "").header or ""
    except SkillcError:
        return 0, 0
    lines = text.split("\n")[: header.count("\n")]
    end = sum(len(line) + 1 for line in lines)
    return end - len(header.lstrip("\n")), end


def _entries(text: str) -> Iterator[re.Match[str]]:
    """Each key at the top of the frontmatter, with the value that starts on its line."""
    return _ENTRY.finditer(text, *_header_range(text))


def _keys(text: str) -> dict[str, str]:
    """As skillc reads them. None at all, if it cannot."""
    try:
        entries = frontmatter.parse(text, "")[0]
    except SkillcError:
        return {}
    return {key: as_flat_text(node) for key, node in entries.items()}


def _is_yaml(text: str) -> bool:
    try:
        return parse_with_repairs(text, "")[1] == text
    except SkillcError:
        return False

"""The keys and the body of a tool's own file, whose frontmatter is often not YAML."""

import re

from msgspec.structs import replace

from skillc import limits
from skillc.diagnostics import SkillcError, Span, error, over_limit
from skillc.frontends import frontmatter
from skillc.frontends.nodes import Node
from skillc.frontends.yaml_tree import parse_yaml, repeated_key
from skillc.text import split_outside_brackets, trim

_KEY = re.compile(r"([A-Za-z_][\w.-]*)[ \t]*:(.*)")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]{0,2}")
_QUOTED_ITEM = re.compile(r"""(?<![^,])\s*+("[^"]*+"|'[^']*+')\s*+(?![^,])""")
_MOST_KEYS, _MOST_LINES = 200, 5000


def read_parts(
    text: str, path: str, syntax: str, glob_keys: tuple[str, ...] = ()
) -> tuple[dict[str, Node], str]:
    if syntax == "plain":
        return {}, trim(text)
    if syntax == "toml":
        return _toml(text, path)
    parts = frontmatter.split(text, path)
    entries: dict[str, Node] = {}
    for name, number, lines in _entries(parts.header or "", path):
        span = Span(path, number, 1, len(name))
        if name in entries:
            raise SkillcError(repeated_key(name, Node("", span), entries[name]))
        node = _globs(lines, span) if name in glob_keys else _value(name, lines, span, syntax)
        entries[name] = replace(node, key=span)
    return entries, parts.body


def _entries(header: str, path: str) -> list[tuple[str, int, list[str]]]:
    """Each key with its line's number, and what follows its colon."""
    entries: list[tuple[str, int, list[str]]] = []
    for number, line in enumerate(header.split("\n"), 1):
        if key := _KEY.fullmatch(line):
            entries.append((key[1], number, [key[2].rstrip()]))
        elif entries and not line.startswith("#"):
            entries[-1][2].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            message = "frontmatter takes `key: value` lines, and this is none"
            span = Span(path, number, 1, len(line))
            raise SkillcError(error("yaml-syntax", message, span, "give it a key"))
        if len(entries) > _MOST_KEYS or number > _MOST_LINES:
            most = f"{_MOST_KEYS} keys or {_MOST_LINES:,} lines"
            raise over_limit(f"this frontmatter has more than {most}", Span(path, number))
    return entries


def _value(name: str, lines: list[str], span: Span, syntax: str) -> Node:
    """Parses one key as YAML. In the `lines` syntax, what is not YAML is taken as text."""
    text = "\n" * (span.line - 1) + f"{name}: " + "\n".join(lines).removeprefix(" ") + "\n"
    try:
        entries = parse_yaml(text, span.path).value
        if isinstance(entries, dict) and list(entries) == [name]:
            return entries[name]
        message = f"the lines after `{name}` are not its value"
        raise SkillcError(error("yaml-syntax", message, span, "indent them"))
    except SkillcError as problem:
        if syntax != "lines" or problem.diagnostics[0].code != "yaml-syntax":
            raise
    return Node(_unquoted(" ".join(line.strip() for line in lines).strip()), span)


def _globs(lines: list[str], span: Span) -> Node:
    """Not parsed as YAML, which takes `**/*.go` for an alias and `[id].tsx` for a list."""
    if sum(map(len, lines)) > limits.GLOBS * 100:
        raise over_limit(f"these are more than {limits.GLOBS:,} globs", span)
    typed = [re.sub(r"(?:^|\s)#(?:\s.*|$)", "", line).strip() for line in lines]
    typed = [line for line in typed if line and not _BLOCK_HEADER.fullmatch(line)]
    if typed in ([], ["null"], ["~"]):
        return Node("", span, plain=True)
    text = ",".join(line.removeprefix("- ") for line in typed)
    if not typed[0].startswith("- ") and _is_list(text):
        text = text[1:-1]
    pieces = split_outside_brackets(_QUOTED_ITEM.sub(lambda item: _unquoted(item[1]), text))
    return Node([Node(piece, span) for piece in pieces], span)


def _is_list(text: str) -> bool:
    """`[id]/[slug]` is one glob: its first bracket closes early."""
    bare = re.sub(r"""(["']).*?\1""", "", text)[1:-1]
    closes_early = 0 <= bare.find("]") < bare.find("[")
    return text[0] + text[-1] == "[]" and not closes_early


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _toml(text: str, path: str) -> tuple[dict[str, Node], str]:
    import tomllib

    span = Span(path, 1)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        message = f"this is not valid TOML: {problem}"
        if at := re.search(r"line (\d+), column (\d+)\)$", message):
            span = Span(path, int(at[1]), int(at[2]))
        raise SkillcError(error("wrong-value", message, span, "mend it")) from None
    if odd := [name for name, value in values.items() if not isinstance(value, str)]:
        raise SkillcError(error("wrong-value", f"`{odd[0]}` takes text", span, "put it in quotes"))
    body = trim(values.pop("prompt", "").replace("\r\n", "\n"))
    return {name: Node(value, span, key=span) for name, value in values.items()}, body

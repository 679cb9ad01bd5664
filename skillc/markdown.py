"""The little of Markdown that a build needs: where the code is, and where the links are.

A full parse of a large library takes longer than the rest of a build, so these are scans.
"""

import re
from bisect import bisect_right
from collections.abc import Callable

from msgspec import Struct

from skillc import lazy
from skillc.indented_code import IndentedCode

LINK_SIGNS = ("](", "]: ", "href=", "src=", "HREF=", "SRC=")  # how links are counted
_FENCE = lazy.pattern(r"^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})(.*)$", re.MULTILINE)
_TICKS = lazy.pattern("`+")
_TARGET = (
    r"(?![A-Za-z][\w+.-]{0,30}:|[#/~\\])(<[^<>\n]{1,500}>|(?:[^\s()<>]|\([^\s()]{0,99}\)){1,500}+)"
)
_TITLE = r"""(?:[ \t]+(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?[ \t]*"""
_LINK = lazy.pattern(rf"\](?:\( ?{_TARGET}{_TITLE}\)|: +{_TARGET}{_TITLE}(?=\n|\Z))")
_ATTRIBUTE_SOURCE = r"""\s++([A-Za-z_:][\w:.-]*+)(?:=("[^"<]*+"|'[^'<]*+'|[^\s"'=<>`]++))?+"""
_ATTRIBUTE = lazy.pattern(_ATTRIBUTE_SOURCE)
_TAG = lazy.pattern(rf"<[A-Za-z][A-Za-z0-9-]*+(?:{_ATTRIBUTE_SOURCE})++\s*+/?>")
_TAG_SIGN = lazy.pattern(r"=(?<=(?i:href|\ssrc)=)")  # starts with a literal, which is quick to find
_ENTITY = lazy.pattern(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]{1,31}));")
_PATH_END = lazy.pattern(r"\?|(?<!&)#|#(?![xX]?[0-9a-fA-F]+;)")  # but for the `#` of `&#38;`
_NO_PATH = lazy.pattern(r"^[/~\\\s]|[\n>]|.{500}")
_LONGEST_LABEL, _MOST_BRACKETS = 1000, 40
_DEFINITION_LABEL = lazy.pattern(r" {0,3}\[(?!\^)[^\]\n]+")
_IMPORT = lazy.pattern(r"@(?<!\S@)([\w.][\w./-]*)")
_PLACEHOLDER = lazy.pattern(r"[{}$*|\[\]]|^\.{3}$|^www\.")


class Link(Struct, frozen=True):
    start: int  # of the target, without its `#fragment`
    end: int
    path: str  # with entities and percent escapes decoded


class Code:
    """Answers whether a position lies in a fenced block or a code span."""

    def __init__(self, text: str, last: int | None = None) -> None:
        """`last` is the furthest position that will be asked about."""
        end = len(text) if last is None else text.find("\n\n", last) + 1 or len(text)
        self._text = text
        self._fences: list[int] = []  # starts and ends, alternating
        self._spans: dict[int, list[int]] = {}  # the same, by paragraph
        opened, is_item = "", False
        for fence in _FENCE.finditer(text, 0, end):
            marker, rest = fence.groups()
            if not opened and not is_code_span(fence):
                opened, is_item = marker, starts_item(fence)
                self._fences.append(fence.start())
            elif opened and marker.startswith(opened) and not rest.strip():
                if starts_item(fence) and not is_item:  # a line of a comment, as in JSDoc
                    continue
                opened = ""
                self._fences.append(fence.end())
        self.open_fence = opened
        self._paragraph = (0, 0)

    def is_fenced(self, position: int) -> bool:
        return bisect_right(self._fences, position) % 2 == 1

    def fence_around(self, position: int) -> re.Match[str] | None:
        """The line that opens the block there. Its groups are the marks and what follows them."""
        edge = bisect_right(self._fences, position)
        return _FENCE.match(self._text, self._fences[edge - 1]) if edge % 2 else None

    def language_at(self, position: int) -> str | None:
        """Empty in a fenced block that names none, and None outside any."""
        fence = self.fence_around(position)
        return fence[2].strip().partition(" ")[0].lower() if fence else None

    def __contains__(self, position: int) -> bool:
        fence = bisect_right(self._fences, position)
        if fence % 2:
            return True
        start, end = self._paragraph
        if not start <= position < end:
            start = self._fences[fence - 1] if fence else 0
            start = max(start, self._text.rfind("\n\n", start, position))
            end = self._fences[fence] if fence < len(self._fences) else len(self._text)
            if (blank := self._text.find("\n\n", position, end)) >= 0:
                end = blank
            self._paragraph = (start, end)
        if start not in self._spans:
            self._spans[start] = _code_spans(self._text, start, end)
        return bisect_right(self._spans[start], position) % 2 == 1


def _code_spans(text: str, start: int, end: int) -> list[int]:
    """A run of backticks opens a span if a later run has the same length."""
    runs = [run.span() for run in _TICKS.finditer(text, start, end)]
    last_of = {stop - first: first for first, stop in runs}
    edges, opened = [], 0
    for first, stop in runs:
        length = stop - first
        if length == opened:
            edges.append(stop)
            opened = 0
        elif not opened and last_of[length] > first and text[first - 1 : first] != "\\":
            edges.append(first)
            opened = length
    return edges


def fence_lines(text: str) -> list[re.Match[str]]:
    """Each line that could open or close a block, with the groups of `Code.fence_around`."""
    return list(_FENCE.finditer(text))


def is_code_span(fence: re.Match[str]) -> bool:
    """Whether it only looks like a fence, since its backticks close on the same line."""
    return fence[1][0] == "`" and "`" in fence[2]


def starts_item(fence: re.Match[str]) -> bool:
    """Whether a list's mark stands before it."""
    return fence[0].lstrip(" \t>")[0] not in "`~"


def first_outside_code(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    code = Code(text) if pattern.search(text) else ()
    return next((match for match in pattern.finditer(text) if match.start() not in code), None)


def imported_paths(text: str) -> list[str]:
    """Each `@path` outside code, as written. Some tools put that file's text there."""
    matches = list(_IMPORT.finditer(text))
    code = Code(text) if matches else ()
    return [match[1].rstrip(".") for match in matches if match.start() not in code]


def relative_links(text: str) -> list[Link]:
    """Links, images and HTML tags that name a file by a relative path, outside code."""
    matches = list(_LINK.finditer(text))
    has_tags = "<" in text and "=" in text and _TAG_SIGN.search(text)
    tags = list(_TAG.finditer(text)) if has_tags else []
    if not matches and not tags:
        return []
    code = Code(text, max(match.start() for match in matches[-1:] + tags[-1:]))
    targets = []
    for match in matches:
        if match.start() in code:
            continue
        if _has_label(text, match.start(), code) if match[1] else _is_definition(text, match):
            start, end = match.span(1 if match[1] else 2)
            targets.append((start + 1, end - 1) if text[start] == "<" else (start, end))
    for tag in tags:
        if tag.start() not in code and not _is_escaped(text, tag.start()):
            targets += _targets_in_tag(text, tag)
    indented = IndentedCode(text)
    links: list[Link] = []
    for start, end in sorted(targets):
        written = _PATH_END.split(text[start:end], maxsplit=1)[0]
        path = _path_in(written)
        if path and not (links and start < links[-1].end) and start not in indented:
            links.append(Link(start, start + len(written), path))
    return links


def _path_in(written: str) -> str:
    """Empty for an address or a placeholder."""
    if "&" in written:
        written = _ENTITY.sub(_character, written)
        if _NO_PATH.search(written) or "#" in written or "?" in written:
            return ""
    return "" if ":" in written or _PLACEHOLDER.search(written) else _decoded(written)


def _character(entity: re.Match[str]) -> str:
    from html import entities, unescape

    if name := entity[1]:  # `unescape` would also take the `&copy` of `&copycat;`
        return entities.html5.get(f"{name};", entity[0])
    return unescape(entity[0])


def _is_escaped(text: str, position: int) -> bool:
    start = position
    while start and text[start - 1] == "\\":
        start -= 1
    return (position - start) % 2 == 1


def _has_label(text: str, closing: int, code: Code) -> bool:
    """Whether a `[` in the same paragraph opens the `]` there."""
    if _is_escaped(text, closing):
        return False
    start = max(0, closing - _LONGEST_LABEL)
    start = max(start, text.rfind("\n\n", start, closing))
    depth, position = 1, closing
    for _ in range(_MOST_BRACKETS):
        opening = text.rfind("[", start, position)
        if opening < 0:
            return False
        position = max(opening, text.rfind("]", opening, position))
        if not _is_escaped(text, position) and position not in code:
            depth += -1 if position == opening else 1
        if not depth:
            return True
    return False


def _targets_in_tag(text: str, tag: re.Match[str]) -> list[tuple[int, int]]:
    targets = []
    for attribute in _ATTRIBUTE.finditer(text, *tag.span()):
        if attribute[1].lower() in ("href", "src") and attribute[2]:
            start, end = attribute.span(2)
            if text[start] in "\"'":
                start, end = start + 1, end - 1
            if not _NO_PATH.search(text[start:end]):
                targets.append((start, end))
    return targets


def _is_definition(text: str, match: re.Match[str]) -> bool:
    line_start = text.rfind("\n", max(0, match.start() - 1000), match.start()) + 1
    looks_like_path = "." in match[2][:-1] or "/" in match[2]
    return looks_like_path and bool(_DEFINITION_LABEL.fullmatch(text, line_start, match.start()))


def _decoded(written: str) -> str:
    if "%" not in written:
        return written
    from urllib.parse import unquote

    return unquote(written).replace("\0", "")


def encoded(path: str) -> str:
    """A path as the target of a link."""
    return re.sub(r"[ %()<>#?]|&(?=\w+;)", lambda match: f"%{ord(match[0]):02X}", path)


def relink(text: str, move: Callable[[str], str | None]) -> str:
    """Give each relative link the path that `move` returns for it; None leaves it as written."""
    pieces, position = [], 0
    for link in relative_links(text):
        if (path := move(link.path)) is not None:
            target, quote = encoded(path), text[link.start - 1]
            if quote in "\"'":  # of an HTML attribute
                target = target.replace(quote, f"%{ord(quote):02X}")
            if "&amp;" in text[link.start : link.end]:
                target = target.replace("&", "&amp;")
            pieces += [text[position : link.start], target]
            position = link.end
    return "".join([*pieces, text[position:]])


def fence_for(text: str, shortest: int = 3, mark: str = "`") -> str:
    """A run of marks longer than any in the text."""
    longest = max(map(len, re.findall(f"{mark}+", text)), default=0)
    return mark * max(shortest, longest + 1)

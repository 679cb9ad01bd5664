"""The marked block that skillc keeps in a file that people write in too.

Each section carries its own digest. So a hand edit shows without any record, and two branches
that change different sections merge. All of it works on bytes: a person's text is never decoded.
"""

import re

from msgspec import Struct

from skillc import lazy
from skillc.diagnostics import SkillcError, Span, error
from skillc.text import digest

FORMAT = 2
_SECTION = lazy.pattern(rb"^<!-- skillc:section (\S+) ([0-9a-f]{8}) -->\n", re.MULTILINE)
_END = lazy.pattern(rb"^<!-- skillc:end -->[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_MARKER = lazy.pattern(rb"^<!-- skillc:(?:begin|section|end) .*\n?", re.MULTILINE)
_BEGIN = b"<!-- skillc:begin v"
_ADVICE = "generated: edit the sources, then run `skillc build`"


class Block(Struct, frozen=True):
    start: int
    end: int
    sections: dict[str, str]
    edited: list[str]  # the sections that are not as skillc wrote them; "" is text above the first
    marks: dict[str, str]  # by section: the start of the digest of what skillc wrote
    format: int

    def is_marked_as(self, name: str, text: str) -> bool:
        return self.marks.get(name) == _mark(text.encode(), self.format)


def _mark(text: bytes, format: int = FORMAT) -> str:
    """Format 1 left all white space out, so it does not show a change of indentation."""
    return digest(b" ".join(text.split()) if format == 1 else text.strip(b"\n"))[:8]


def find(data: bytes, path: str, label: str = "") -> Block | None:
    """`label` tells the blocks of several projects apart, in a file of the user's."""
    pattern = rb"^(?:\xef\xbb\xbf)?(<!-- skillc:begin v(\d+) %b\(.*-->[ \t]*\r?\n)"
    opening = re.compile(pattern % re.escape(label and label + " ").encode(), re.MULTILINE)
    begins = list(opening.finditer(data))
    if not begins:
        return None
    end = _END.search(data, begins[0].end())
    problem = ""
    if len(begins) > 1:
        problem = "has two blocks of skillc's"
    elif not end:
        problem = "has the start of skillc's block, but not its end"
    elif int(begins[0][2]) > FORMAT:
        problem = "has a block from a newer skillc"
    if problem or not end:
        span = Span(path, data.count(b"\n", 0, begins[-1].start()) + 1)
        advice = "remove the block's lines by hand, or upgrade skillc, and build again"
        raise SkillcError(error("broken-block", f"{path} {problem}", span, advice))
    lead, *parts = _SECTION.split(data[begins[0].end() : end.start()].replace(b"\r\n", b"\n"))
    block = Block(begins[0].start(1), end.end(), {}, [], {}, format=int(begins[0][2]))
    for raw_name, mark, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = raw_name.decode(errors="replace")
        block.sections[name] = text.decode(errors="replace").strip("\n")
        block.marks[name] = mark.decode()
        if _mark(text, block.format) != block.marks[name]:
            block.edited.append(name)
    if lead.strip():
        block.edited.append("")
    return block


def as_section(text: str) -> str:
    return text.replace("<!-- skillc:", "<!-- skillc :").strip("\n")


def with_sections(
    data: bytes, block: Block | None, sections: dict[str, str], label: str = ""
) -> bytes:
    """The file with this block. With no sections, the file as it was before it had one."""
    above = data[: block.start] if block else b""
    newline = b"\r\n" if b"\r\n" in (above or data) else b"\n"
    if not sections:
        if not block:
            return data
        before, after = data[: block.start], data[block.end :]
        if after and not before.endswith(newline * 2):
            return before + after
        return before.removesuffix(newline if before.endswith(newline) else b"\n") + after
    lines = [f"<!-- skillc:begin v{FORMAT} {label and label + ' '}({_ADVICE}) -->\n"]
    for name, text in sections.items():
        lines.append(f"<!-- skillc:section {name} {_mark(text.encode())} -->\n{text}\n")
    new = "\n".join([*lines, "<!-- skillc:end -->\n"]).encode().replace(b"\n", newline)
    if block:
        return data[: block.start] + new + data[block.end :]
    return data + newline + new if data else new


def without_markers(data: bytes, block: Block) -> bytes:
    """The file with the block's text as a person's own."""
    marked, after = data[block.start : block.end], data[block.end :]
    newline = b"\r\n" if b"\r\n" in marked else b"\n"
    text = _MARKER.sub(b"", marked).strip(b"\r\n") + newline
    if after and not after.startswith((b"\n", b"\r\n")):
        text += newline  # or two paragraphs would become one
    return data[: block.start] + text + after


def persons_text(data: bytes) -> bytes:
    return _outside_blocks(settled_merge(data) or data)


def _outside_blocks(data: bytes) -> bytes:
    first, *others = data.removeprefix(b"\xef\xbb\xbf").split(_BEGIN)
    after_blocks = (part.split(b"<!-- skillc:end -->", 1)[-1] for part in others)
    return b"".join([first, *after_blocks]).strip()


def settled_merge(data: bytes) -> bytes | None:
    """One side of a git conflict that reaches around the block, if only the block is in dispute."""
    if _BEGIN not in data or b"<<<<<<< " not in _outside_blocks(data):
        return None
    ours, theirs = list[bytes](), list[bytes]()
    markers = {b"<<<<<<<": [ours], b"|||||||": [], b"=======": [theirs], b">>>>>>>": [ours, theirs]}
    sides = [ours, theirs]
    for line in data.splitlines(keepends=True):
        marker = line[:8].rstrip()
        if marker in markers and (len(sides) < 2 or marker == b"<<<<<<<"):
            sides = markers[marker]
            continue
        for side in sides:
            side.append(line)
    one, other = b"".join(ours), b"".join(theirs)
    if one == other or _outside_blocks(one).split() != _outside_blocks(other).split():
        return None
    return one if _BEGIN in one else other

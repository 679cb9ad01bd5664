"""Paths in a text, other than Markdown links, that name a file which the next build removes."""

import re
from collections.abc import Iterator
from contextlib import suppress

from skillc import paths
from skillc.backends import blocks
from skillc.backends.defuse import MENTION
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.frontends.native import NOT_CARRIED
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.markdown import Code

_PATH = re.compile(r"(?<![\w.-])(?=[\w-]*+[./][\w./])[\w.-]+(?:/[\w.-]+)*")
_FEW = 50  # names, for which a plain search is quicker than finding every path
_SIGN_TO_LINE_END = re.compile(r"[./][\w./].*")


def check_pulled_in(text: str, path: str, files: Files) -> None:
    """`@../notes.md` starts at the rule's own file, and no build moves it along."""
    found = [match for match in MENTION.finditer(text) if match[1].startswith(("./", "../"))]
    code = Code(text) if found else ()
    for match in (match for match in found if match.start() not in code):
        written = match[1].rstrip(".,;:)")
        goal = paths.normal(paths.parent(path), written)
        if goal != paths.normal("", written) and files.probe(goal).kind == "file":
            reason = f"`@{written}` would not find that file from another folder"
            advice = "make it a Markdown link, and import this again"
            span = Span(path, 1).within(text, match.start(), match.start(1) + len(written))
            raise SkillcError(error(NOT_CARRIED, reason, span, advice))


class Mentions:
    def __init__(self, overlay: Overlay, gone: dict[str, str]) -> None:
        """`gone` are the originals that the build removes, each with its place in the sources."""
        self.overlay, self.gone = overlay, gone
        self._names = set(map(paths.base, gone))

    def named_in(self, path: str, scope: str) -> set[str]:
        """The paths that a new source names from its package's folder."""
        found = _paths_in(self.overlay.written[path].decode())
        whole = (match[0].rstrip(".") for match in found if not _is_continued(match))
        return {paths.normal(scope, written) for written in whole}

    def mend(self, path: str, scope: str, moves: dict[str, str]) -> None:
        """`moves` has what to write in place of each old path."""
        text, pieces, position = self.overlay.written[path].decode(), [], 0
        for match in _paths_in(text) if moves else ():
            written = match[0].rstrip(".")
            if (new := moves.get(paths.normal(scope, written))) and not _is_continued(match):
                pieces += [text[position : match.start()], new]
                position = match.start() + len(written)
        self.overlay.write(path, "".join([*pieces, text[position:]]).encode())

    def stale(self, path: str, scope: str, origin: str) -> Iterator[tuple[str, Diagnostic]]:
        """Each original that a text names. A path may start at the package, or at `origin`."""
        text = ""
        with suppress(SkillcError):  # what cannot be read names nothing
            text = _with_blank_block(self.overlay.read_text(path), path)
        if len(self._names) < _FEW and not any(name in text for name in self._names):
            return
        last: dict[str, tuple[int, int]] = {}  # not the first, which a made description may repeat
        for match in _paths_in(text):
            written = match[0].rstrip(".")
            if "." not in written or _is_continued(match):
                continue
            starts = [scope]
            if origin == path or text.endswith("@", 0, match.start()):
                starts.append(paths.parent(origin))
            meant = (paths.normal(start, written) for start in starts)
            old = next((one for one in meant if one in self.gone), None)
            if old and old != origin:
                last[old] = match.start(), len(written)
        for old, (start, length) in last.items():
            message = f"{path} names {old}, which moves to {self.gone[old]}"
            span = Span(path, 1).within(text, start, start + length)
            yield old, warning("stale-path", message, span, "write the new path here")


def _with_blank_block(text: str, path: str) -> str:
    """The next build writes skillc's block anew. The other lines keep their numbers."""
    data = text.encode()
    if not (block := blocks.find(data, path)):
        return text
    blank = b"\n" * data.count(b"\n", block.start, block.end)
    return (data[: block.start] + blank + data[block.end :]).decode()


def _paths_in(text: str) -> Iterator[re.Match[str]]:
    """Trying `_PATH` at every word of a library is slow, and few lines can hold one."""
    for sign in _SIGN_TO_LINE_END.finditer(text):
        yield from _PATH.finditer(text, text.rfind("\n", 0, sign.start()) + 1, sign.end())


def _is_continued(match: re.Match[str]) -> bool:
    """As in `~/.claude/rules/a.md`, which is another file."""
    return match.string.endswith("/", 0, match.start())

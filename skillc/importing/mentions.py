"""Paths in a text, other than Markdown links, that name a file which the next build removes."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from skillc import paths
from skillc.backends import blocks
from skillc.backends.defuse import MENTION
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.frontends.native import NOT_CARRIED
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.markdown import Code

PathFinder = Callable[[str], dict[int, str]]  # `written_paths`, or a cache of it
_PATH = re.compile(r"(?<![\w.-])(?=[\w-]*+[./][\w./])[\w.-]+(?:/[\w.-]+)*")
_FEW = 50  # originals, for which a plain search is quicker than finding every path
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
    def __init__(self, overlay: Overlay, paths_in: PathFinder) -> None:
        self.overlay, self._paths_in = overlay, paths_in

    def named_in(self, path: str, scope: str) -> set[str]:
        """The paths that a new source names from its package's folder."""
        found = self._paths_in(self.overlay.written[path].decode())
        return {paths.normal(scope, written) for written in set(found.values())}

    def mend(self, path: str, scope: str, moves: dict[str, str]) -> None:
        """`moves` has what to write in place of each old path."""
        text, pieces, position = self.overlay.written[path].decode(), [], 0
        for start, written in self._paths_in(text).items():
            if new := moves.get(paths.normal(scope, written)):
                pieces += [text[position:start], new]
                position = start + len(written)
        self.overlay.write(path, "".join([*pieces, text[position:]]).encode())

    def stale(
        self, path: str, scope: str, origin: str, gone: dict[str, str]
    ) -> Iterator[tuple[str, Diagnostic]]:
        """Each of the `gone` that a text names. A path may start at the package, or at `origin`."""
        text = ""
        with suppress(SkillcError):  # what cannot be read names nothing
            text = _with_blank_block(self.overlay.read_text(path), path)
        if len(gone) < _FEW and not any(paths.base(old) in text for old in gone):
            return
        last: dict[str, tuple[int, int]] = {}  # not the first, which a made description may repeat
        for start, written in self._paths_in(text).items():
            if "." not in written:
                continue
            folders = [scope]
            if origin == path or text.endswith("@", 0, start):
                folders.append(paths.parent(origin))
            meant = (paths.normal(folder, written) for folder in folders)
            old = next((one for one in meant if one in gone), None)
            if old and old != origin:
                last[old] = start, len(written)
        for old, (start, length) in last.items():
            message = f"{path} names {old}, which moves to {gone[old]}"
            span = Span(path, 1).within(text, start, start + length)
            yield old, warning("stale-path", message, span, "write the new path here")


def _with_blank_block(text: str, path: str) -> str:
    """The next build writes skillc's block anew. The other lines keep their numbers."""
    data = text.encode()
    if not (block := blocks.find(data, path)):
        return text
    blank = b"\n" * data.count(b"\n", block.start, block.end)
    return (data[: block.start] + blank + data[block.end :]).decode()


def written_paths(text: str) -> dict[int, str]:
    """By where each starts. Trying `_PATH` at every word is slow, and few lines can hold one."""
    found = {}
    for sign in _SIGN_TO_LINE_END.finditer(text):
        for match in _PATH.finditer(text, text.rfind("\n", 0, sign.start()) + 1, sign.end()):
            if not text.endswith("/", 0, match.start()):  # `~/.claude/rules/a.md` is another file
                found[match.start()] = match[0].rstrip(".")
    return found

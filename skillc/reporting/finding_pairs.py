"""Telling which of today's findings are an earlier version's, though files and lines have moved."""

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from itertools import product

from skillc import paths
from skillc.checks.lints.contents import invisible_runs
from skillc.diagnostics import Diagnostic, SkillcError, Span
from skillc.engine.compile import Compilation
from skillc.engine.project import AuthoredFiles
from skillc.fs.decoding import decode
from skillc.text import without_figures

_ALIKE = 0.5  # the share of their words that a file and its renamed self have in common


class Findings:
    """Those of one version of a project, with the files that they are about."""

    def __init__(self, compilation: Compilation, findings: list[Diagnostic]) -> None:
        self.files = compilation.files
        self.authored = AuthoredFiles(compilation.project, compilation.records)
        self.each = [one for finding in findings for one in finding.singly]
        self.paths = {one.span.path for one in self.each if one.span}
        self.text, self.lines = cache(self._text), cache(self._lines)

    def _text(self, path: str) -> str:
        with suppress(SkillcError):
            kind, real = self.files.probe(path)
            data = self.files.read_bytes(real) if kind == "file" else b""
            return decode(data.decode(errors="replace").encode(), path)
        return ""

    def _lines(self, path: str) -> list[str]:
        return self.text(path).split("\n")

    def line(self, span: Span) -> str:
        return "".join(self.lines(span.path)[span.line - 1 : span.line]) if span.line else ""


def unpaired(now: Findings, then: Findings) -> list[Diagnostic]:
    """Each earlier finding accounts for one of today's, of its code and in its file.

    The most alike are paired first, so that of two alike the added one is left.
    """
    renamed = _renamed(now, then)
    new = [(one, _Identity(one, now, {})) for one in now.each]
    old = [_Identity(one, then, renamed) for one in then.each]
    for key in (_Identity.in_full, _Identity.by_message, _Identity.by_text):
        new, old = _without_pairs(new, old, key)
    return [one for one, _ in new] + _with_more_hidden(now, then, renamed)


class _Identity:
    """What a finding is known by. `renamed` puts it in today's terms."""

    def __init__(self, finding: Diagnostic, findings: Findings, renamed: dict[str, str]) -> None:
        span, message = finding.span or Span(""), finding.message
        path = renamed.get(span.path, span.path)
        if path != span.path:
            message = message.replace(span.path, path)
            message = message.replace(f"`{_skill_name(span.path)}`", f"`{_skill_name(path)}`")
        line = findings.line(span)
        self.message, self.line = without_figures(message), line.strip()
        self.marked = line[span.column - 1 :][: span.length]
        secret = self.marked if finding.code == "secret" else ""  # another key is another leak
        self.kind = (finding.severity, finding.code, path, secret)

    def in_full(self) -> Hashable:
        return self.kind, self.message, self.line

    def by_message(self) -> Hashable:
        return self.kind, self.message

    def by_text(self) -> Hashable:
        return self.kind, self.line, self.marked


def _without_pairs(
    new: list[tuple[Diagnostic, _Identity]],
    old: list[_Identity],
    key: Callable[[_Identity], Hashable],
) -> tuple[list[tuple[Diagnostic, _Identity]], list[_Identity]]:
    waiting: dict[Hashable, list[_Identity]] = {}
    for identity in old:
        waiting.setdefault(key(identity), []).append(identity)
    left = []
    for finding, identity in new:
        if partners := waiting.get(key(identity)):
            partners.pop()
        else:
            left.append((finding, identity))
    return left, [identity for partners in waiting.values() for identity in partners]


def _with_more_hidden(now: Findings, then: Findings, renamed: dict[str, str]) -> list[Diagnostic]:
    """One finding stands for all of a file's invisible characters, so it could cover added ones."""
    old_paths = {new: old for old, new in renamed.items()}
    found = []
    for one in now.each:
        if one.code == "hidden-unicode" and one.span:
            earlier = then.text(old_paths.get(one.span.path, one.span.path))
            if _hidden(now.text(one.span.path)) - _hidden(earlier):
                found.append(one)
    return found


def _hidden(text: str) -> Counter[str]:
    return Counter(run[0] for run in invisible_runs(text))


def _skill_name(path: str) -> str:
    stem = paths.base(path).partition(".")[0]
    return paths.base(paths.parent(path)) if stem.lower() == "skill" else stem


def _renamed(now: Findings, then: Findings) -> dict[str, str]:
    """Today's path by the earlier. Git would miss a move that is not staged."""
    gone = {path: then.text(path) for path in sorted(then.paths) if not _is_in(now, path)}
    added = {path: now.text(path) for path in sorted(now.paths) if not _is_in(then, path)}
    moved = _with_same_text(gone, added)
    taken = set(moved.values())
    gone = {path: text for path, text in gone.items() if path not in moved}
    added = {path: text for path, text in added.items() if path not in taken}
    return moved | _with_alike_text(gone, added)


def _with_same_text(gone: dict[str, str], added: dict[str, str]) -> dict[str, str]:
    by_text: dict[str, list[str]] = {}
    for path, text in added.items():
        by_text.setdefault(text, []).append(path)
    pairs = {}
    for path, text in gone.items():
        if same := by_text.get(text):
            pairs[path] = same.pop(0)
    return pairs


def _with_alike_text(gone: dict[str, str], added: dict[str, str]) -> dict[str, str]:
    """The most alike are paired first."""
    old = {path: set(text.split()) for path, text in gone.items()}
    new = {path: set(text.split()) for path, text in added.items()}
    candidates = []
    for old_path, new_path in product(old, new):
        shared = len(old[old_path] & new[new_path])
        in_all = len(old[old_path]) + len(new[new_path]) - shared
        if shared and shared / in_all >= _ALIKE:
            candidates.append((shared / in_all, old_path, new_path))
    pairs = {}
    taken = set()
    for _, old_path, new_path in sorted(candidates, reverse=True):
        if old_path not in pairs and new_path not in taken:
            pairs[old_path] = new_path
            taken.add(new_path)
    return pairs


def _is_in(findings: Findings, path: str) -> bool:
    """After `import`, a file has moved although an output has its path."""
    return path in findings.paths or bool(findings.authored.probe(path).kind)

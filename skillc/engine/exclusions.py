"""What never leaves the sources: tools' litter, secrets, and what git is told to ignore."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from skillc import lazy, limits, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit, warning
from skillc.engine.files import Files
from skillc.engine.root import STATE_FOLDER

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE = ".gitignore"
LITTER = frozenset((".git", "node_modules", "__pycache__", ".ds_store", STATE_FOLDER))
_SECRET = lazy.pattern(r"\.env(?!.*\.(?:example|sample|template|tmpl|tpl|dist)$)(?:\..*)?", re.I)
# Vim's swap file and Emacs's lock and auto-save hold unsaved text, and the user's and host's names.
_EDITORS_OWN = lazy.pattern(r"\..+\.sw[a-px]|\.#.+|#.+#")
Rules = tuple[tuple[str, "GitIgnoreSpec"], ...]  # by folder, the innermost last


def is_litter(name: str) -> bool:
    return name.lower() in LITTER or (name[:1] in ".#" and bool(_EDITORS_OWN.fullmatch(name)))


class SourceRoot(Struct, frozen=True):
    path: str
    boundary: str = ""  # no link or include may leave this folder


class Exclusions:
    def __init__(self, files: Files, roots: list[str]) -> None:
        """`roots` are all the source folders of the project: `.gitignore` counts inside them."""
        self.files, self.roots = files, roots
        self._specs: dict[str, GitIgnoreSpec] = {}
        self._above: dict[str, tuple[Rules, list[str]]] = {}  # by folder, with what was read

    def with_file(self, rules: Rules, folder: str) -> Rules:
        path = paths.join(folder, IGNORE_FILE)
        if self.files.probe(path) != ("file", path):  # git follows no link here either
            return rules
        if path not in self._specs:
            self._specs[path] = _compiled(self.files.read_bytes(path), path)
        self.files.touched.append(path)
        return (*rules, (folder, self._specs[path]))

    def rules_above(self, path: str) -> Rules:
        if (parent := paths.parent(path)) in self._above:
            rules, inputs = self._above[parent]
            self.files.touched += inputs
            return rules
        rules = ()
        with self.files.noting([]) as inputs:
            for folder in reversed(list(paths.parents(path))):
                if any(paths.is_within(folder, root) for root in self.roots):
                    rules = self.with_file(rules, folder)
        self._above[parent] = rules, inputs
        return rules

    def reason(self, path: str, is_folder: bool, rules: Rules) -> str | None:
        """Why a path is left out, judging its last part. Empty where that goes without saying."""
        name = paths.base(path)
        if is_litter(name):
            return ""
        if name[0] == "." and _SECRET.fullmatch(name):
            return "it may hold secrets"
        for folder, spec in reversed(rules):
            local = path[len(folder) + 1 :]
            verdict = spec.check_file(f"{local}/" if is_folder else local).include
            if verdict is not None:
                return f"{folder}/{IGNORE_FILE} excludes it" if verdict else None
        return None

    def resolve(self, path: str, boundary: str, span: Span) -> tuple[str, str, str | None]:
        """What a link or an include leads to: its kind, its real path, and why it is left out."""
        kind, real = self.files.probe(path)
        if not paths.is_within(real, boundary):
            limit = "its library" if boundary else "the project"
            advice = "copy what it needs inside"
            raise SkillcError(error("unsafe-path", f"{path} leads out of {limit}", span, advice))
        steps = [step for step in (real, *paths.parents(real)) if len(step) > len(boundary)]
        for step in reversed(steps):
            is_folder = step != real or kind == "folder"
            if (reason := self.reason(step, is_folder, self.rules_above(step))) is not None:
                return kind, real, reason or f"it is in `{paths.base(step)}`"
        return kind, real, None


def _compiled(data: bytes, path: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # git passes over such a line too
            return False
        return True

    lines = data.decode("utf-8-sig", "replace").splitlines()
    for number, line in enumerate(lines, 1):
        runs = [] if line.startswith("#") else re.findall(r"\*+", line)
        if max(runs.count("*"), len(runs) - runs.count("*")) > limits.IGNORE_STARS:
            message = f"this pattern has more than {limits.IGNORE_STARS} of `*` or of `**`"
            raise over_limit(message, Span(path, number), "split it, or make it simpler")
    return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def left_out(path: str, reason: str) -> Diagnostic:
    return warning("left-out", f"{path} is not copied: {reason}", Span(path))

"""Running the lints over a project. A build never imports this."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from skillc import paths
from skillc.checks import reach
from skillc.checks.contains import is_fetched
from skillc.checks.lints import choosing, contents, fences, homes, loading, places, unmentioned
from skillc.diagnostics import Diagnostic, SkillcError, Span, in_order
from skillc.engine.built_in_lint import BuiltInLints
from skillc.engine.cache.memo import Table, Task
from skillc.engine.compile import Compilation, CompiledScope, specialized_whole
from skillc.engine.compile.checking import NEVER_LOADS, listed_for
from skillc.engine.compile.skill_tests import own_skills, slow_patterns
from skillc.engine.grading import DANGERS, graded
from skillc.fs.decoding import with_plain_newlines
from skillc.ir import Outline, Passage, Skill, fingerprint
from skillc.routing.patterns import Patterns

_OF_COPIES = ("left-out", "metadata-wins")
_LISTING_BUDGET = "listing-budget"


class _Linted(NamedTuple):
    findings: list[Diagnostic]
    secret_lines: set[tuple[str, int]]  # even if that lint is silenced


_LINTED = Table[_Linted]("linted", _Linted, worth_two_processes=60, reads_files=True)


def with_lints(compilation: Compilation | None, found: list[Diagnostic]) -> list[Diagnostic]:
    """These diagnostics and those of the lints, in order."""
    if not compilation:
        return in_order(found)
    if compilation.request.as_it_lies:  # nothing is copied, so nothing is left out
        found = [one for one in found if one.code not in _OF_COPIES]
    # The lints come first, since their search of git's list also serves `_loses_own_skills`.
    linter = _Linter(compilation)
    linted = list(linter.run())
    if any(one.code == _LISTING_BUDGET for one in found) and not _loses_own_skills(compilation):
        found = [
            replace(one, severity="note") if one.code == _LISTING_BUDGET else one for one in found
        ]
    found = [one for one in found if one.code != NEVER_LOADS]  # the lints group these
    return in_order(graded(compilation, in_order(linter.without_secrets([*found, *linted]))))


def with_lints_of(
    scope: CompiledScope, skill: Outline, found: list[Diagnostic]
) -> list[Diagnostic]:
    """These diagnostics and those of the lints that look at one skill alone, in order."""
    linter = _Linter(scope.compilation)
    own, linter.secret_lines = linter.lint(scope, skill)
    return in_order(linter.without_secrets([*found, *own]))


class _Linter:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation, self.progress = compilation, compilation.request.progress
        self.patterns, self.built_ins = Patterns(), BuiltInLints(compilation)
        # Worked out while a second process lints, if there is one.
        self._native_findings = cache(partial(_of_native_files, compilation))
        self._split: dict[str, tuple[list[str], list[int]]] = {}
        self.secret_lines: set[tuple[str, int]] = set()

    def run(self) -> Iterator[Diagnostic]:
        for scope in self.compilation.scopes:
            own = own_skills(scope)
            # Of two that are alike the later is reported, so those that can be edited come last.
            editable = {skill.name for skill in own if not is_fetched(skill)}
            skills = [
                scope.skills[name] for name in sorted(scope.selected, key=editable.__contains__)
            ]
            for skill, other in choosing.overlaps(skills):
                found = choosing.overlap(skill, other)
                if skill.name in editable and found.code not in other.silence:
                    yield from _unsilenced(scope, skill, [found])
            for item in scope.own.equipment.values():
                yield from _unsilenced(scope, item.common, [*self.built_ins.of_agent(scope, item)])
            yield from self._each_skill(scope, own)
        yield from self._native_findings()

    def _each_skill(self, scope: CompiledScope, skills: list[Outline]) -> Iterator[Diagnostic]:
        tools = [tool.name for tool in scope.sites.tools]
        settings = fingerprint((scope.settings_key, scope.config.silence, tools))
        tasks = [
            Task(paths.join(scope.folder, skill.key), _key(scope, skill, settings), skill)
            for skill in skills
        ]
        lint, memo = partial(self.lint, scope), self.compilation.memo
        for result in memo.map(_LINTED, tasks, lint, meanwhile=self._native_findings):
            if isinstance(result, SkillcError):
                raise result
            self.secret_lines |= result.secret_lines
            yield from result.findings

    def lint(self, scope: CompiledScope, skill: Outline) -> _Linted:
        self.progress("checking")
        found = list(self._skill(scope, skill))
        secrets = [one.span for one in found if one.span and not one.quotable]
        return _Linted(_unsilenced(scope, skill, found), {(one.path, one.line) for one in secrets})

    def without_secrets(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """No diagnostic quotes a line that holds a secret, even if that lint is silenced."""
        return [
            replace(one, quotable=False)
            if one.span and (one.span.path, one.span.line) in self.secret_lines
            else one
            for one in found
        ]

    def _skill(self, scope: CompiledScope, skill: Outline) -> Iterator[Diagnostic]:
        whole = None
        if skill.name in scope.entries:
            whole = scope.scan.whole(scope.declared[skill.name])
        sources = list(self._sources(skill, whole.fragments if whole else ()))
        assets = {asset.path: self._text(asset.source) for asset in skill.assets}
        texts = [(text, span, "") for text, span in sources]
        texts += [(assets[one.path], Span(one.source, 1), one.path) for one in skill.assets]
        for text, span, asset_path in texts:
            yield from contents.secrets(text, span, asset_path)
            yield from contents.hidden_unicode(text, span, asset_path)
            yield from homes.home_paths(text, span)
            if span.path.endswith(fences.MARKDOWN):
                yield from fences.unclosed_fence(text, span, span.path == skill.origin.path)
        written = [text for text, _ in sources]
        prose = written + [text for path, text in assets.items() if path.endswith(fences.MARKDOWN)]
        for asset in skill.assets if os.name != "nt" else ():
            if assets[asset.path].startswith("#!") and not asset.executable:
                yield from places.not_executable(asset, prose)
        if not whole:  # its errors come first
            return
        yield from choosing.check_name(skill)
        yield from self.built_ins.of_skill(scope, whole)
        yield from choosing.check_description(skill, whole.extra)
        yield from choosing.check_triggers(skill, self.patterns)
        yield from slow_patterns(skill, self.patterns.given_up)
        yield from loading.check_size(skill, scope.entries[skill.name].built.tokens)
        # In a rule or command that only its own tool has, `$1` and `@file` are meant.
        is_native_file = skill.origin.in_place and skill.origin.folder is None
        if not is_native_file or scope.entries[skill.name].built.outputs:
            yield from self._expansions(scope, replace(whole, activation=skill.activation))
        yield from unmentioned.unmentioned_files(skill, written, assets)
        yield from places.missing_entry_point(skill)
        for text, span in sources:
            yield from places.missing_scripts(skill, text, span, partial(self._exists, scope))

    def _expansions(self, scope: CompiledScope, whole: Skill) -> Iterator[Diagnostic]:
        """Where the text differs by tool, what holds for some tool's own text and keys."""
        locate, site = self.compilation.scan.reader.locate, scope.entries[whole.name].context.site
        if not site.variants:
            yield from loading.check_expansion(whole, locate)
            return
        found: dict[str, Diagnostic] = {}
        for tool in scope.project.registry.named(one.tools[0] for one in site.variants):
            own = specialized_whole(scope, scope.declared[whole.name], tool)
            held = {one.message for one in loading.check_expansion(own, lambda *_: Span(""))}
            # Only the text as it is written has the positions.
            written = replace(whole, activation=own.activation, extra=own.extra)
            for one in loading.check_expansion(written, locate):
                if one.message in held:
                    found[one.message] = one
        yield from found.values()

    def _sources(
        self, skill: Outline, fragments: tuple[Passage, ...]
    ) -> Iterator[tuple[str, Span]]:
        """The texts that a skill is written in, as they are on disk."""
        origin = skill.origin
        source = self.compilation.scan.sources.get(origin.path)
        if source and len(source.skills) > 1:
            yield self._share(skill, source.skills)
        elif source:  # and not a combination or workflow in skillc.yaml
            yield self._text(origin.path), Span(origin.path, 1)
        others = (origin.companion, *(part.span.path for part in fragments))
        yield from ((self._text(path), Span(path, 1)) for path in dict.fromkeys(others) if path)

    def _share(self, skill: Outline, together: list[Outline]) -> tuple[str, Span]:
        """In a file of several, a skill has the lines down to the next one's name."""
        path = skill.origin.path
        self.compilation.files.probe(path)  # it is read once, but each skill depends on it
        if path not in self._split:
            lines = self._text(path).split("\n")
            starts = sorted({one.origin.span().line for one in together})
            self._split[path] = lines, [1, *starts[1:], len(lines) + 1]
        lines, edges = self._split[path]
        at = min(bisect_right(edges, skill.origin.span().line), len(edges) - 1)
        return "\n".join(lines[edges[at - 1] - 1 : edges[at] - 1]), Span(path, edges[at - 1])

    def _text(self, path: str) -> str:
        """Empty for a binary file, and for one over the size of a source."""
        with suppress(SkillcError):
            data = self.compilation.files.read_bytes(path)
            return "" if b"\0" in data else with_plain_newlines(data.decode("utf-8-sig", "replace"))
        return ""

    def _exists(self, scope: CompiledScope, path: str) -> bool:
        """An agent may be started in a package, or at the root."""
        probe = self.compilation.files.probe
        return bool(probe(paths.join(scope.folder, path)).kind or probe(path).kind)


def _loses_own_skills(compilation: Compilation) -> bool:
    """Whether a listing is far too long even without the skills that the repository only ships.
    Nobody installs such a collection whole."""
    from skillc.engine.shipped import shipped_folders

    folders = set(shipped_folders(compilation.files))
    folders -= {entry.path for entry in compilation.project.in_place if not entry.is_shipped}
    for scope in compilation.scopes:
        shipped = set()
        for name, entry in scope.entries.items():
            origin = entry.skill.origin
            lies_there = not folders.isdisjoint([origin.folder, *paths.parents(origin.path)])
            if lies_there and not entry.holders and not compilation.records.has_source(origin.path):
                shipped.add(name)
        for tool in scope.sites.tools:
            own = [one for one in listed_for(scope, tool) if one[0] not in shipped]
            if reach.is_loss(tool, reach.listing(tool, own)):
                return True
    return False


def _of_native_files(compilation: Compilation) -> list[Diagnostic]:
    from skillc.engine.native_lint import native_findings

    return native_findings(compilation)


def _key(scope: CompiledScope, skill: Outline, settings: str) -> str:
    """All that a skill's lints depend on, besides the files that they read."""
    entry = scope.entries.get(skill.name)
    placed = (entry.built.inputs, entry.layout.seen, entry.holders) if entry else None
    return fingerprint((settings, skill, placed))


def _unsilenced(scope: CompiledScope, skill: Outline, found: list[Diagnostic]) -> list[Diagnostic]:
    # Of a git library's skills, which this project cannot edit, only what endangers it is reported.
    if is_fetched(skill):  # what its author meant is no comfort here
        found = [replace(one, severity="warning") for one in found if one.code in DANGERS]
    return [one for one in found if one.code not in (*scope.config.silence, *skill.silence)]

"""The smoke checks of a build: on each skill as it is rendered, and on a scope as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.placement import Layout
from skillc.backends.renderer import Rendering
from skillc.backends.sites import Site
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.checks import reach
from skillc.checks.outputs import check_rendering
from skillc.diagnostics import Diagnostic, Span, error, has_errors, warning
from skillc.engine import catalog
from skillc.engine.compile import skill_tests
from skillc.ir import Skill
from skillc.resolve import selection, variables
from skillc.resolve.model import Names

if TYPE_CHECKING:
    from skillc.engine.compile.compilation import Compilation
    from skillc.engine.compile.scopes import CompiledScope


def check_skill(skill: Skill, site: Site, rendering: Rendering) -> Iterator[Diagnostic]:
    """The verdict is kept for as long as the skill's recipe is unchanged."""
    yield from check_rendering(skill, site, rendering)
    yield from skill_tests.check_contains(skill, rendering)


def check_configuration(scope: CompiledScope, everywhere: Names) -> None:
    """The root's patterns and variables may be meant for a package's skills."""
    names = scope.names if scope.parent else everywhere
    scope.report(found := list(selection.check_patterns(scope.config, names)))
    if has_errors(found):  # any skill that is left out may be the one that was meant
        scope.unsound |= scope.declared.keys() - scope.selected
    overrides = {} if scope.parent else scope.compilation.request.variables
    if scope.config.variables or overrides:
        scope.report(variables.check_names(scope.config, overrides, names))


def check_scope(scope: CompiledScope) -> None:
    titles = {tool.name: tool.title for tool in scope.sites.tools}
    firsts = {id(entry.layout): entry for entry in reversed(scope.entries.values())}
    for entry in firsts.values():
        origin = entry.skill.origin
        scope.report(reach.check_layout(entry.layout, entry.skill.activation, titles, origin))
    for entry in scope.entries.values():
        if entry.skill.model_hint or entry.built.sections:
            tools = [tool for tool in scope.sites.tools if tool.name in entry.layout.served]
            scope.report(reach.check_context(entry.skill, tools), entry.skill)
            whole = partial(scope.compilation.whole, entry.declared)
            locate = scope.compilation.scanner.reader.locate
            for text in entry.built.sections.values():
                found = reach.check_mentions(entry.skill, text, tools, whole, locate)
                scope.report(found, entry.skill)
    for tool in scope.sites.tools:
        if tool.limits.listing or tool.limits.names:
            scope.report(reach.check_listing(tool, listing(scope, tool)))
    scope.report(_personal_files(scope))
    cards = None
    if not scope.parent:
        catalog.keep(scope, cards := catalog.cards_of(scope))
    skill_tests.check_prompts(scope, cards)


def listing(scope: CompiledScope, tool: Tool) -> reach.Listing:
    def is_listed(layout: Layout, activation: str) -> bool:
        forms = (layout.places.get(path, SKILL_FORM) for path in layout.seen.get(tool.name, ()))
        return SKILL_FORM in forms and (activation != "manual" or tool.name in layout.exposed)

    verdicts: dict[int, bool] = {}
    entries = []
    for name, entry in scope.entries.items():
        if id(entry.layout) not in verdicts:
            verdicts[id(entry.layout)] = is_listed(entry.layout, entry.skill.activation)
        if verdicts[id(entry.layout)]:
            entries.append((name, entry.built.listed))
    return reach.listing(tool, entries)


def _personal_files(scope: CompiledScope) -> Iterator[Diagnostic]:
    """An uncommitted file may not change the output, but its owner should hear what it hides."""
    written = {paths.relative(path, scope.folder) for path in scope.blocks}
    for tool in scope.sites.tools if written else ():
        reads = scope.existing.reads(tool)
        served = {entry.layout.served.get(tool.name) for entry in scope.entries.values()}
        for path in reads.hides:
            for hidden in sorted(written & served & set(reads.hides.get(path, ()))):
                if scope.existing.hides_for_one_person(path, hidden, path in reads.personal):
                    message = f"{tool.title} does not read {hidden} while {path} exists"
                    span = Span(paths.join(scope.folder, path))
                    yield warning("hidden-file", message, span, f"add a line `@{hidden}` to it")


def shared_by_building(compilation: Compilation) -> Iterator[Diagnostic]:
    """Sources that git ignores as a whole are built, which may make their text stageable."""
    if compilation.request.user:
        return
    for root, rule in compilation.exclusions.ignored_roots.items():
        written = []
        for scope in compilation.scopes:
            for entry in scope.entries.values():
                if paths.is_within(entry.skill.origin.path, root):
                    written += [output.path for output in entry.built.outputs]
                    written += [*entry.built.sections, paths.join(scope.folder, INDEX_FILE)]
        ignored = compilation.files.repositories.ignored(written)
        if shared := [path for path in written if path not in ignored]:
            message = f"git ignores {root}, by {rule}, but not its outputs, such as {shared[0]}"
            advice = "ignore those too if the skills are private, or install them with `--user`"
            yield warning("ignored-sources", message, Span(root), advice)


def check_links(scopes: list[CompiledScope]) -> None:
    """Every link that skillc made or moved must reach something that is written."""
    linking = [(s, entry) for s in scopes for entry in s.entries.values() if entry.built.links]
    if not linking:
        return
    written = {
        out.path for s in scopes for entry in s.entries.values() for out in entry.built.outputs
    }
    written.update(path for scope in scopes for path in scope.blocks)
    folders: set[str] = set()
    for scope, entry in linking:
        for path in entry.built.links:
            if path not in written and not folders:
                folders = paths.folders_above(written)
            if path not in written and path not in folders:
                message = (
                    f"a link in `{entry.skill.name}` would lead to {path}, which is not written"
                )
                advice = "this is a fault in skillc, unless the project's templates make the link"
                scope.report(
                    [error("bad-output", message, entry.skill.origin.span(), advice)], entry.skill
                )

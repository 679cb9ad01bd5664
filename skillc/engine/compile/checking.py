"""The check stage, on each scope as a whole. It changes nothing, and only says what it finds."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from skillc import paths
from skillc.backends.index import INDEX_FILE
from skillc.backends.tools import Tool
from skillc.checks import reach
from skillc.diagnostics import Diagnostic, Span, error, note, warning
from skillc.engine.cache.memo import Memo
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.key_losses import dropped_keys
from skillc.engine.compile.rendering import CompiledSkill
from skillc.engine.compile.shared_files import AssembledScope
from skillc.engine.compile.skill_tests import check_prompts
from skillc.text import count

if TYPE_CHECKING:
    from skillc.view.model import Unread

NEVER_LOADS = "never-loads"


def check(scopes: list[AssembledScope], memo: Memo) -> list[Findings]:
    """For each scope."""
    root = scopes[0]
    checked = [Findings(scope.config, scope.unsound) for scope in scopes]
    checked[0].add([*root.project.diagnostics, *root.scan.diagnostics, *_newly_shared(scopes)])
    checked[0].add(_commands_in_words(scopes))
    checked[0].add(dropped_keys(scopes, memo))
    for scope, findings in zip(scopes, checked, strict=True):
        _check_reach(scope, findings)
        if scope.config.listing:
            from skillc.engine.compile.shelf_checks import check_shelf

            findings.add(check_shelf(scope, scopes, memo))
        if scope.equipment or any(entry.skill.writes for entry in scope.entries.values()):
            from skillc.engine.compile.run_checks import check_runs

            check_runs(scope, findings)
        check_prompts(scope, memo, findings)
    if not any(findings.unsound for findings in checked):
        _check_links(scopes, checked)
    return checked


def _check_reach(scope: AssembledScope, findings: Findings) -> None:
    """What a tool would miss, cut or see twice."""
    titles = {tool.name: tool.title for tool in scope.sites.tools}
    if (index_layout := scope.sites.layouts("index")[-1]).places:
        findings.add(reach.check_layout(index_layout, "index", titles, None))
    firsts = {id(entry.layout): entry for entry in reversed(scope.entries.values())}
    for entry in firsts.values():
        skill = entry.skill
        layout = reach.without_merged(entry.layout, scope.sites.tools, _bare_blocks(scope))
        findings.add(reach.check_layout(layout, skill.activation, titles, skill.origin))
    for entry in scope.entries.values():
        if entry.skill.model_hint or entry.built.sections:
            tools = [tool for tool in scope.sites.tools if tool.name in entry.layout.served]
            findings.add(reach.check_context(entry.skill, tools), entry.skill)
            whole, locate = partial(scope.scan.whole, entry.declared), scope.scan.reader.locate
            for place in entry.context.site.places:
                text = entry.built.sections.get(place.path, "") if place.drops_mentions else ""
                found = reach.check_mentions(entry.skill, text, tools, whole, locate)
                findings.add(found, entry.skill)
    has_indexes = bool(scope.config.listing and scope.config.listing.indexes)
    for tool in scope.sites.tools:
        if tool.limits.listing or tool.limits.names:
            findings.add(reach.check_listing(tool, listed_for(scope, tool), has_indexes))
    findings.add(_hidden_by_personal_files(scope))
    if scope.scan.originals and not scope.request.user:
        for entry in scope.entries.values():
            drops = scope.scan.originals.drops.get(entry.skill.origin.path)
            findings.add(_dropped(scope, entry, drops) if drops else (), entry.skill)


def _bare_blocks(scope: AssembledScope) -> dict[str, dict[str, str]]:
    """The root's shared files that have no text of a person's. Tools read those at the start."""
    if scope.folder:
        return {}
    return {path: one for path, one in scope.blocks.items() if not scope.existing.has_text(path)}


def _dropped(
    scope: AssembledScope, entry: CompiledSkill, drops: "dict[str, Unread]"
) -> Iterator[Diagnostic]:
    """For a source in place, unless another tool's copy happens to make up for it."""
    copies = {place.local for place in entry.context.site.folders()}
    for tool in () if entry.inherited else scope.sites.tools:
        if (one := drops.get(tool.name)) and copies.isdisjoint(scope.existing.reads(tool).skills):
            message = f"{tool.title} never loads {one.path}: {one.reason}"
            yield warning(NEVER_LOADS, message, Span(one.path), one.advice)


def listed_for(scope: AssembledScope, tool: Tool) -> list[tuple[str, str]]:
    """The names and descriptions that the build adds to the tool's listing."""
    verdicts: dict[int, bool] = {}  # by layout
    listed = [(index.name, index.description) for index in scope.shelf.listed_by(tool.name)]
    for name, entry in scope.entries.items():
        if id(entry.layout) not in verdicts:
            verdicts[id(entry.layout)] = reach.is_listed(entry.skill, entry.layout, tool)
        if verdicts[id(entry.layout)]:
            listed.append((name, entry.built.listed))
    return listed


def _hidden_by_personal_files(scope: AssembledScope) -> Iterator[Diagnostic]:
    """An uncommitted file may not change the output, but its owner should hear what it hides."""
    written = {paths.relative(path, scope.folder) for path in scope.blocks}
    for tool in scope.sites.tools if written else ():
        reads = scope.existing.reads(tool)
        served = {entry.layout.served.get(tool.name) for entry in scope.entries.values()}
        for path, victims in reads.hides.items():
            for hidden in sorted(written & served & set(victims)):
                if scope.existing.hides_for_one_person(path, hidden, path in reads.personal):
                    message = f"{tool.title} does not read {hidden} while {path} exists"
                    span = Span(paths.join(scope.folder, path))
                    yield warning("hidden-file", message, span, f"add a line `@{hidden}` to it")


def _commands_in_words(scopes: list[AssembledScope]) -> Iterator[Diagnostic]:
    """Once for the whole build, at the first such skill."""
    entries = [one for scope in scopes for one in scope.entries.values() if one.built.unrun_in]
    if entries:
        first, skills = entries[0], count(len(entries), "skill")
        message = f"{first.built.unrun_in} is shared by tools that spell commands differently,"
        message += f" so the model is asked to run the load-time commands of {skills}"
        advice = "to keep them running at load, limit such a skill's `targets` to one tool"
        yield note("command-in-words", message, first.skill.origin.span("instructions"), advice)


def _newly_shared(scopes: list[AssembledScope]) -> Iterator[Diagnostic]:
    """Sources that git ignores as a whole are built, which may make their text stageable."""
    root = scopes[0]
    if root.request.user:
        return
    for folder, rule in root.scan.ignored_folders.items():
        written = []
        for scope in scopes:
            for entry in scope.entries.values():
                if paths.is_within(entry.skill.origin.path, folder):
                    written += [output.path for output in entry.built.outputs]
                    written += entry.built.sections
                    if scope.config.index.file:
                        written.append(paths.join(scope.folder, INDEX_FILE))
        ignored = root.project.files.repositories.ignored(written)
        if shared := [path for path in written if path not in ignored]:
            message = f"git ignores {folder}, by {rule}, but not its outputs, such as {shared[0]}"
            advice = "ignore those too if the skills are private, or install them with `--user`"
            yield warning("ignored-sources", message, Span(folder), advice)


def _check_links(scopes: list[AssembledScope], checked: list[Findings]) -> None:
    """Every link that skillc made or moved must reach something that is written."""
    entries = [entry for scope in scopes for entry in scope.entries.values()]
    linked = {path for entry in entries for path in entry.built.links}
    if not linked:
        return
    written = {output.path for entry in entries for output in entry.built.outputs}
    missing = linked.difference(written, *(scope.blocks for scope in scopes))
    if not missing:
        return
    missing -= paths.folders_above(written)
    advice = "this is a fault in skillc, unless the project's templates make the link"
    for scope, findings in zip(scopes, checked, strict=True):
        for entry in scope.entries.values() if missing else ():
            for path in filter(missing.__contains__, entry.built.links):
                skill = entry.skill
                message = f"a link in `{skill.name}` would lead to {path}, which is not written"
                findings.add([error("bad-output", message, skill.origin.span(), advice)], skill)

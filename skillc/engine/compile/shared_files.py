"""What a scope's skills make together: the index, the shared blocks and the settings entries."""

from typing import NamedTuple

from skillc import paths
from skillc.backends import index
from skillc.backends.filters import code
from skillc.backends.placement import Layout
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.checks.reach import check_layout
from skillc.config import IndexFormat
from skillc.diagnostics import Span, warning
from skillc.engine.compile.scopes import CompiledScope, CompiledSkill
from skillc.ir import SKILL_FILE
from skillc.text import count

INDEX_SECTION, POINTER_SECTION = "(index)", "(see-also)"
# An index that a tool sends with every request has a budget even when none is configured.
_BUDGET_IN_CONTEXT = 4000


class WantedEntry(NamedTuple):
    path: str  # of the settings file
    tool: Tool
    value: str


def index_entries(scope: CompiledScope) -> list[index.IndexEntry]:
    entries = [
        _index_entry(scope, entry)
        for entry in scope.entries.values()
        if entry.skill.activation != "manual" and entry.context.site.all_places()
    ]
    return entries + _broken_entries(scope)


def _broken_entries(scope: CompiledScope) -> list[index.IndexEntry]:
    """A broken skill keeps its last outputs, and so its place in the index."""
    return [
        index.IndexEntry(name, built.listed, scope.relative(built.location), built.priority)
        for name, built in sorted(scope.compilation.renderer.last_sound(scope).items())
        if built.location
    ]


def _index_entry(scope: CompiledScope, entry: CompiledSkill, near: str = "") -> index.IndexEntry:
    skill = entry.skill
    return index.IndexEntry(
        skill.name, entry.built.listed, scope.relative(entry.location(near)), skill.priority
    )


def rendered_index(
    scope: CompiledScope,
    entries: list[index.IndexEntry],
    format: IndexFormat,
    budget: int | None,
    memo: str,
) -> index.Index:
    compilation = scope.compilation
    return compilation.memos.get(
        f"index {scope.folder} {memo}",
        (entries, format, budget, scope.settings_key),
        index.Index,
        lambda: index.render_index(
            entries, format, budget, compilation.project.templates, scope.say
        ),
    )


def index_file(scope: CompiledScope) -> str:
    options = scope.config.index
    rendered = rendered_index(scope, index_entries(scope), options.format, options.budget, "file")
    _report_cut(scope, rendered, index.INDEX_FILE)
    return rendered.text


def _report_cut(scope: CompiledScope, rendered: index.Index, path: str) -> None:
    if rendered.left_out:
        message = f"the index in {path} has no room for {count(len(rendered.left_out), 'skill')}"
        advice = "raise `index.budget`, or give those that matter a higher `priority`"
        span = scope.config.origin.marks.get("index.budget")
        scope.report([warning("index-budget", message, span, advice)])


def index_layout(scope: CompiledScope) -> Layout:
    return scope.sites.layouts("index")[-1]


def layouts(scope: CompiledScope) -> list[Layout]:
    """Each layout that is in use, once."""
    found = {id(entry.layout): entry.layout for entry in scope.entries.values()}
    has_index = any(INDEX_SECTION in sections for sections in scope.blocks.values())
    return [*found.values(), *([index_layout(scope)] if has_index else [])]


def fill_blocks(scope: CompiledScope) -> None:
    always = [entry for entry in scope.entries.values() if entry.built.sections]
    for entry in sorted(always, key=lambda entry: _reading_order(scope, entry)):
        for path, text in entry.built.sections.items():
            scope.blocks.setdefault(path, {})[entry.skill.name] = text
    _add_indexes(scope)
    for layout in layouts(scope):
        for new, old, _ in layout.hidden:
            if (path := paths.join(scope.folder, new)) in scope.blocks:
                pointer = scope.say["also_read"].format(code(old))
                scope.blocks[path] = {POINTER_SECTION: pointer} | scope.blocks[path]
    _mind_limits(scope)


def _reading_order(scope: CompiledScope, entry: CompiledSkill) -> tuple[int, int, str]:
    """After what it needs or follows; otherwise the most important first, where no tool cuts."""
    depth, wave = 0, {entry.skill.name}
    while wave := {o for name in wave for o in _earlier(scope, name) if _has_section(scope, o)}:
        depth += 1
    return depth, -entry.skill.priority, entry.skill.name


def _earlier(scope: CompiledScope, name: str) -> tuple[str, ...]:
    return (*scope.relations(name).reads, *scope.relations(name).after)


def _has_section(scope: CompiledScope, name: str) -> bool:
    return name in scope.entries and bool(scope.entries[name].built.sections)


def _add_indexes(scope: CompiledScope) -> None:
    layout, options = index_layout(scope), scope.config.index
    for local in layout.places:
        readers = [tool for tool, seen in layout.seen.items() if local in seen]
        entries = [one for one in _broken_entries(scope) if one.location.endswith(SKILL_FILE)]
        for entry in scope.entries.values():
            ways = (entry.layout.served.get(tool) for tool in readers)
            folders = [
                w
                for w in ways
                if w and entry.layout.places.get(w, _inherited_form(entry, w)) == SKILL_FORM
            ]
            if folders and entry.skill.activation != "manual":
                entries.append(_index_entry(scope, entry, folders[0]))
        if entries:
            budget = options.budget or _BUDGET_IN_CONTEXT
            rendered = rendered_index(scope, entries, options.format, budget, local)
            _report_cut(scope, rendered, local)
            scope.blocks.setdefault(paths.join(scope.folder, local), {})[INDEX_SECTION] = (
                rendered.text.strip()
            )
    if layout.places:
        titles = {tool.name: tool.title for tool in scope.sites.tools}
        scope.report(check_layout(layout, "index", titles, None))


def _inherited_form(entry: CompiledSkill, local: str) -> str:
    return next((p.form.name for p in entry.context.site.all_places() if p.local == local), "")


def _mind_limits(scope: CompiledScope) -> None:
    for path in scope.blocks:
        local = scope.relative(path)
        seen_by = {tool for one in layouts(scope) for tool in one.seen if local in one.seen[tool]}
        for tool in scope.sites.tools:
            if tool.name not in seen_by or not 0 < tool.limits.block < block_size(
                scope, path, tool
            ):
                continue
            message = f"{tool.title} reads only {tool.limits.block:,} bytes of {local}"
            advice = "make some always-on skills load on demand, or by `globs`"
            scope.report([warning("over-limit", message, Span(path), advice)])
            first, sections = scope.say["whole_text"].format(code(local)), scope.blocks[path]
            if tool in scope.sites.configured and first not in sections.get(POINTER_SECTION, ""):
                pointers = f"{first}\n\n{sections.pop(POINTER_SECTION, '')}".strip()
                scope.blocks[path] = {POINTER_SECTION: pointers} | sections


def block_size(scope: CompiledScope, path: str, tool: Tool) -> int:
    """A tool that cuts its always-on files counts the person's text, and the root's, as well."""
    size = _size(scope, path)
    if scope.parent and "block" in tool.inherits:
        size += _size(scope.parent, scope.relative(path))
    return size


def _size(scope: CompiledScope, path: str) -> int:
    sections = scope.blocks.get(path, {})
    markers = 130 + 40 * len(sections) if sections else 0
    own = sum(len(name) + len(text.encode()) for name, text in sections.items())
    return scope.existing.size(path) + own + markers


def wanted_entries(scope: CompiledScope) -> list[WantedEntry]:
    tools, found = {tool.name: tool for tool in scope.sites.tools}, []
    for name, value in sorted(
        {pair for layout in layouts(scope) for pair in layout.entries.items()}
    ):
        if setting := scope.existing.reads(tools[name]).setting:
            found.append(WantedEntry(paths.join(scope.folder, setting.file), tools[name], value))
    return found

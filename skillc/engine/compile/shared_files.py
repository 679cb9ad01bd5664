"""What a scope's skills make together: the index, the shared blocks and the settings keys."""

from skillc import paths
from skillc.backends.filters import code
from skillc.backends.index import INDEX_FILE, Index, IndexEntry, render_index
from skillc.backends.placement import Layout
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.diagnostics import Span, warning
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.outputs import Section, SettingsKey
from skillc.engine.compile.rendering import CompiledSkill, RenderedScope
from skillc.engine.compile.shelf import IndexSkill
from skillc.glob_meaning import from_folder
from skillc.ir import SKILL_FILE
from skillc.routing.cards import Card
from skillc.text import count

INDEX_SECTION, POINTER_SECTION = "(index)", "(see-also)"
INDEXES = Table[Index]("indexes", Index)
# An index that a tool sends with every request has a budget even when none is configured.
_BUDGET_IN_CONTEXT = 4000
_BLOCK_MARKER_BYTES = 130
_SECTION_MARKER_BYTES = 40
Blocks = dict[str, dict[str, str]]  # by shared file: its sections, by name


class AssembledScope(RenderedScope, frozen=True, eq=False):
    cards: list[Card]  # what an agent knows of each skill before it loads any
    blocks: Blocks
    index_text: str | None  # None where no index file is written
    index_skills: dict[str, str]  # their texts, by path
    layouts: list[Layout]  # each that is in use, once
    settings_keys: list[SettingsKey]

    def block_size(self, path: str, tool: Tool) -> int:
        return _block_size(self, self.blocks, self.parent, path, tool)


def assemble(rendered: list[RenderedScope], memo: Memo) -> list[AssembledScope]:
    assembled: list[AssembledScope] = []
    for scope in rendered:
        parent = assembled[0] if assembled else None
        findings = Findings(scope.config, scope.unsound)
        blocks = _always_on_sections(scope)
        layouts = list({id(one.layout): one.layout for one in scope.entries.values()}.values())
        if indexes := _index_sections(scope, memo, findings):
            layouts.append(scope.sites.layouts("index")[-1])
        for path, text in indexes.items():
            blocks.setdefault(path, {})[INDEX_SECTION] = text
        _point_to_hidden_files(scope, blocks, layouts)
        _point_past_limits(scope, parent, blocks, layouts, findings)
        index_text = None
        if scope.config.index.file and not scope.request.user:
            budget = scope.config.index.budget
            index_text = _index(scope, index_entries(scope), budget, INDEX_FILE, memo, findings)
        assembled.append(
            AssembledScope(
                **scope.next_fields(parent, findings),
                cards=_cards(scope),
                blocks=blocks,
                index_text=index_text,
                index_skills=_index_skills(scope, memo),
                layouts=layouts,
                settings_keys=_settings_keys(scope, layouts),
            )
        )
    return assembled


def shared_parts(scopes: list[AssembledScope]) -> tuple[list[Section], list[SettingsKey]]:
    found = []
    for scope in scopes:
        for path, sections in scope.blocks.items():
            private = scope.private(None if INDEX_SECTION in sections else list(sections))
            found += [Section(path, name, text, private) for name, text in sections.items()]
    return found, [key for scope in scopes for key in scope.settings_keys]


def _index_skills(scope: RenderedScope, memo: Memo) -> dict[str, str]:
    if not scope.shelf.indexes:
        return {}
    from skillc.engine.compile.index_skills import index_skill_texts

    return index_skill_texts(scope, memo, INDEXES)


def _cards(scope: RenderedScope) -> list[Card]:
    cards, relations = [], scope.resolution.relations
    for name, entry in scope.entries.items():
        skill, listed = entry.skill, entry.built.listed
        # The listing, without the wording that skillc adds, unless that is all there is.
        description = skill.description if 0 < len(skill.description) < len(listed) else listed
        globs = skill.globs
        if globs and entry.inherited:  # the root's globs start there
            globs = from_folder(globs, scope.folder)
        cards.append(
            Card(
                name,
                description,
                skill.activation,
                globs,
                skill.triggers,
                skill.priority,
                relations[name].reads if name in relations else (),
                skill.spelling,
                (skill.title, *skill.tags) if skill.title else skill.tags,
                scope.shelf.index_of[name].name if name in scope.shelf.index_of else "",
            )
        )
    return cards


def index_entries(scope: RenderedScope) -> list[IndexEntry]:
    entries = [
        _index_entry(scope, entry)
        for entry in scope.entries.values()
        if entry.skill.activation != "manual"
        and (entry.context.site.all_places() or entry.skill.origin.in_place)
    ]
    return entries + _broken_entries(scope)


def _broken_entries(scope: RenderedScope) -> list[IndexEntry]:
    """A broken skill keeps its last outputs, and so its place in the index."""
    return [
        IndexEntry(name, built.listed, scope.relative(built.location), built.priority)
        for name, built in sorted(scope.last_sound.items())
        if built.location
    ]


def _index_entry(scope: RenderedScope, entry: CompiledSkill, near: str = "") -> IndexEntry:
    usual = "" if near else entry.built.location
    location = scope.relative(usual or entry.location(near))
    return IndexEntry(entry.skill.name, entry.built.listed, location, entry.skill.priority)


def _index(
    scope: RenderedScope,
    entries: list[IndexEntry],
    budget: int | None,
    local: str,
    memo: Memo,
    findings: Findings,
) -> str:
    format, templates = scope.config.index.format, scope.project.templates
    index = memo.get(
        INDEXES,
        paths.join(scope.folder, local),
        (entries, format, budget, scope.settings_key, scope.private()),
        lambda: render_index(entries, format, budget, templates, scope.say),
    )
    if index.left_out:
        message = f"the index in {local} has no room for {count(len(index.left_out), 'skill')}"
        advice = "raise `index.budget`, or give those that matter a higher `priority`"
        span = scope.config.origin.marks.get("index.budget")
        findings.add([warning("index-budget", message, span, advice)])
    return index.text


def _always_on_sections(scope: RenderedScope) -> Blocks:
    always = {name: entry for name, entry in scope.entries.items() if entry.built.sections}

    def reading_order(name: str) -> tuple[int, int, str]:
        """After what it needs or follows; else the most important first, where no tool cuts."""
        depth, wave = -1, {name}
        while wave:
            relations = map(scope.relations, wave)
            wave = {other for one in relations for other in (*one.reads, *one.after)} & {*always}
            depth += 1
        return depth, -always[name].skill.priority, name

    blocks: Blocks = {}
    for name in sorted(always, key=reading_order):
        for path, text in always[name].built.sections.items():
            blocks.setdefault(path, {})[name] = text
    return blocks


def _index_sections(scope: RenderedScope, memo: Memo, findings: Findings) -> dict[str, str]:
    """By shared file: the index of the skills that its readers can open."""
    if scope.request.as_it_lies:
        return {}
    layout, sections = scope.sites.layouts("index")[-1], {}
    budget = scope.config.index.budget or _BUDGET_IN_CONTEXT
    for local in layout.places:
        readers = [tool for tool, seen in layout.seen.items() if local in seen]
        blind = {tool.name for tool in scope.sites.tools if tool.lists == "nothing"} & {*readers}
        entries = [one for one in _broken_entries(scope) if one.location.endswith(SKILL_FILE)]
        indexes: dict[str, IndexSkill] = {}
        for name, entry in scope.entries.items():
            folder = _skills_folder(entry, readers)
            if folder == scope.sites.store.local and (index := scope.shelf.index_of.get(name)):
                indexes[index.name] = index
            elif folder and entry.skill.activation != "manual":
                entries.append(_index_entry(scope, entry, folder))
            elif entry.skill.activation == "auto" and blind.intersection(entry.holders):
                entries.append(_index_entry(scope, entry))
        entries += [_index_skill_entry(scope, index) for index in indexes.values()]
        if entries:
            text = _index(scope, entries, budget, local, memo, findings)
            sections[paths.join(scope.folder, local)] = text.strip()
    return sections


def _index_skill_entry(scope: RenderedScope, index: IndexSkill) -> IndexEntry:
    path = f"{index.folders[0]}/{index.name}/{SKILL_FILE}"
    is_own = any(index is one for one in scope.shelf.indexes)
    return IndexEntry(index.name, index.description, path if is_own else scope.relative(path))


def _skills_folder(entry: CompiledSkill, readers: list[str]) -> str | None:
    """The first in which one of these tools finds the skill."""
    forms = {place.local: place.form.name for place in reversed(entry.context.site.all_places())}
    served = (entry.layout.served.get(tool, "") for tool in readers)
    return next((local for local in served if forms.get(local) == SKILL_FORM), None)


def _point_to_hidden_files(scope: RenderedScope, blocks: Blocks, layouts: list[Layout]) -> None:
    for layout in layouts:
        for new, old, _ in layout.hidden:
            if (path := paths.join(scope.folder, new)) in blocks:
                pointer = scope.say["also_read"].format(code(old))
                blocks[path] = {POINTER_SECTION: pointer} | blocks[path]


def _point_past_limits(
    scope: RenderedScope,
    parent: AssembledScope | None,
    blocks: Blocks,
    layouts: list[Layout],
    findings: Findings,
) -> None:
    """A block that a tool would cut starts by saying where all of it is."""
    for path in blocks:
        local = scope.relative(path)
        for tool in scope.sites.tools:
            is_read = any(local in layout.seen.get(tool.name, ()) for layout in layouts)
            limit = tool.limits.block
            if not (is_read and limit and _block_size(scope, blocks, parent, path, tool) > limit):
                continue
            message = f"{tool.title} reads only {limit:,} bytes of {local}"
            advice = "make some always-on skills load on demand, or by `globs`"
            findings.add([warning("over-limit", message, Span(path), advice)])
            first, sections = scope.say["whole_text"].format(code(local)), blocks[path]
            if tool in scope.sites.configured and first not in sections.get(POINTER_SECTION, ""):
                pointers = f"{first}\n\n{sections.pop(POINTER_SECTION, '')}".strip()
                blocks[path] = {POINTER_SECTION: pointers} | sections


def _block_size(
    scope: RenderedScope, blocks: Blocks, parent: AssembledScope | None, path: str, tool: Tool
) -> int:
    """A tool that cuts its always-on files counts the person's text, and the root's, as well."""
    sections = blocks.get(path, {})
    size = scope.existing.size(path)
    if sections:
        size += _BLOCK_MARKER_BYTES + _SECTION_MARKER_BYTES * len(sections)
    size += sum(len(name) + len(text.encode()) for name, text in sections.items())
    if parent and "block" in tool.inherits:
        size += parent.block_size(scope.relative(path), tool)
    return size


def _settings_keys(scope: RenderedScope, layouts: list[Layout]) -> list[SettingsKey]:
    tools, keys = {tool.name: tool for tool in scope.sites.tools}, []
    for name, value in sorted({pair for layout in layouts for pair in layout.entries.items()}):
        if setting := scope.existing.reads(tools[name]).setting:
            keys.append(SettingsKey(paths.join(scope.folder, setting.file), tools[name], value))
    return keys

"""The keys of a source that do nothing in a tool which a build serves."""

from collections.abc import Iterator, Sequence
from functools import partial

from skillc.backends.keys import ALLOWED, KeyTranslator, acting_keys
from skillc.diagnostics import Diagnostic, Span, quoted
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.rendering import CompiledSkill, RenderedScope
from skillc.engine.compile.skill_rendering import specialized_whole
from skillc.ir import Outline, Texts
from skillc.text import count

DROPPED_KEY = "dropped-key"
LostKeys = dict[str, Texts]  # by tool
_LOST: Table[LostKeys] = Table("lost keys", LostKeys)
_EXTRA = "extra."
_MOST_NAMED = 5


def lost_keys(scope: RenderedScope, entry: CompiledSkill) -> LostKeys:
    if not _may_lose(entry):
        return {}
    written: dict[str, str] = {}
    if scope.project.templates.is_custom:
        _, rendering = scope.render(entry.declared, entry.context)
        written = {text.place.local: text.content for text in rendering.texts}
    translators: dict[Texts, KeyTranslator] = {}  # by the tools of a variant
    lost = {}
    for tool in scope.sites.tools:
        variant = entry.context.site.variant_for(tool.name)
        served = entry.layout.served.get(tool.name)
        place = next((one for one in variant.site.all_places() if one.local == served), None)
        if not place or tool.name in entry.holders:
            continue
        if variant.tools not in translators:
            skill = specialized_whole(scope, entry.declared, tool)
            translators[variant.tools] = KeyTranslator(skill)
        translator = translators[variant.tools]
        keys = translator.lost(place, tool, written.get(place.local))
        if scope.is_shelved_for(entry.skill.key, tool.name):
            # No tool loads that file as a skill.
            skill = translator.skill
            typed = {*skill.extra, *([ALLOWED] if skill.allowed_tools else [])}
            keys = tuple(sorted(typed.intersection(tool.loading.keys).union(keys)))
        if keys:
            lost[tool.name] = keys
    return lost


def _may_lose(entry: CompiledSkill) -> bool:
    """Told from the outline, since most skills have no such key."""
    skill = entry.skill
    keys = [mark.removeprefix(_EXTRA) for mark in skill.origin.marks if mark.startswith(_EXTRA)]
    if skill.allowed_tools or entry.context.site.variants:
        return True
    if not keys:
        return False
    return skill.activation in ("always", "files") or not acting_keys(skill).isdisjoint(keys)


def dropped_keys(scopes: Sequence[RenderedScope], memo: Memo) -> Iterator[Diagnostic]:
    """Once for the whole build, at the first such key."""
    skills: dict[str, set[str]] = {}  # by key
    tools: dict[str, dict[str, None]] = {}  # their titles, by key
    span = None
    for scope, entry, lost in _losses(scopes, memo):
        for tool in scope.sites.tools:
            for key in lost.get(tool.name, ()):
                span = span or _span_of(key, entry.skill)
                skills.setdefault(key, set()).add(entry.skill.name)
                tools.setdefault(key, {})[tool.title] = None
    if not skills:
        return
    notes = []
    for key, names in skills.items():
        which = quoted(names) if len(names) == 1 else count(len(names), "skill")
        notes.append(f"`{key}` of {which}, in {', '.join(tools[key])}")
    losing = count(len(set().union(*skills.values())), "skill")
    keys = quoted(list(skills)[:_MOST_NAMED]) + (" and more" if len(skills) > _MOST_NAMED else "")
    message = f"some tools cannot carry {keys}, in {losing}"
    advice = "`skillc targets NAME` lists what one tool loses; if it matters, say it in the text"
    yield Diagnostic("note", DROPPED_KEY, message, span, advice, tuple(notes))


def _losses(
    scopes: Sequence[RenderedScope], memo: Memo
) -> Iterator[tuple[RenderedScope, CompiledSkill, LostKeys]]:
    for scope in scopes:
        if DROPPED_KEY in scope.config.silence:
            continue
        for name, entry in scope.entries.items():
            if _may_lose(entry) and DROPPED_KEY not in entry.skill.silence:
                inputs = (entry.built.inputs, entry.layout.served, entry.holders)
                compute = partial(lost_keys, scope, entry)
                yield scope, entry, memo.get(_LOST, f"{scope.folder}/{name}", inputs, compute)


def _span_of(key: str, skill: Outline) -> Span:
    return skill.origin.span(key if key == ALLOWED and skill.allowed_tools else _EXTRA + key)

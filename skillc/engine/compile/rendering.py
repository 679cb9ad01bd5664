"""The render stage: the texts of each skill, and what the skills make together."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from skillc import limits, paths
from skillc.backends.body import RenderContext
from skillc.backends.placement import Layout
from skillc.backends.renderer import Rendering
from skillc.diagnostics import SkillcError, has_errors
from skillc.engine.cache.memo import Memo, Table, Task
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.outputs import File
from skillc.engine.compile.placing import PlacedScope
from skillc.engine.compile.skill_rendering import (
    Built,
    RenderInputs,
    build_skill,
    joined,
    renderers_for,
)
from skillc.fs.digests import content_digest
from skillc.fs.disk import Disk
from skillc.fs.files import changed_meanwhile
from skillc.ir import Outline, Skill, Texts, fingerprint

BUILT = Table[Built]("built", Built, 200, lasting_part=lambda built: replace(built, texts={}))


class CompiledSkill(Struct, frozen=True, gc=False):
    """A skill that a tool started in this scope can use."""

    skill: Outline  # as this scope means it
    declared: Outline  # as its author wrote it
    layout: Layout
    context: RenderContext
    built: Built
    inherited: bool  # the root's, seen from a package

    @property
    def holders(self) -> Texts:
        """The tools that have it without skillc."""
        return self.layout.holders

    def location(self, near: str = "") -> str:
        """The file that holds its text, from the root."""
        place = self.context.site.text_place(near) if near or not self.holders else None
        return place.file(self.skill.name) if place else self.skill.origin.path


class RenderedScope(PlacedScope, frozen=True, eq=False):
    settings_key: str  # a digest of the configuration that every text depends on
    entries: dict[str, CompiledSkill]
    last_sound: dict[str, Built]  # under `--keep-going`: of the broken skills, whose files stay

    def render(self, outline: Outline, context: RenderContext) -> tuple[Skill, Rendering]:
        """The whole skill as this scope means it, and its texts."""
        renderers = renderers_for(self, outline, context, self.project.templates)
        return renderers[0].skill, joined([renderer.render() for renderer in renderers])

    def text_of(self, entry: CompiledSkill, file: File) -> bytes:
        """The bytes of a generated file, rendered again if nothing has them."""
        built = entry.built
        if file.digest not in built.texts:
            if data := _already_written(file, self.project.files.root):
                return data
            built = build_skill(self, entry.skill.key, built.inputs, built.head, keeps_texts=True)
        if file.digest not in built.texts:
            raise changed_meanwhile(entry.skill.origin.path)
        return built.texts[file.digest]

    def private(self, names: list[str] | None = None) -> int:
        """The permission bits that no file may have which quotes these skills, or all of them."""
        bits = 0
        for name in self.entries if names is None else names:
            if name in self.entries:
                bits |= self.entries[name].skill.origin.private
        if names is None:  # an index still quotes the broken ones
            for built in self.last_sound.values():
                bits |= built.private
        return bits


def _already_written(file: File, root: str) -> bytes | None:
    """Its digest vouches for it, so it is no input, and goes into no log."""
    with suppress(SkillcError):
        data = Disk(root).read(file.path, limits.SOURCE_BYTES)
        if data and content_digest(data) == file.digest:
            return data
    return None


def render(placed: list[PlacedScope], memo: Memo) -> list[RenderedScope]:
    rendered: list[RenderedScope] = []
    for scope in placed:
        rendered.append(_render_scope(scope, rendered[0] if rendered else None, memo))
    return rendered


def _render_scope(scope: PlacedScope, parent: RenderedScope | None, memo: Memo) -> RenderedScope:
    config = scope.config
    settings_key = fingerprint((scope.project.custom, config.locale, config.max_risk_level))
    results = _render_skills(scope, settings_key, memo)
    findings = Findings(config, scope.unsound)
    entries = {}
    for name, (context, _) in scope.contexts.items():
        skill, built, is_inherited = scope.skills[name], results.get(name), name in scope.inherited
        if built is None and parent and name in parent.entries:
            above = parent.entries[name].built
            built = Built(above.inputs, above.listed, above.tokens)
        if built is None:
            findings.unsound.add(name)
        elif built.diagnostics:
            findings.add(built.diagnostics, skill)
        if isinstance(built, Built) and name not in findings.unsound:
            declared, layout = scope.declared[name], scope.placements[name].layout
            entries[name] = CompiledSkill(skill, declared, layout, context, built, is_inherited)
    return RenderedScope(
        **scope.next_fields(parent, findings),
        settings_key=settings_key,
        entries=entries,
        last_sound=_last_sound(scope, findings.unsound, entries, memo),
    )


def _render_skills(
    scope: PlacedScope, settings_key: str, memo: Memo
) -> dict[str, Built | SkillcError]:
    """All but those that every tool finds at the root."""
    request, tasks = scope.request, {}
    for name, (context, context_key) in scope.contexts.items():
        if context.site.places or name not in scope.inherited:
            values = scope.values.get(name)
            source, site = scope.skills[name].origin.digest, scope.placements[name].key
            parts = (source, settings_key, site, fingerprint(values) if values else "", context_key)
            tasks[name] = Task(paths.join(scope.folder, name), " ".join(parts), (name, parts))

    def build(argument: tuple[str, tuple[str, ...]]) -> Built:
        name, parts = argument
        request.progress("rendering")
        last = memo.last(BUILT, tasks[name].name)
        head = last.head if last else None
        return build_skill(scope, name, RenderInputs(*parts), head, request.keeps_texts)

    return dict(zip(tasks, memo.map(BUILT, list(tasks.values()), build), strict=True))


def _last_sound(
    scope: PlacedScope, unsound: set[str], entries: dict[str, CompiledSkill], memo: Memo
) -> dict[str, Built]:
    if not (unsound and scope.request.keep_going):
        return {}
    sources = {scope.declared[name].origin.path for name in unsound}
    found = {}
    for key in memo.earlier.slots.get(BUILT.name, {}):
        folder, _, name = key.rpartition("/")
        built = memo.last(BUILT, key) if folder == scope.folder and name not in entries else None
        is_broken = built and (name in unsound or built.source in sources)
        if built and is_broken and not has_errors(built.diagnostics):
            found[name] = memo.keep(BUILT, key)
    return found

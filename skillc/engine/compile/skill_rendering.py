"""One skill, from its outline to checked texts and the files that hold them."""

from msgspec.structs import replace

from skillc import paths
from skillc.backends import blocks
from skillc.backends.body import RenderContext
from skillc.backends.renderer import Rendering, SkillRenderer
from skillc.backends.templates import Templates
from skillc.backends.tools import Tool
from skillc.checks.contains import check_contains
from skillc.checks.outputs import check_rendering, links_read_back
from skillc.diagnostics import Diagnostic
from skillc.engine.cache.head_reuse import Head, HeadReuse
from skillc.engine.compile.outputs import File
from skillc.engine.compile.placing import PlacedScope
from skillc.engine.compile.variants import check_has_text, groups_of
from skillc.fs.decoding import encoded_like
from skillc.fs.digests import content_digest
from skillc.fs.files import Files
from skillc.glob_meaning import from_folder
from skillc.ir import Activation, Outline, Record, Skill
from skillc.resolve.specialize import Reading, specialize
from skillc.text import estimate_tokens


class RenderInputs(Record, frozen=True, array_like=True):
    """All that a skill's output depends on, as digests. `--explain` names the one that differs."""

    source: str = ""
    settings: str = ""
    site: str = ""
    variables: str = ""
    context: str = ""


class Built(Record, frozen=True):
    """One skill, rendered and checked."""

    inputs: RenderInputs
    listed: str  # the description that a model chooses by
    tokens: int  # of its text
    outputs: tuple[File, ...] = ()
    sections: dict[str, str] = {}  # its part of each shared file
    links: tuple[str, ...] = ()  # the outputs that the links made by skillc must reach
    diagnostics: tuple[Diagnostic, ...] = ()
    head: Head | None = None
    texts: dict[str, bytes] = {}  # of its generated files, by digest, if this run may write them
    # With these it stays in the index while its source is broken.
    source: str = ""
    location: str = ""  # empty: it is not listed
    priority: int = 0
    private: int = 0
    unrun_in: str = ""  # a shared folder where its load-time commands became words


def specialized_whole(scope: PlacedScope, outline: Outline, tool: Tool | None = None) -> Skill:
    """A skill with its text, as the scope means it: for one tool, or else the plain text."""
    if not tool or not (outline.conditions or outline.overrides):
        return _specialized(scope, outline, None, None)
    [group] = groups_of(scope, outline.key, [tool])
    return _specialized(scope, outline, group.reading, group.skill.activation)


def _specialized(
    scope: PlacedScope, outline: Outline, reading: Reading | None, activation: Activation | None
) -> Skill:
    reading = reading or Reading(scope.values.get(outline.key, {}))
    activation = activation or scope.skills[outline.key].activation
    skill = specialize(scope.scan.whole(outline), scope.config, reading)
    return skill if skill.activation == activation else replace(skill, activation=activation)


def renderers_for(
    scope: PlacedScope, outline: Outline, context: RenderContext, templates: Templates
) -> list[SkillRenderer]:
    """One for each of its variants."""
    files, renderers = scope.project.files, []
    root = files.root.replace("\\", "/") if scope.request.user else ""
    for variant in context.site.all_variants():
        skill = _specialized(scope, outline, variant.reading, variant.activation)
        if scope.folder and outline.key not in scope.own.skills:  # the root's globs start there
            skill = replace(skill, globs=from_folder(skill.globs, scope.folder))
        own = replace(context, site=variant.site)
        renderers.append(SkillRenderer(skill, own, templates, scope.say, files.read_text, root))
    return renderers


def joined(renderings: list[Rendering]) -> Rendering:
    """The first one, with the texts and the diagnostics of all."""
    first, *others = renderings
    for other in others:
        first = replace(
            first,
            texts=[*first.texts, *other.texts],
            generated=other.generated | first.generated,
            diagnostics=[*first.diagnostics, *other.diagnostics],
        )
    return first


def build_skill(
    scope: PlacedScope, name: str, inputs: RenderInputs, head: Head | None, keeps_texts: bool
) -> Built:
    templates, context = scope.project.templates, scope.contexts[name][0]
    if not templates.is_custom and not context.site.variants:
        templates = HeadReuse(templates, head)
    renderers = renderers_for(scope, scope.declared[name], context, templates)
    renderings = [renderer.render() for renderer in renderers]
    skill, site, rendering = renderers[0].skill, context.site, joined(renderings)
    found = [*rendering.diagnostics]
    for renderer, own in zip(renderers, renderings, strict=True):
        found += check_rendering(renderer.skill, renderer.site, own)
    for renderer, variant in zip(renderers, site.all_variants(), strict=True):
        found += check_has_text(renderer.skill, variant)
    found += check_contains(skill, rendering)
    outputs, texts = _files(renderings, skill, scope.project.files)
    links = _links_to_others(rendering, context, outputs, scope.project.files.root)
    place = site.text_place()
    location = place.file(skill.name) if place else ""
    bodies = {id(text.body): text.body for text in rendering.texts}  # twins share theirs
    if site.is_for_original:
        location, bodies = skill.origin.path, {0: skill.instructions}
        home = skill.origin.folder or skill.origin.path
        links = tuple(path for path in links if not paths.is_within(path, home))
    shared = [text for text in rendering.texts if text.place.form.is_shared]
    return Built(
        inputs=inputs,
        listed=rendering.listed,
        tokens=max(map(estimate_tokens, bodies.values()), default=0),
        outputs=outputs,
        sections={text.path: blocks.as_section(text.content) for text in shared},
        links=links,
        diagnostics=tuple(found),
        head=templates.head if isinstance(templates, HeadReuse) else None,
        texts=texts if keeps_texts else {},
        source=skill.origin.path,
        location=location if skill.activation != "manual" else "",
        priority=skill.priority,
        private=skill.origin.private,
        unrun_in=max(renderer.body.speller.unrun_in for renderer in renderers),
    )


def _files(
    renderings: list[Rendering], skill: Skill, sources: Files
) -> tuple[tuple[File, ...], dict[str, bytes]]:
    """Texts come first. With the bytes of those that are generated, by digest."""
    digests: dict[int, str] = {}  # twins share their text, which is hashed once
    texts: dict[str, bytes] = {}

    def generated(path: str, text: str, private: int = 0) -> File:
        if id(text) not in digests:
            digests[id(text)] = digest = content_digest(data := text.encode())
            texts[digest] = data
        return File(path, digests[id(text)], private=skill.origin.private | private)

    own = [text for one in renderings for text in one.texts if not text.place.form.is_shared]
    files = [generated(text.path, text.content) for text in own]
    for rendering, folder in [(one, folder) for one in renderings for folder in one.folders]:
        for path, text in rendering.generated.items():  # it may be an asset, with a key added
            private = next((asset.private for asset in skill.assets if asset.path == path), 0)
            files.append(generated(f"{folder}/{path}", text, private))
        for asset in rendering.assets:
            path = f"{folder}/{asset.path}"
            file = File(path, asset.digest, asset.executable, asset.source, asset.private)
            if path in rendering.relinked:
                data = encoded_like(sources.read_bytes(asset.source), rendering.relinked[path])
                digest = content_digest(data)
                texts[digest] = data
                file = File(path, digest, asset.executable, private=asset.private)
            files.append(file)
    return tuple(files), texts


def _links_to_others(
    rendering: Rendering, context: RenderContext, outputs: tuple[File, ...], root: str
) -> tuple[str, ...]:
    """What only the whole build can tell is there. Files of the project are known to be."""
    links = [path for text in rendering.texts for path in links_read_back(text)]
    if not links:
        return ()
    known = {target.path for target in context.targets.values() if not target.skill}
    known |= {neighbour.source for neighbour in context.neighbours.values()}
    known |= {paths.join(root.replace("\\", "/"), path) for path in known}
    known |= {output.path for output in outputs}
    return tuple(path for path in dict.fromkeys(links) if path not in known)

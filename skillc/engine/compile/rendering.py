"""Rendering a skill, or finding that its last rendering still stands."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import replace

from skillc import parallel, paths
from skillc.backends import blocks
from skillc.backends.body import RenderContext
from skillc.backends.renderer import Rendering, SkillRenderer
from skillc.checks.outputs import links_read_back
from skillc.diagnostics import Diagnostic, SkillcError, has_errors
from skillc.engine.cache.memo import Built, Output, RenderInputs
from skillc.engine.compile.checking import check_skill
from skillc.fs.digests import content_digest
from skillc.fs.disk import changed_meanwhile
from skillc.ir import Asset, Skill
from skillc.resolve.specialize import specialize
from skillc.text import estimate_tokens

if TYPE_CHECKING:
    from skillc.engine.compile.compilation import Compilation
    from skillc.engine.compile.scopes import CompiledScope, CompiledSkill

_REASONS = {
    "settings": "the locale, the risk limit or the project's templates changed",
    "site": "the places that it goes to changed",
    "variables": "a variable changed",
    "surroundings": "its relations or links changed",
}
_WORTH_TWO_PROCESSES = 200  # skills


class RenderJob(Struct, frozen=True):
    skill: Skill  # an outline, as its author wrote it
    context: RenderContext
    recipe: RenderInputs


class Renderer:
    def __init__(self, compilation: Compilation, known: dict[str, Built]) -> None:
        self.compilation, self.known = compilation, known
        self.kept: dict[str, Built] = {}
        self.contents: dict[str, bytes] = {}  # of what this run rendered, by digest
        self.reasons: dict[str, str] = {}  # why, by the same key as `known`
        self._holds_contents = compilation.request.writes or compilation.request.diff
        self._ahead: dict[str, Built] = {}

    def built(self, scope: CompiledScope, order: RenderJob) -> Built:
        key = paths.join(scope.folder, order.skill.name)
        if not (built := self._standing(scope, order)):
            self.reasons[key] = self._reason(order.skill, self.known.get(key), order.recipe)
            built = self._ahead.pop(key, None) or self.render(scope, [order])[0]
        self.kept[key] = built
        return built

    def _standing(self, scope: CompiledScope, order: RenderJob) -> Built | None:
        built = self.known.get(paths.join(scope.folder, order.skill.name))
        return built if built and built.recipe == order.recipe else None

    def last_sound(self, scope: CompiledScope) -> dict[str, Built]:
        """What was last built of the skills that are broken now, whose files stay."""
        if not (scope.unsound and self.compilation.request.keep_going):
            return {}
        sources = {scope.declared[name].origin.path for name in scope.unsound}
        found = {}
        for key, built in self.known.items():
            folder, _, name = key.rpartition("/")
            is_broken = name in scope.unsound or built.source in sources
            is_gone = folder == scope.folder and name not in scope.entries
            if is_broken and is_gone and not has_errors(built.diagnostics):
                self.kept[key] = found[name] = built
        return found

    def render_ahead(self, scope: CompiledScope, orders: list[RenderJob]) -> None:
        """Many at once, and where there is much to render, a second process takes a share."""
        due = [order for order in orders if not self._standing(scope, order)]

        def render_here(part: slice) -> None:
            for start in range(part.start, part.stop, parallel.RUN):
                run = due[start : min(start + parallel.RUN, part.stop)]
                with suppress(SkillcError):  # `built` meets it again
                    for order, built in zip(run, self.render(scope, run), strict=True):
                        self._ahead[paths.join(scope.folder, order.skill.name)] = built
                        self.compilation.release(order.skill)

        def render_there(part: slice) -> bytes:
            self._ahead, self.contents = {}, {}
            render_here(part)
            return msgpack.encode((self._ahead, self.contents))

        def take(part: slice, data: bytes) -> None:
            for order in due[part]:
                self.compilation.release(order.skill)
            ahead, contents = msgpack.decode(data, type=tuple[dict[str, Built], dict[str, bytes]])
            self._ahead |= ahead
            self.contents |= contents

        if len(due) >= _WORTH_TWO_PROCESSES and parallel.is_available():
            parallel.share(len(due), render_here, render_there, take, parallel.RUN // 2)
        else:
            render_here(slice(0, len(due)))

    def _reason(self, skill: Skill, old: Built | None, recipe: RenderInputs) -> str:
        if old is None:
            return "it is new" if self.known else "there is no cache"
        if old.recipe.source != recipe.source:
            return f"{', '.join(self.compilation.changed_inputs_of(skill))} changed"
        differing = (
            part for part in _REASONS if getattr(old.recipe, part) != getattr(recipe, part)
        )
        return _REASONS[next(differing)]

    def deliver(
        self, scope: CompiledScope, outline: Skill, context: RenderContext
    ) -> tuple[Skill, Rendering]:
        """The whole skill as the scope means it, and its texts."""
        renderer = self._renderer(scope, outline, context)
        return renderer.skill, renderer.deliver(self._read_asset)

    def _read_asset(self, asset: Asset) -> str:
        return self.compilation.files.read_text(asset.source)

    def _renderer(
        self, scope: CompiledScope, outline: Skill, context: RenderContext
    ) -> SkillRenderer:
        compilation, name, folder = self.compilation, outline.name, scope.folder
        skill = specialize(compilation.whole(outline), scope.config, scope.values.get(name, {}))
        if skill.activation != scope.skills[name].activation:
            skill = replace(skill, activation=scope.skills[name].activation)
        if folder and name not in scope.own.skills:  # the root's globs start there
            globs = tuple(glob.removeprefix(f"{folder}/") for glob in skill.globs)
            skill = replace(skill, globs=globs)
        files, last = compilation.files, self.known.get(paths.join(folder, name))
        root = files.root.replace("\\", "/") if compilation.request.user else ""
        renderer = SkillRenderer(skill, context, compilation.project.templates, scope.say, root)
        renderer.frame = last.frame if last else None
        return renderer

    def render(self, scope: CompiledScope, orders: list[RenderJob]) -> list[Built]:
        renderers = [self._renderer(scope, order.skill, order.context) for order in orders]
        made = [(renderer.skill, renderer.deliver(self._read_asset)) for renderer in renderers]
        checked = [
            (*rendering.diagnostics, *check_skill(skill, order.context.site, rendering))
            for order, (skill, rendering) in zip(orders, made, strict=True)
        ]
        return [
            self._built(order, *pair, found)
            for order, pair, found in zip(orders, made, checked, strict=True)
        ]

    def _built(
        self, order: RenderJob, skill: Skill, rendering: Rendering, found: tuple[Diagnostic, ...]
    ) -> Built:
        self.compilation.request.progress("rendering")
        outputs, place = (
            self._outputs(rendering, skill.origin.private),
            order.context.site.text_place(),
        )
        bodies = {id(text.body): text.body for text in rendering.texts}  # twins share theirs
        return Built(
            order.recipe,
            rendering.listed,
            max(map(estimate_tokens, bodies.values()), default=0),
            outputs,
            {
                text.path: blocks.as_section(text.content)
                for text in rendering.texts
                if text.place.form.kind == "block"
            },
            self._links_to_others(rendering, order.context, outputs),
            found,
            rendering.frame,
            skill.origin.path,
            place.file(skill.name) if place and skill.activation != "manual" else "",
            skill.priority,
        )

    def _outputs(self, rendering: Rendering, private: int) -> tuple[Output, ...]:
        outputs, last, digest = [], None, ""
        for text in rendering.texts:
            if text.place.form.kind != "block":
                if text.content is not last:
                    last, digest = text.content, self.keep(text.content)
                outputs.append(Output(text.path, digest, private=private))
        files = [
            Output(path, self.keep(text), private=private)
            for path, text in rendering.generated.items()
        ]
        for asset in rendering.assets:
            files.append(
                Output(asset.path, asset.digest, asset.executable, asset.source, asset.private)
            )
        for folder in rendering.folders:
            outputs += [replace(file, path=f"{folder}/{file.path}") for file in files]
        return tuple(outputs)

    def _links_to_others(
        self, rendering: Rendering, context: RenderContext, outputs: tuple[Output, ...]
    ) -> tuple[str, ...]:
        """What only the whole build can tell is there. Files of the project are known to be."""
        links = [path for text in rendering.texts for path in links_read_back(text)]
        if not links:
            return ()
        known = {target.path for target in context.targets.values() if not target.skill}
        known |= {neighbour.source for neighbour in context.neighbours.values()}
        known |= {
            paths.join(self.compilation.files.root.replace("\\", "/"), path) for path in known
        }
        known |= {output.path for output in outputs}
        return tuple(path for path in dict.fromkeys(links) if path not in known)

    def keep(self, text: str, always: bool = False) -> str:
        data = text.encode()
        digest = content_digest(data)
        if always or self._holds_contents:
            self.contents[digest] = data
        return digest

    def content(self, scope: CompiledScope, entry: CompiledSkill | None, output: Output) -> bytes:
        """The bytes of a generated file, rendered again if the cache only knew their digest."""
        if output.digest not in self.contents and entry:
            self._holds_contents = True
            self.render(scope, [RenderJob(entry.declared, entry.context, entry.built.recipe)])
        if output.digest not in self.contents:
            raise changed_meanwhile(entry.skill.origin.path if entry else output.path)
        return self.contents[output.digest]

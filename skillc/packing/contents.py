"""Each skill as one format holds it. Its links lead only to what is in the same package."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from skillc.backends.body import Neighbour, RenderContext
from skillc.backends.renderer import SkillRenderer, Text
from skillc.backends.sites import Place, Site
from skillc.backends.tools import SKILL_FORM, Tool
from skillc.checks.outputs import check_rendering
from skillc.diagnostics import Diagnostic, SkillcError, note, quoted, warning
from skillc.engine.compile import CompiledScope, specialized_whole
from skillc.frontends.spellings import WORDS
from skillc.fs.decoding import encoded_like
from skillc.ir import SKILL_FILE, Activation, Asset, Skill
from skillc.packing.formats import Format
from skillc.resolve.closure import with_requirements
from skillc.resolve.links import LinkTargets, Target
from skillc.resolve.model import Relations

NOT_IN_FORMAT, PACKED_SCRIPTS = "not-in-format", "packed-scripts"


class PackedSkill(NamedTuple):
    name: str
    description: str
    text: Text
    files: dict[str, bytes | Asset]  # of its folder; none if the text stands alone
    private: int  # the permission bits that no file with its text may have


class PackageContents:
    def __init__(self, scope: CompiledScope, wanted: list[str], form: Format) -> None:
        """`wanted` are the keys of skills and other items."""
        self.scope, self.format = scope, form
        self.registry = scope.sites.registry
        self.tool = self.registry.find(form.tool) or Tool()
        self.diagnostics: list[Diagnostic] = []
        needs = scope.resolution.all_needs()
        taken = with_requirements(filter(self._is_for_tool, wanted), needs)
        self.names = taken - scope.equipment.keys()
        self.equipment = [item for key, item in sorted(scope.equipment.items()) if key in taken]
        self.links = LinkTargets(scope.declared, self.names)
        folder = form.folders or "skills"
        spelling = WORDS if form.in_words else self.tool.spelling
        self.folder = Place(folder, folder, self.registry.form(SKILL_FORM), spellings=(spelling,))
        self._sites: dict[str, Site] = {}
        for name in sorted(set(wanted) - taken):
            message = f"`{name}` is only for {quoted(self._only_for(name))}"
            message += f", so the `{form.name}` package lacks it"
            self.report(note("not-packed", message), name)

    def __iter__(self) -> Iterator[PackedSkill]:
        return map(self._packed, sorted(self.names))

    def _only_for(self, name: str) -> tuple[str, ...]:
        skill = self.scope.skills[name]
        return self.scope.scan.confined_to(skill, for_limit=True) or skill.targets

    def _is_for_tool(self, name: str) -> bool:
        return name in self.scope.equipment or self.is_among(self._only_for(name))

    def is_among(self, targets: tuple[str, ...]) -> bool:
        return not targets or self.tool in self.registry.tools((one, None) for one in targets)

    def report(self, found: Diagnostic, name: str) -> None:
        item = self.scope.equipment.get(name)
        skill = item.common if item else self.scope.skills[name]
        if found.code not in (*self.scope.config.silence, *skill.silence):
            self.diagnostics.append(replace(found, span=found.span or skill.origin.span()))

    def _whole(self, name: str) -> Skill:
        return specialized_whole(self.scope, self.scope.declared[name], self.tool)

    def _activation(self, name: str) -> Activation:
        if self.scope.declared[name].overrides:
            return self._whole(name).activation
        return self.scope.skills[name].activation

    def _site(self, name: str) -> Site:
        if name not in self._sites:
            form, tool = self.format, self.tool
            place = self._place_alone(name) or self.folder
            reserved = dict.fromkeys(tool.reserved, tool.title)
            # Nobody knows where it will be installed, so paths in a text start at the skill.
            site = Site(f"{self.folder.path}/{name}", (place,), self.folder, reserved=reserved)
            if self._activation(name) == "manual" and place is self.folder:
                is_marked = tool.name and (form.manual_key or tool.manual_file)
                files = (tool.manual_file,) if tool.manual_file else ()
                site = replace(site, on_request=not is_marked, manual_files=files)
            self._sites[name] = site
        return self._sites[name]

    def _place_alone(self, name: str) -> Place | None:
        """A place outside a skill folder, such as a command. Only a text with no links fits one."""
        skill = self.scope.skills[name]
        if skill.assets or skill.links or self._relations(name).neighbours():
            return None
        for path, form in self.format.alone.get(self._activation(name), {}).items():
            place = Place(path, path, self.registry.form(form))
            place = replace(place, drops_mentions=place.form.is_shared and self.tool.drops_mentions)
            context = RenderContext(Site("", (place,), self.folder))
            rendering = self._renderer(self._whole(name), context).render()
            if len(rendering.texts) == 1 and not rendering.generated:
                return place
        return None

    def _relations(self, name: str) -> Relations:
        relations = self.scope.relations(name)
        after = tuple(other for other in relations.after if other in self.names)
        rivals = tuple(rival for rival in relations.rivals if rival.name in self.names)
        return replace(relations, after=after, rivals=rivals)

    def _context(self, name: str) -> RenderContext:
        relations = self._relations(name)
        targets: dict[str, Target] = {}
        for link in self.scope.skills[name].links:
            if (target := self.links.find(link)) and target.skill:
                targets[link.path] = target
            else:
                message = f"`{name}` links to `{link.written}`, which is not in the package"
                advice = "move it into the skill's folder or, if it is a skill, pack that too"
                self.report(warning("unshipped-link", message, link.span, advice), name)
        neighbours = {}
        for other in relations.neighbours() | {target.skill for target in targets.values()}:
            is_manual = self._activation(other) == "manual"
            is_runnable = bool(self.scope.skills[other].execution_strategy)
            neighbours[other] = Neighbour(self._site(other), "", is_manual, is_runnable)
        return RenderContext(self._site(name), relations, neighbours, targets)

    def _renderer(self, skill: Skill, context: RenderContext) -> SkillRenderer:
        project, say = self.scope.project, self.scope.say
        return SkillRenderer(skill, context, project.templates, say, project.files.read_text)

    def text_in_folder(self, name: str) -> str:
        site = Site(f"{self.folder.path}/{name}", (self.folder,), self.folder)
        context = replace(self._context(name), site=site)
        return self._renderer(self._whole(name), context).render().texts[0].content

    def _packed(self, name: str) -> PackedSkill:
        skill, context = self._whole(name), self._context(name)
        is_folder = context.site.places[0] is self.folder
        if is_folder:
            self._report_activation(skill, context.site)
        if is_folder and skill.activation == "manual" and not self.format.manual_key:
            skill = replace(skill, activation="auto", triggers=())
        renderer = self._renderer(skill, context)
        self._make_strict(renderer)
        rendering = renderer.render()
        if problems := list(check_rendering(skill, context.site, rendering)):
            raise SkillcError(*problems)
        for found in rendering.diagnostics:
            self.report(found, name)
        text = rendering.texts[0]
        files: dict[str, bytes | Asset] = {}
        private = skill.origin.private
        if is_folder:
            generated = {SKILL_FILE: text.content, **rendering.generated}
            files |= {path: content.encode() for path, content in generated.items()}
            for asset in rendering.assets:
                files[asset.path] = asset
                if relinked := rendering.relinked.get(f"{rendering.folders[0]}/{asset.path}"):
                    data = self.scope.project.files.read_bytes(asset.source)
                    files[asset.path] = encoded_like(data, relinked)
                    private |= asset.private  # bytes have no mode of their own
        files = dict(sorted(files.items()))
        return PackedSkill(name, rendering.listed, text, files, private)

    def _report_activation(self, skill: Skill, site: Site) -> None:
        package = f"the `{self.format.name}` package"
        if site.on_request:
            message = f"{package} cannot hide the manual skill `{skill.name}` from every model"
            advice = "its description says to wait for a request"
            advice += "; pack other skills by name to omit it"
            self.report(warning("nearest-form", message, None, advice), skill.name)
        elif skill.activation in ("always", "files"):
            message = f"in {package}, only the description of `{skill.name}` says when it applies"
            self.report(note("nearest-form", message), skill.name)

    def _make_strict(self, renderer: SkillRenderer) -> None:
        if not (strict := self.format.strict):
            return
        name, listed = renderer.skill.name, renderer.heading.listed
        losses = []
        if keys := list(renderer.skill.extra):
            renderer.values["extra"] = {}
            cause = f"{strict.reader} takes only the specification's keys"
            losses.append(f"loses {quoted(keys)}, since {cause}")
        if signs := [sign for sign in strict.replace if sign in listed]:
            listed = listed.translate(str.maketrans(strict.replace))
            renderer.heading = replace(renderer.heading, listed=listed)
            stand_ins = quoted(strict.replace[sign] for sign in signs)
            cause = f"{strict.reader} refuses {quoted(signs)}"
            losses.append(f"has {stand_ins} in its description, since {cause}")
        if words := [word for word in strict.words if word in name]:
            losses.append(f"will be refused by the API, which reserves {quoted(words)} in names")
        what = f"`{name}` in the `{self.format.name}` package"
        if self.format.archives:
            what = f"the archive of `{name}`"
        for loss in losses:
            self.report(warning("strict-profile", f"{what} {loss}"), name)

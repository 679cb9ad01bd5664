"""A subagent's prompt for one tool: the author's text, and the skills that it starts with.

No tool tells a model where its subagent's file lies, so links start from the project's folder.
"""

from msgspec.structs import replace

from skillc import paths
from skillc.backends.body import Body, with_fence_closed
from skillc.backends.equipment.agent_formats import AgentFormat
from skillc.backends.filters import code
from skillc.backends.sites import Place, Site
from skillc.backends.tools import Form
from skillc.diagnostics import Diagnostic
from skillc.engine.compile.equipping.wanted import Wanted
from skillc.engine.compile.placing import broken_link
from skillc.engine.compile.rendering import CompiledSkill
from skillc.engine.compile.shared_files import AssembledScope
from skillc.engine.compile.skill_rendering import specialized_whole
from skillc.ir import SKILL_FILE, OuterLink
from skillc.markdown import encoded, relink
from skillc.names import split_requirement
from skillc.resolve.links import LinkTargets

_LONGEST_COPIED = 4000  # characters of a skill that the subagent could also read for itself
_IN_WORDS = Form(kind="command")


class Prompt:
    def __init__(
        self, scope: AssembledScope, wanted: Wanted, form: AgentFormat, can_read: bool
    ) -> None:
        self.scope, self.tool, self.form = scope, wanted.tool, form
        self.common = wanted.item.common
        self.preloaded: list[str] = []  # the skills that the tool loads by itself
        self.missing: list[str] = []  # those that this tool does not get
        self.diagnostics: list[Diagnostic] = []
        self.private = self.common.origin.private
        # The user's skills lie outside the project, where tools refuse to read or ask first.
        self._can_follow = can_read and form.follows_links and not scope.request.user
        self._root = scope.project.files.root.replace("\\", "/") if scope.request.user else ""
        self._has_links = False
        self._linked: list[str] = []
        self._copied: list[str] = []
        self._authored = self._own_text()
        for name in self._in_order(wanted.item.agent.skills if wanted.item.agent else ()):
            self._add_skill(name)

    def text(self, limits: str) -> str:
        """`limits` are words for a tool that has no key for them."""
        say, parts = self.scope.say, [self._authored, limits]
        if self._linked:
            steps = (f"{number}. {link}" for number, link in enumerate(self._linked, 1))
            parts += [f"## {say['read_first']}", say["read_first_lead"], "\n".join(steps)]
        parts += self._copied
        if self._has_links and not self.scope.request.user:
            parts.append(say["paths_start"].format(code(self.form.folder)))
        *earlier, last = list(filter(None, parts)) or [self.common.description]
        return "\n\n".join([*map(with_fence_closed, earlier), last])

    def _in_order(self, references: tuple[str, ...]) -> list[str]:
        """Each after those that it requires."""
        names = []
        for reference in references:
            written = split_requirement(reference)[0]
            name = self.scope.names.find(written) or written
            names += [*self.scope.relations(name).reads, name]
        return list(dict.fromkeys(names))

    def _add_skill(self, name: str) -> None:
        entry = self.scope.entries.get(name)
        if not entry or self.tool.name not in (*entry.layout.served, *entry.holders):
            self.missing.append(name)
            return
        variant = entry.context.site.variant_for(self.tool.name)
        activation = variant.activation or entry.skill.activation
        place = self._place(entry)
        is_folder = place.form.is_folder if place else entry.skill.origin.folder is not None
        is_whole = is_folder and not (place and place.pointer)
        is_listed = activation == "auto" and not self.scope.is_shelved_for(name, self.tool.name)
        if self.form.preloads and is_listed and is_whole:
            self.preloaded.append(name)
            return
        text = self._skill_text(entry)
        if self._can_follow and is_folder and len(text) > _LONGEST_COPIED:
            self._linked.append(f"[{name}]({encoded(self._shown(self._file(entry, SKILL_FILE)))})")
        else:
            self._copied += [f"## {self.scope.say['skill_heading'].format(name)}", text]
            self.private |= entry.skill.origin.private

    def _site(self, entry: CompiledSkill) -> Site:
        return entry.context.site.variant_for(self.tool.name).site

    def _place(self, entry: CompiledSkill) -> Place | None:
        """None where the tool has the source itself."""
        if self.tool.name in entry.holders:
            return None
        return self._site(entry).text_place(entry.layout.served.get(self.tool.name, ""))

    def _file(self, entry: CompiledSkill, inside: str) -> str:
        """One of a skill's files, in the copy that is for this tool."""
        place, origin = self._place(entry), entry.skill.origin
        if not place or entry.context.site.is_for_original:
            return origin.path if inside == SKILL_FILE else paths.join(origin.folder or "", inside)
        if inside == SKILL_FILE:
            return place.file(entry.skill.name)
        folder = self._site(entry).files_place(place.local).path
        return paths.join(f"{folder}/{entry.skill.name}", inside)

    def _skill_text(self, entry: CompiledSkill) -> str:
        scope = self.scope
        if entry.inherited and scope.parent and not entry.context.site.places:
            context = scope.parent.entries[entry.skill.key].context
        else:
            context = entry.context
        site = replace(context.site.variant_for(self.tool.name).site, folder=scope.folder)
        skill = specialized_whole(scope, entry.declared, self.tool)
        body = Body(
            skill, replace(context, site=site), scope.project.templates, scope.say, self._root
        )
        place = Place(scope.folder, entry.layout.served.get(self.tool.name, ""), _IN_WORDS)
        text = body.compose(place, [body.files_notice(place)] if skill.assets else [])
        self._has_links |= bool(skill.assets)

        def move(written: str) -> str | None:
            return self._shown(body.made_links[written]) if written in body.made_links else None

        return relink(text, move) or skill.description

    def _own_text(self) -> str:
        common, scope = self.common, self.scope
        targets = LinkTargets(scope.declared, set(scope.entries))
        goals = {}
        for link in common.links:
            if goal := self._goal(link, targets):
                goals[link.path] = goal

        def moved(text: str, source: str) -> str:
            def move(written: str) -> str | None:
                path = paths.normal(paths.parent(source), written)
                goal = goals.get(path)
                if not goal and common.origin.in_place:
                    goal = self._existing(path)
                return self._shown(goal) + "/" * written.endswith("/") if goal else None

            return relink(text, move) if goals or common.origin.in_place else text

        parts = [moved(common.instructions, common.origin.path)]
        parts += [moved(part.text, part.span.path) for part in common.fragments]
        return "\n\n".join(filter(None, parts))

    def _existing(self, path: str) -> str:
        is_there = not paths.is_outside(path) and self.scope.project.files.probe(path).kind
        return path if is_there else ""

    def _goal(self, link: OuterLink, targets: LinkTargets) -> str:
        target = targets.find(link)
        if target and target.skill:
            return self._file(self.scope.entries[target.skill], target.path)
        if not target and not self.common.origin.in_place:
            self.diagnostics.append(broken_link(self.common, link))
        return target.path if target else ""

    def _shown(self, path: str) -> str:
        self._has_links = True
        if self.scope.request.user:
            return paths.join(self._root, path)
        return paths.relative(path, self.scope.folder)

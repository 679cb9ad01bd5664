"""The place stage: where each skill goes, and so where its relations and its links lead."""

import re
from contextlib import suppress

from msgspec.structs import replace

from skillc import paths
from skillc.backends.body import Neighbour, RenderContext, has_many_files
from skillc.backends.editions import with_pointers_for_editions
from skillc.backends.enforcing import Enforcing, enforcing
from skillc.backends.filters import Words
from skillc.backends.placement import Holders
from skillc.backends.sites import STORE, Site, Sites
from skillc.backends.templates import words
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, SkillcError, note, warning
from skillc.engine.cache.memo import Memo
from skillc.engine.compile import variants
from skillc.engine.compile.existing import ExistingInProject, existing_files
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.resolving import ResolvedScope
from skillc.engine.compile.shelf import Placement, Shelf
from skillc.engine.project import Records, user
from skillc.filenames import LIBRARIES
from skillc.frontends.skills import NOT_CARRIED
from skillc.ir import SKILL_FILE, OuterLink, Outline, fingerprint
from skillc.resolve.links import LinkTargets, Target
from skillc.resolve.model import NO_RELATIONS

_TEMPLATE = re.compile(r"(?:^|/)(?:_?template|skill-template|template-skill)$|/assets/")
# A mention, a program's hidden folder, or a bare folder as in a table of a project's layout.
_IN_USERS_PROJECT = re.compile(r"@|\.[\w-]+/|[\w-]+/$")


class PlacedScope(ResolvedScope, frozen=True, eq=False):
    say: Words
    existing: ExistingInProject
    sites: Sites
    placements: dict[str, Placement]
    inherited: set[str]  # the root's skills, where this package means the same by them
    contexts: dict[str, tuple[RenderContext, str]]  # of the sound skills, each with its digest
    shelf: Shelf

    def usual_site(self, name: str) -> Site:
        """As if nothing were shelved."""
        return (self.shelf.usual.get(name) or self.placements[name]).site

    def is_shelved_for(self, name: str, tool: str) -> bool:
        """Whether the tool reads the skill as a plain file, by way of an index."""
        if name not in self.shelf.index_of:
            return False
        return self.placements[name].layout.served.get(tool) == self.sites.store.local


def place(resolved: list[ResolvedScope], records: Records, memo: Memo) -> list[PlacedScope]:
    placed: list[PlacedScope] = []
    for scope in resolved:
        placed.append(_Placing(scope, placed[0] if placed else None, records).result(memo))
    return placed


class _Placing:
    def __init__(self, scope: ResolvedScope, parent: PlacedScope | None, records: Records) -> None:
        self.scope, self.parent = scope, parent
        self.say = words(scope.config.locale)
        self.findings = Findings(scope.config, scope.unsound)
        project, for_user = scope.project, scope.request.user
        self.existing = existing_files(project, scope.folder, records, for_user)
        tools = next(one.tools for one in project.scopes if one.folder == scope.folder)
        added = [tool for tool in project.requested_tools(scope.request) if tool not in tools]
        inline = scope.config.index.inline and not for_user
        store = user.store_folder() if for_user else STORE
        self.sites = Sites(
            scope.folder, tools, added, self.existing, project.registry, inline, store
        )
        self.links = LinkTargets(scope.declared, set(scope.selected) - scope.unsound)
        self.inherited = set(filter(self._is_inherited, scope.selected)) if parent else set()
        self.placements: dict[str, Placement] = {}
        self._shared: dict[object, Placement] = {}
        self._groups: dict[str, list[variants.PlacedGroup]] = {}

    def result(self, memo: Memo) -> PlacedScope:
        contexts, shelf = {}, self._shelf(memo)
        for name in self.scope.selected:
            if name not in self.findings.unsound:
                try:
                    contexts[name] = self._context(self.scope.skills[name])
                except SkillcError as problem:
                    self.findings.add(problem.diagnostics, self.scope.skills[name])
        if self._groups:
            self._check_variants()
        return PlacedScope(
            **self.scope.next_fields(self.parent, self.findings),
            say=self.say,
            existing=self.existing,
            sites=self.sites,
            placements=self.placements,
            inherited=self.inherited,
            contexts=contexts,
            shelf=shelf,
        )

    def _shelf(self, memo: Memo) -> Shelf:
        scope, parent = self.scope, self.parent
        is_wanted = scope.config.listing and scope.config.listing.indexes
        if not (is_wanted or (parent and parent.shelf.indexes)) or scope.request.as_it_lies:
            return Shelf()
        from skillc.engine.compile.shelving import Shelving

        for name in scope.selected:
            with suppress(SkillcError):  # reported with its context
                self._placement(name)
        shelving = Shelving(scope, self.sites, self.say, self.placements)
        for name in sorted(self.inherited.intersection(self.placements)):
            if parent and (index := parent.shelf.index_of.get(name)):
                shelving.inherit(name, index, parent.placements[name].site)
        return shelving.shelf(memo, self.existing)

    def _is_inherited(self, name: str) -> bool:
        scope, parent = self.scope, self.parent
        if not parent or name in scope.own.skills or name not in parent.contexts:
            return False
        has_same_values = parent.values.get(name) == scope.values.get(name)
        return (
            has_same_values and parent.say is self.say and parent.skills[name] == scope.skills[name]
        )

    def _placement(self, name: str) -> Placement:
        if name not in self.placements:
            skill = self.scope.skills[name]
            above = None
            if self.parent and name in self.inherited:
                above = self.parent.usual_site(name)
            if skill.conditions or skill.overrides:
                self.placements[name] = self._by_tool(skill, above)
            else:
                self.placements[name] = self._shared_placement(skill, above)
        return self.placements[name]

    def _shared_placement(self, skill: Outline, above: Site | None) -> Placement:
        holders = self._holders(skill)
        able = self._enforcing(skill, holders)
        kind = (
            skill.activation,
            skill.targets,
            able,
            skill.origin.in_place and self.scope.scan.confined_to(skill, for_limit=False),
            id(above),
            id(self._overridden(skill)),
            holders,
            holders and self._is_given(skill),
        )
        if kind not in self._shared:
            self._shared[kind] = self._new_placement(skill, above, holders, able)
        return self._shared[kind]

    def _by_tool(self, skill: Outline, above: Site | None) -> Placement:
        """For a skill whose text may differ by tool."""
        only = self._targets(skill)
        tools = [tool for tool in self.sites.tools if not only or tool.name in only]
        try:
            groups = variants.groups_of(self.scope, skill.key, tools)
        except SkillcError as problem:
            self.findings.add(problem.diagnostics, skill)
            groups = []
        if not any(group.reading.names for group in groups):
            return self._shared_placement(skill, above)
        placed = variants.place_groups(groups, self.sites, above, self._overridden(skill))
        self._groups[skill.key] = placed
        site = variants.joined_site(placed, above)
        return Placement(variants.joined_layout(placed), site, fingerprint(site))

    def _check_variants(self) -> None:
        """Last, since one skill's setting may make a tool read the file that has another's text."""
        layouts = [one.layout for one in self.placements.values()]
        layouts.append(self.sites.layouts("index")[-1])
        listed = {entry for layout in layouts for entry in layout.entries.items()}
        said = set()  # what holds for a layout is said at its first skill only
        for name, placed in self._groups.items():
            for found in variants.check_groups(placed, self.sites.tools, listed):
                if found.message not in said:
                    said.add(found.message)
                    self.findings.add([found], self.scope.skills[name])

    def _targets(self, skill: Outline) -> frozenset[str]:
        named = [(tool, skill.origin.span(f"targets.{n}")) for n, tool in enumerate(skill.targets)]
        return frozenset(tool.name for tool in self.sites.registry.tools(named))

    def _overridden(self, skill: Outline) -> Site | None:
        """Where the root's skill of this name is, if the package has its own version of it."""
        if not self.parent or skill.key in self.inherited or skill.activation != "auto":
            return None
        return self.parent.usual_site(skill.key) if skill.key in self.parent.placements else None

    def _holders(self, skill: Outline) -> Holders | None:
        """None unless it is in place, in this very project."""
        originals = self.scope.scan.originals
        if not originals or not skill.origin.in_place or self.scope.request.user:
            return None
        holders = originals.holders[skill.origin.path]
        lacking = [tool for tool in self.sites.tools if tool.name not in holders.names]
        if lacking and (reason := self.scope.scan.sources[skill.origin.path].obstacle):
            self.findings.add([_not_carried(skill, reason, lacking)], skill)
        partly = [tool for tool in self.sites.tools if tool.name in dict(holders.places)]
        taken = self.existing.taken(originals.files, [*lacking, *partly], skill.name)
        return replace(holders, barred=(*taken, *originals.hiders))

    def _enforcing(self, skill: Outline, holders: Holders | None) -> Enforcing | None:
        """None unless it is a command in place that limits its model, and is to be copied."""
        source = self.scope.scan.sources.get(skill.origin.path) if skill.origin.in_place else None
        if not source or not source.limit or (holders and not self._is_given(skill)):
            return None
        able = enforcing(source.limit, self.sites.placers[-1], skill.activation)
        wanting = self._wanting(skill).difference(able.tools, holders.names if holders else ())
        if lacking := [tool for tool in self.sites.tools if tool.name in wanting]:
            message = f"a copy could run without the limit that `{source.limit.key}` sets"
            reason = note(NOT_CARRIED, message, skill.origin.span(f"extra.{source.limit.key}"))
            self.findings.add([_not_carried(skill, reason, lacking)], skill)
        return able

    def _wanting(self, skill: Outline) -> frozenset[str]:
        return self._targets(skill) or frozenset(tool.name for tool in self.sites.tools)

    def _is_given(self, skill: Outline) -> bool:
        """Whether a tool that lacks a source in place is to get it here."""
        scope, source = self.scope, self.scope.scan.sources.get(skill.origin.path)
        is_own = skill.key in scope.own.skills
        return bool(source and is_own and not source.obstacle and not scope.request.as_it_lies)

    def _new_placement(
        self,
        skill: Outline,
        above: Site | None,
        holders: Holders | None,
        able: Enforcing | None,
    ) -> Placement:
        only = self._targets(skill) or None
        barred = able.barred if able else ()
        if able:
            only = self._wanting(skill).intersection(able.tools)
        if holders and (originals := self.scope.scan.originals):
            holders = replace(holders, barred=(*holders.barred, *barred))
            wanting = self._wanting(skill) if only is None else only
            only = wanting.difference(holders.names) if self._is_given(skill) else frozenset()
            layout, site = self.sites.for_original(
                skill.activation, only, holders, originals.guarded
            )
            if self._is_given(skill):
                tools = [tool for tool in self.sites.tools if tool.name in wanting]
                site = with_pointers_for_editions(
                    site, layout, self.sites, tools, skill.activation, holders
                )
            return Placement(layout, site, fingerprint(site))
        if (own_tools := self.scope.scan.confined_to(skill, for_limit=False)) is not None:
            only = self._wanting(skill).intersection(own_tools)
        layouts = self.sites.layouts(skill.activation, only, above, self._overridden(skill), barred)
        site = self.sites.site(layouts, skill.activation, above)
        return Placement(layouts[-1], site, fingerprint(site))

    def _context(self, skill: Outline) -> tuple[RenderContext, str]:
        site, relations = self._placement(skill.key).site, self.scope.relations(skill.key)
        is_only_the_roots = skill.key in self.inherited and not site.places
        if is_only_the_roots or (not skill.links and relations is NO_RELATIONS):
            return RenderContext(site, relations), ""
        targets = {}
        for link in skill.links:
            if target := self._target(skill, link):
                targets[link.path] = target
        names = relations.neighbours().union(to.skill for to in targets.values() if to.skill)
        neighbours = {name: self._neighbour(name) for name in sorted(names)}
        facts = [
            (name, self._placement(name).key, one.source, one.manual, one.runnable)
            for name, one in neighbours.items()
        ]
        layout = self._placement(skill.key).layout
        readers = {}  # they decide the text only where a neighbour differs by tool
        for name, one in neighbours.items():
            if one.site.variants:
                neighbours[name] = variants.by_place(one, layout)
                readers = layout.served
        context = RenderContext(site, relations, neighbours, targets)
        return context, fingerprint((relations, targets, facts, readers))

    def _target(self, skill: Outline, link: OuterLink) -> Target | None:
        target = self.links.find(link)
        if target and target.skill and not self._is_linked_as_output(skill, target.skill):
            target = self.links.in_sources(link)
        if not target:
            if not self._holds_once_installed(skill, link):
                self.findings.add([broken_link(skill, link)], skill)
        elif not target.skill and paths.is_within(target.path, LIBRARIES):
            self.findings.add([_unshipped_link(skill, link)], skill)
        return target

    def _holds_once_installed(self, skill: Outline, link: OuterLink) -> bool:
        """Installers take a collection's skills out of their groups, and put them side by side."""
        up, _, rest = link.written.partition("/")
        name, _, inner = rest.partition("/")
        other = self.scope.declared.get(name) if up == ".." else None
        if not other or not self.scope.request.as_it_lies:
            return False
        entries = self.scope.project.in_place
        if not any(
            one.is_shipped and paths.is_within(skill.origin.path, one.path) for one in entries
        ):
            return False
        return inner in ("", SKILL_FILE, *(asset.path for asset in other.assets))

    def _is_linked_as_output(self, skill: Outline, name: str) -> bool:
        """A link leads to a source in place, unless both skills are copied side by side."""
        site = self._placement(name).site
        if not site.is_for_original:
            return bool(site.all_places())
        is_beside = site == self._placement(skill.key).site and bool(site.places)
        if has_many_files(self.scope.skills[name], site):
            return False
        return is_beside and all(one.form.is_folder and not one.pointer for one in site.places)

    def _neighbour(self, name: str) -> Neighbour:
        other, site = self.scope.skills[name], self._placement(name).site
        if name in self.findings.unsound or any(place.pointer for place in site.places):
            site = replace(site, places=())
        source = "" if site.all_places() else other.origin.path
        return Neighbour(site, source, other.activation == "manual", bool(other.execution_strategy))


def _not_carried(skill: Outline, reason: Diagnostic, lacking: list[Tool]) -> Diagnostic:
    titles = ", ".join(tool.title for tool in lacking)
    message = f"`{skill.name}` is not given to {titles}: {reason.message}"
    return note(reason.code, message, reason.span)


def broken_link(skill: Outline, link: OuterLink) -> Diagnostic:
    if link.is_from_root:  # an agent works there, so it finds the file
        message = f"`{skill.name}` links to `{link.written}` from the project's root"
        return note("broken-link", message, link.span, "a link starts from its own file's folder")
    cause = "git ignores" if link.is_ignored else "does not exist"
    message = f"`{skill.name}` links to `{link.written}`, which {cause}"
    is_installed_later = "node_modules/" in link.written
    report = note if is_installed_later or _is_sample(skill, link) else warning
    found = report("broken-link", message, link.span, "correct it, or add the file")
    return replace(found, cause=link.path)


def _is_sample(skill: Outline, link: OuterLink) -> bool:
    """As `[title](url)` is, or any link in a skill that is there to be copied."""
    names_no_file = "." not in link.written.lstrip("./") and not link.written.endswith("/")
    is_in_template = bool(_TEMPLATE.search(skill.origin.folder or ""))
    is_no_path = "path/to/" in link.written or bool(_IN_USERS_PROJECT.match(link.written))
    return names_no_file or is_in_template or link.is_example or is_no_path


def _unshipped_link(skill: Outline, link: OuterLink) -> Diagnostic:
    message = (
        f"`{skill.name}` links to `{link.written}`, which is only in the fetched copy of its "
        "library, so in a fresh clone the link leads nowhere"
    )
    advice = "run `skillc update --locked` in each clone; if it is a skill, `skillc add` that too"
    return warning("unshipped-link", message, link.span, advice)

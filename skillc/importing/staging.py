"""Finds, as changes to the project: new sources, claims on the originals, and configuration."""

from functools import cache, partial

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.configure import extend_enable, extend_list, remove_item, set_key
from skillc.authoring.forms import form_of, printed
from skillc.authoring.generators import generator_tools
from skillc.authoring.patch import with_frontmatter
from skillc.authoring.relocate import relinked
from skillc.authoring.start import sources_folder
from skillc.config import Config
from skillc.diagnostics import Diagnostic, Span, warning
from skillc.engine.project import Line, Project
from skillc.filenames import CONFIG_FILE
from skillc.frontends.native import NOT_CARRIED
from skillc.frontends.native_summary import summary
from skillc.fs.decoding import patched
from skillc.fs.digests import loosely
from skillc.fs.overlay import Overlay
from skillc.importing.finding import left_alone
from skillc.importing.manifest import Manifest
from skillc.importing.reading import Find
from skillc.ir import SKILL_FILE, Outline
from skillc.names import is_in_other_script, slug


class ImportPlan:
    """Made anew whenever a rehearsal shows that something must be left out."""

    def __init__(
        self,
        overlay: Overlay,
        project: Project,
        finds: list[Find],
        joined: list[tuple[list[Find], Find]],
        manifests: list[Manifest],
    ) -> None:
        """`joined` are files that a generator made of several finds, each after those."""
        self.project, self.files, self.finds = project, project.files, finds
        self.overlay = overlay
        self.configs = {scope.folder: scope.config for scope in project.scopes}
        self.diagnostics: list[Diagnostic] = []
        self.added_targets: list[str] = []
        self.disabled: set[str] = set()  # by a manifest
        self._moved: dict[str, str] = {}  # where each original file or folder now is
        self.claims: list[Line] = []  # the originals, which the next build may replace or remove
        self._claimed: set[str] = set()
        self.made_of: dict[str, tuple[str, Find]] = {}  # by new file: its original
        self._manifests = manifests
        self.originals = {one: find for find in finds for one in (find, *find.copies)}
        self.joined = joined
        self.originals |= {output: parts[0] for parts, output in joined}
        self._bases = {one.spot.base for one in self.originals}
        self._staying: set[str] = set()
        self._sources_in = cache(partial(sources_folder, project))
        for find in finds:
            self._choose_home(find)

    def _choose_home(self, find: Find) -> None:
        spot = find.spot
        if not find.exists:
            subfolder = paths.parent(spot.path.removeprefix(f"{spot.base}/")) if spot.base else ""
            inner = (
                paths.join(subfolder, paths.base(spot.real))
                if spot.place.skills
                else _own_name(find.skill)
            )
            find.home = stem = paths.join(self._sources_in(spot.scope), inner)
            if find.is_rewritten and self._is_ignored_by_name(stem):
                find.home = f"{stem}-imported"  # its name is in its frontmatter, and stays
            while self.overlay.probe(find.home).kind:
                find.home = f"{stem}-imported" if find.home == stem else f"{find.home}-2"
            if self.files.probe(spot.real).kind == "folder" or not spot.place.skills:
                self.overlay.make_folder(find.home)
        for one in (find, *find.copies):
            is_folder = one.spot.path not in one.files
            goal = (find.skill.origin.folder or find.home) if find.exists else find.home
            new = goal if is_folder else self.main_file(find)
            self._moved |= {one.spot.path: new, one.spot.real: new}

    def _is_ignored_by_name(self, home: str) -> bool:
        """As `coverage` and `build` often are."""
        asked = [f"{home}/{SKILL_FILE}", f"{home}-imported/{SKILL_FILE}"]
        return list(self.files.repositories.ignored(asked)) == asked[:1]

    def main_file(self, find: Find) -> str:
        spot = find.spot
        if find.exists:
            return find.home
        if not spot.place.skills:
            return f"{find.home}/{SKILL_FILE}"
        reached = next(path for path, real in find.files.items() if real == find.skill.origin.path)
        return find.home + reached.removeprefix(spot.path)

    def fill(self, staying: list[str]) -> None:
        """`staying` are the paths that are left alone."""
        self._staying = {step for path in staying for step in (path, *paths.parents(path))}
        for find in self.finds:
            if not find.exists:
                self._write(find)
        for original, find in self.originals.items():
            source = self.main_file(find)
            for path, real in original.files.items() if original.spot.is_ours else ():
                self._claim(path, real, source)
                # Without the links to it, it would lie there unread.
                if real != path and paths.is_within(real, original.spot.real) and not find.exists:
                    self._claim(real, real, source)
        spots = [find.spot for find in self.finds] + [one.spot for one in self._manifests]
        for scope in dict.fromkeys(spot.scope for spot in spots):
            self._configure(scope)
        self._drop_unlinked_sources()

    def _drop_unlinked_sources(self) -> None:
        """A plain folder is a source in place only as long as links lead to it."""
        unlinked = [self.files.probe(link).real for link in self.overlay.removed]
        for entry in reversed(self.project.in_place):
            if not entry.place.path and any(paths.is_within(one, entry.path) for one in unlinked):
                number = self.configs[entry.scope].sources.index(entry.entry)
                remove_item(self.overlay, paths.join(entry.scope, CONFIG_FILE), "sources", number)

    def now_at(self, path: str) -> str | None:
        """Where a file is once the sources are written. None if it is not in the project."""
        kind, real = self.files.probe(path)
        if not kind:
            return None
        for step in (path, *paths.parents(path), real, *paths.parents(real)):
            if step in self._moved:
                rest = (path if paths.is_within(path, step) else real).removeprefix(step)
                return self._moved[step] + rest
        return None if paths.is_outside(real) else path

    def ignored(self, asked: list[str]) -> dict[str, str]:
        """Git cannot be asked about what lies behind a link that is yet to be removed."""
        links = tuple(f"{link}/" for link in self.overlay.removed)
        return self.files.repositories.ignored([one for one in asked if not one.startswith(links)])

    def _write(self, find: Find) -> None:
        spot, main = find.spot, self.main_file(find)
        texts = {skill.origin.path for skill in find.skills}
        private = {asset.source: asset.private for skill in find.skills for asset in skill.assets}
        linking = {asset.source for skill in find.skills for asset in skill.assets if asset.links}
        for path, real in find.files.items():
            new = main if path == spot.path else find.home + path.removeprefix(spot.path)
            self.made_of[new] = real, find
            self.overlay.private[new] = private.get(real, find.skill.origin.private)
            self.overlay.private[new] |= self.files.private.get(real, 0)
            if real in texts:
                self.overlay.write(new, self._source(find, real, new, is_main=new == main))
            elif real in linking and (mended := self._mended_asset(real, new)):
                self.overlay.write(new, mended)
            else:
                self.overlay.copy(new, real)
        for passage in (passage for skill in find.skills for passage in skill.fragments):
            self._write_fragment(find, passage.span.path)

    def _mended_asset(self, old: str, new: str) -> bytes | None:
        """None, unless one of its links would lead to another file from its new folder."""
        old_folder, new_folder = paths.parent(old), paths.parent(new)

        def redirect(written: str, path: str) -> str | None:
            reached = paths.normal(new_folder, written)
            is_misled = not paths.is_outside(reached) and self.files.probe(reached).kind
            return self.now_at(path) if is_misled else None

        data = self.files.read_bytes(old)
        mended = patched(data, old, lambda text: relinked(text, old_folder, new_folder, redirect))
        return None if mended == data else mended

    def _write_fragment(self, find: Find, path: str) -> None:
        spot = find.spot
        new = self._sources_in(spot.scope) + path.removeprefix(spot.base)
        if paths.is_within(path, spot.base) and not self.overlay.probe(new).kind:
            self.overlay.write(new, self.files.read_bytes(path))
            self.overlay.private[new] = self.files.private.get(path, 0)
            self.made_of[new] = path, find

    def _source(self, find: Find, old: str, new: str, is_main: bool) -> bytes:
        def change(text: str) -> str:
            text = relinked(
                text, paths.parent(old), paths.parent(new), lambda _, path: self.now_at(path)
            )
            is_markdown = is_main and form_of(new) == "md"
            return with_frontmatter(text, old, find.keys) if is_markdown else text

        if not (is_main and find.is_rewritten):
            return patched(self.files.read_bytes(old), old, change)
        skill = find.skill
        description = skill.description or summary(skill.instructions, skill.name)
        skill = replace(skill, description=description, spelling=_own_name(skill))
        return change(printed(skill, "md")).encode()

    def _claim(self, path: str, real: str, source: str) -> None:
        """No record can hold a link, so a link goes at once. What it leads to is not touched."""
        overlay, link = self.overlay, None
        if real != path:  # a link that some checkout made a small file of is claimed as a file
            steps = reversed([path, *paths.parents(path)])
            link = next((step for step in steps if self.files.probe(step).real != step), None)
        if link is None and path not in self._claimed:
            self._claimed.add(path)
            found = loosely(self.files.digest(path))
            self.claims.append((found, path, source))
            overlay.to_back_up.append(path)
        elif link and link not in overlay.removed and self._holds_nothing_else(link):
            overlay.to_back_up.append(link)
            overlay.remove(link)

    def _holds_nothing_else(self, link: str) -> bool:
        """A link above a place, such as `.claude`, also leads to that tool's settings."""
        is_in_place = not self._bases.isdisjoint((link, *paths.parents(link)))
        return is_in_place and link not in self._staying

    def tools_of(self, scope: str) -> tuple[list[str], list[str]]:
        """Those that are configured, and those that would otherwise lose what is imported."""
        config = self.configs.get(scope, self.configs[""])
        spots = [one.spot for one in self.originals]
        places = {s.place.path: s.place.tool for s in spots if s.scope == scope and s.is_ours}
        wanted = [*places.values()]
        wanted += [name for path in places for name in generator_tools(self.files, scope, path)]
        for manifest in self._manifests:
            if manifest.spot.scope == scope:
                wanted += manifest.lists.get("targets", ())
        registry = self.project.registry
        have = [tool.name for tool in registry.named(config.targets)]
        known = dict.fromkeys(
            tool.name for tool in map(registry.find, filter(None, wanted)) if tool
        )
        return have, [name for name in known if name not in have]

    def _configure(self, scope: str) -> None:
        own, path = self.configs.get(scope, Config()), paths.join(scope, CONFIG_FILE)
        holder = scope if "targets" in own.origin.marks else ""
        added = self.tools_of(scope)[1]
        if not holder:
            added = [name for name in added if name not in self.added_targets]
        present = [*self.configs[holder].targets, *(() if holder else self.added_targets)]
        extend_list(self.overlay, paths.join(holder, CONFIG_FILE), "targets", present, added)
        self.added_targets += added
        finds = [find for find in self.finds if find.spot.scope == scope and not find.exists]
        for manifest in (one for one in self._manifests if one.spot.scope == scope):
            self._carry(manifest, own, path, finds)
        names = [skill.name for find in finds for skill in find.skills]
        extend_enable(self.overlay, path, own, [n for n in names if n not in self.disabled])

    def _carry(self, manifest: Manifest, config: Config, path: str, finds: list[Find]) -> None:
        """Its `enable` speaks only of its own skills, so the others of them are disabled."""
        spot, lists = manifest.spot, manifest.lists
        off = [slug(name) for name in lists.get("disable", ())]
        if "enable" in lists:
            own = [s.name for find in finds if find.spot.base == spot.base for s in find.skills]
            off += sorted({*own} - {*map(slug, lists["enable"])} - {*off})
        self.disabled |= {*off}
        extend_list(self.overlay, path, "disable", config.disable, off)
        taken = [key for key in manifest.values if key in config.origin.marks]
        for key in (key for key in manifest.values if key not in taken):
            set_key(self.overlay, path, key, manifest.values[key])
        causes = [(f"{path} has `{key}` already", Span(spot.path)) for key in taken]
        causes += [(f"{path} has no key for this", node.key or node.span) for node in manifest.left]
        advice = f"the rest is in {path}; carry this over by hand, and remove the file"
        for reason, span in causes:
            self.diagnostics.append(
                left_alone(spot.path, warning(NOT_CARRIED, reason, span, advice))
            )
        if spot.is_ours and not causes:
            self._claim(spot.path, spot.real, path)


def _own_name(skill: Outline) -> str:
    """A source keeps a name in another script, unless it had to take a new one."""
    is_kept = is_in_other_script(skill.spelling) and slug(skill.spelling) == skill.name
    return skill.spelling if is_kept else skill.name

"""Hand edits of generated files, brought back to their sources.

An edit counts as carried only if the changed source, compiled, gives the edited text.
"""

from collections.abc import Iterator

from skillc import paths
from skillc.authoring.forms import form_of
from skillc.backends import blocks
from skillc.diagnostics import Diagnostic, SkillcError, Span, warning
from skillc.engine.compile import Compilation, CompiledScope, CompiledSkill
from skillc.engine.project import Line
from skillc.engine.workspace import Workspace
from skillc.formatting import likeness
from skillc.fs.decoding import decode, patched
from skillc.fs.digests import chunks_of, content_digest, loosely
from skillc.fs.lookup import Lookup
from skillc.fs.overlay import Overlay
from skillc.importing.carry import carried, is_same
from skillc.importing.edited_links import with_links_as_typed, with_new_links_moved
from skillc.importing.hand_edit import CODE, SOURCE_CHANGED, Edit


class Edits:
    def __init__(self, before: Compilation, within: list[str] | None) -> None:
        """With `within`, only the outputs at or below those paths count."""
        self.before, self.within, self.lookup = before, within, Lookup(before.files.root)
        self._workspace = Workspace(before.files.root)
        with self._workspace.history(before) as self._history:
            self.all = [edit for scope in before.scopes for edit in self._edits_in(scope)]
        for edit in self.all:
            try:
                edit.obstacle = edit.obstacle or self._carry(edit)
            except SkillcError as problem:
                edit.obstacle = problem.diagnostics[0].message
        self._check_agreement()
        self._check_results()
        if before.equipment.files:
            self._add_agents()
        self._check_blocks()
        self.diagnostics = [edit.diagnostic for edit in self.all if edit.obstacle]
        self.diagnostics += self._orphans()

    @property
    def carried(self) -> list[Edit]:
        return [edit for edit in self.all if not edit.obstacle]

    def _is_wanted(self, path: str) -> bool:
        is_named = self.within is None or any(paths.is_within(path, one) for one in self.within)
        return is_named and self.lookup.look(path).kind == "file"

    def _add_agents(self) -> None:
        from skillc.importing.agent_edits import agent_edits

        with self._workspace.history(self.before) as self._history:
            edits = list(agent_edits(self.before, self._is_edited))
        for edit in edits:
            if not self._is_built(edit.path, edit.expected):
                edit.obstacle = SOURCE_CHANGED
        self.all += edits
        self._check_agreement()

    def _recorded_digests(self, path: str) -> list[str]:
        return [digest for digest, _, _ in self.before.records.by_path[path]]

    def _is_built(self, path: str, planned: bytes) -> bool:
        return loosely(content_digest(planned)) in self._recorded_digests(path)

    def _has_changed(self, path: str, planned: str) -> bool:
        """Of an output that is asked about: it is neither as a build left it nor as planned."""
        is_ours = self.before.records.owns(path) and self._is_wanted(path)
        return is_ours and not self._is_recorded(path, planned)

    def _is_edited(self, path: str, planned: bytes) -> bool:
        if not self._has_changed(path, loosely(content_digest(planned))):
            return False
        recorded = self._recorded_digests(path)
        return not self._is_formatted(self.lookup.read(path), planned, path, recorded)

    def _edits_in(self, scope: CompiledScope) -> Iterator[Edit]:
        for entry in scope.entries.values():
            yield from self._edited_files(scope, entry)
        for path in filter(self._is_wanted, scope.blocks):
            yield from self._edited_sections(scope, path)

    def _edited_sections(self, scope: CompiledScope, path: str) -> Iterator[Edit]:
        block = blocks.find(self.lookup.read(path), path)
        if not block:
            return
        planned, form = scope.blocks[path], self.before.project.registry.form("block")
        for name in block.edited:
            if name not in scope.entries or block.sections[name] == planned.get(name):
                continue
            old = f"{planned.get(name, '')}\n".encode()
            new = f"{block.sections[name]}\n".encode()
            if not self._is_formatted(new, old, path, [block.marks[name]], name):
                source = scope.entries[name].skill.origin.path
                yield Edit(path, scope.folder, name, source, form, old, new)

    def _edited_files(self, scope: CompiledScope, entry: CompiledSkill) -> Iterator[Edit]:
        name = entry.skill.name
        forms = {place.file(name): place.form for place in entry.context.site.places}
        for output in entry.built.outputs:
            path, planned = output.path, loosely(output.digest)
            if not self._has_changed(path, planned):
                continue
            expected = _content(self.before, scope, entry, path)
            edited, recorded = self.lookup.read(path), self._recorded_digests(path)
            if self._is_formatted(edited, expected, path, recorded):
                continue
            asset = output.asset or self._relinked_asset(entry, path)
            source = asset or entry.skill.origin.path
            edit = Edit(path, scope.folder, name, source, forms.get(path), expected, edited)
            edit.is_asset = bool(asset)
            if planned not in recorded:
                edit.obstacle = SOURCE_CHANGED
            yield edit

    def _relinked_asset(self, entry: CompiledSkill, path: str) -> str:
        """The source of an output that is an asset but for its links. Empty for any other."""
        skill = entry.skill
        for place in entry.context.site.all_places() if skill.links else ():
            if path.startswith(folder := f"{place.path}/{skill.name}/"):
                for asset in skill.assets:
                    if asset.links and path == folder + asset.path:
                        return asset.source
        return ""

    def _is_formatted(
        self,
        there: bytes,
        planned: bytes,
        path: str,
        digests: list[str],
        section: str | None = None,
    ) -> bool:
        """A formatter's work is nobody's edit."""
        if likeness(there, planned, "section.md" if section else path) != "different":
            return True
        return self._history.likeness(there, path, digests, section) != "different"

    def _orphans(self) -> Iterator[Diagnostic]:
        """Files that were named and are edited, but that no sound skill gives."""
        records, seen = self.before.records, {edit.path for edit in self.all}
        for path in self.within or ():
            if path not in seen and self._has_changed(path, planned=""):
                message = f"the edit in {path} cannot be brought back: no skill gives that file"
                advice = f"it came from {records.by_path[path][0][2]}; make the edit there"
                yield warning(CODE, message, Span(path), advice)

    def _is_recorded(self, path: str, planned: str) -> bool:
        known = [planned, *self._recorded_digests(path)]
        return loosely(self.lookup.digest(self.lookup.look(path))) in known

    def _carry(self, edit: Edit) -> str:
        """Returns the obstacle, if there is one."""
        scope = self.before.scope_at(edit.scope)
        skill = scope.entries[edit.name].skill
        if edit.is_asset:
            edit.new = with_links_as_typed(edit, self.before.files.read_bytes(edit.source))
            edit.new = with_new_links_moved(edit, self.before)
            return ""
        if not edit.form or form_of(edit.source) != "md":
            return "only the text of a SKILL.md source takes edits"
        form, texts = edit.form, [decode(data, edit.path) for data in (edit.expected, edit.edited)]
        data = self.before.files.read_bytes(edit.source)
        edit.new = patched(
            data, edit.source, lambda text: carried(text, skill, form, edit.path, *texts)
        )
        edit.new = with_new_links_moved(edit, self.before)
        return ""

    def _check_agreement(self) -> None:
        by_source: dict[str, list[Edit]] = {}
        for edit in self.carried:
            by_source.setdefault(edit.source, []).append(edit)
        for edits in by_source.values():
            for edit in edits:
                if other := next((one for one in edits if one.new != edit.new), None):
                    edit.obstacle = f"{other.path} was edited in another way"

    def _check_results(self) -> None:
        if not self.carried:
            return
        try:
            after = self._rehearse(self.carried)
        except SkillcError:
            self._check_patches()
            after = self._rehearse(self.carried)
        for edit in self.carried:
            scope = after.scope_at(edit.scope)
            if not edit.is_asset and not _gives(after, scope, edit):
                edit.obstacle = "it changes what skillc generates, or what no source can say"

    def _rehearse(self, edits: list[Edit]) -> Compilation:
        overlay = Overlay(self.before.files)
        _write_sources(overlay, edits)
        return self._workspace.rehearse(overlay, self.before)

    def _check_patches(self) -> None:
        """One that is refused stops a whole build, so each is tried alone."""
        for edit in (edit for edit in self.carried if edit.is_patch):
            try:
                self._rehearse([edit])
            except SkillcError as problem:
                edit.obstacle = problem.diagnostics[0].message

    def _check_blocks(self) -> None:
        """A block is sealed anew as a whole, which must not pass off another edit as skillc's."""
        for edit in (edit for edit in self.carried if edit.in_block):
            block = blocks.find(self.lookup.read(edit.path), edit.path)
            done = {one.name for one in self.carried if one.path == edit.path}
            planned = self.before.scope_at(edit.scope).blocks[edit.path]
            for name in block.edited if block else ():
                if block and name not in done and block.sections.get(name) != planned.get(name, ""):
                    edit.obstacle = "the block has another edit, which cannot be"

    def stage(self, overlay: Overlay, claims: list[Line]) -> None:
        _write_sources(overlay, self.carried)
        for edit in self.carried:
            overlay.to_back_up += [edit.path] if edit.is_patch else [edit.source, edit.path]
            if edit.in_block:
                data = self.lookup.read(edit.path)
                if block := blocks.find(data, edit.path):
                    overlay.write(edit.path, blocks.with_sections(data, block, block.sections))
            else:
                entry = self.before.scope_at(edit.scope).entries.get(edit.name)
                source = entry.skill.origin.path if entry else edit.source
                claims.append((loosely(content_digest(edit.edited)), edit.path, source))


def _write_sources(overlay: Overlay, edits: list[Edit]) -> None:
    for edit in edits:
        if not edit.is_patch:
            overlay.write(edit.source, edit.new)
    if patches := [edit for edit in edits if edit.is_patch]:
        from skillc.importing.library_edits import stage_patches

        stage_patches(overlay, patches)


def _content(
    compilation: Compilation, scope: CompiledScope, entry: CompiledSkill, path: str
) -> bytes:
    output = next((output for output in entry.built.outputs if output.path == path), None)
    if output and output.asset:
        return b"".join(chunks_of(compilation.files.full(output.asset)))
    if output:
        return scope.text_of(entry, output)
    return entry.built.sections.get(path, "").encode()


def _gives(after: Compilation, scope: CompiledScope, edit: Edit) -> bool:
    entry = scope.entries.get(edit.name)
    if not entry or not edit.form:
        return False
    built = decode(_content(after, scope, entry, edit.path), edit.path)
    return is_same(built, decode(edit.edited, edit.path), edit.path, edit.form)

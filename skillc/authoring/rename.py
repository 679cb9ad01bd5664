"""Renaming a skill. Nothing is written unless the project builds as before, but for that name."""

from collections.abc import Iterator
from functools import partial

from skillc.authoring.mending import Mending, editable_texts, generated_files
from skillc.authoring.mentions import NewPaths
from skillc.authoring.moving import Move, refusal
from skillc.authoring.native_names import name_keys, native_items, typed_names
from skillc.authoring.references import (
    Reference,
    own_names,
    references_in_config,
    references_in_lists,
    references_in_skill,
    with_name,
)
from skillc.authoring.rename_rehearsal import Rehearsal, output_places
from skillc.contracts import WORKFLOW_INPUTS
from skillc.diagnostics import SkillcError, error
from skillc.engine.compile import CompiledScope
from skillc.engine.project import read_personal
from skillc.filenames import PERSONAL_FILE
from skillc.frontends.nodes import scalar
from skillc.fs.decoding import patched
from skillc.fs.renaming_overlay import RenamingOverlay
from skillc.names import NAME_LIMIT, is_in_other_script, is_reserved_on_windows, slug, spelled
from skillc.resolve.choices import Rank, layers_in
from skillc.view.model import Item


class Renaming:
    """Plans it in `overlay`, or raises the reason why it cannot be done."""

    def __init__(self, scope: CompiledScope, old: str, new: str) -> None:
        """`scope` is one that has the skill, as its own or from the root."""
        self.before, self.old, self.new = scope.compilation, old, new
        self.files, self.overlay = self.before.files, RenamingOverlay(self.before.files)
        root = self.before.scopes[0]
        self._owner = scope if old in scope.own.skills else root
        # A package's skill of the same name overrides the root's, and must go on doing so.
        self._scopes = self.before.scopes if self._owner is root else [self._owner]
        self._skills = [one.own.skills[old] for one in self._scopes if old in one.own.skills]
        self._natives: list[Item] = []
        for one in self._scopes:
            if old in one.own.skills:
                self._natives += native_items(one, one.own.skills[old])
        self._check_skills()
        self._check_new_name()
        written = slug(new)
        outputs = output_places(self._scopes, old, written)
        move = self._move_files(outputs)
        self._rename_references()
        texts = editable_texts(self.before, move.project_files)
        new_paths = NewPaths(self.files, outputs | self.overlay.renamed)
        commands = {old: written}
        for skill in self._skills:
            if is_in_other_script(skill.spelling):
                commands[skill.spelling] = new
        commands |= typed_names(self._natives, new)
        mending = Mending(self.overlay, new_paths, old, commands)
        for path, text in texts.items():
            mending.mend(path, text, self._means_this_skill(text.scope))
        self.overlay.to_back_up += [*self.overlay.written, *self.overlay.retargeted]
        self.overlay.check_paths()
        self.warnings = Rehearsal(self.overlay, self._scopes, old, written).run()
        self.warnings += mending.stale_paths(texts.keys() | generated_files(self.before))
        self.warnings += mending.stale_names(self.overlay.new_path)

    def _check_skills(self) -> None:
        for skill in self._skills:
            source, span = self.before.scan.sources.get(skill.origin.path), skill.origin.span()
            if source and source.boundary:
                raise refusal(
                    self.old, "it comes from a library", "rename it in its own repository"
                )
            if skill.origin.broken:
                raise refusal(self.old, "its source has errors", "`skillc check` shows them", span)
        if self._owner.parent and self.old in self._owner.parent.declared:
            advice = "rename the root's, which renames this one too"
            span = self._skills[0].origin.span()
            raise refusal(self.old, "it overrides the root's skill of that name", advice, span)

    def _check_new_name(self) -> None:
        new = self.new
        if not new or new != spelled(new) or len(new) > NAME_LIMIT:
            rule = f"a name has up to {NAME_LIMIT} lowercase letters, digits and single hyphens"
            advice = f"{rule}, as in `{spelled(new) or 'review-diff'}`"
            raise SkillcError(error("bad-name", f"`{new}` is no valid name", None, advice))
        reserved = {name for tool in self.before.project.registry.all() for name in tool.reserved}
        needs_quotes = new.isascii() and scalar(new) != new  # YAML reads `null` or `12` as no text
        if new in (*reserved, WORKFLOW_INPUTS) or needs_quotes or is_reserved_on_windows(new):
            message = f"the name `{new}` is reserved"
            raise SkillcError(error("bad-name", message, None, "choose another"))
        for scope in self._scopes:
            if other := scope.declared.get(slug(new)):
                span = other.origin.span()
                raise refusal(self.old, f"`{new}` is taken", "choose another name", span)

    def _means_this_skill(self, scope: CompiledScope) -> bool:
        """The root may speak of a package's skill, unless several packages have the name."""
        if scope in self._scopes:
            return True
        holders = [one for one in self.before.scopes if self.old in one.own.skills]
        return not scope.parent and holders == [self._owner]

    def _move_files(self, outputs: dict[str, str]) -> Move:
        move = Move(self.overlay, self.old, self.new)
        for skill in self._skills:
            if source := self.before.scan.sources.get(skill.origin.path):
                move.rename_source(skill, source)
        for item in self._natives:
            move.rename_native(item)
        move.follow_with_links(self._skills, outputs)
        return move

    def _references(self) -> Iterator[Reference]:
        for skill in self._skills:
            yield from own_names(skill, self.files, lambda typed: slug(typed) == self.old)
        yield from name_keys(self._natives, self.old, self.files)
        for scope in filter(self._means_this_skill, self.before.scopes):
            names = (scope if scope in self._scopes else self._owner).names
            found = list(references_in_config(scope.config))
            if not scope.parent and self.files.probe(PERSONAL_FILE).kind:
                own = read_personal(self.files, [])
                found += references_in_lists(layers_in(own, Rank.PERSONAL, "", own.origin))
            for skill in scope.own.outlines().values():
                source = self.before.scan.sources.get(skill.origin.path)
                if not (source and source.boundary):
                    found += references_in_skill(skill)
            yield from (one for one in found if names.find(one.typed) == self.old)

    def _rename_references(self) -> None:
        by_file: dict[str, list[Reference]] = {}
        for reference in self._references():
            by_file.setdefault(self.files.probe(reference.span.path).real, []).append(reference)
        for path, references in by_file.items():
            change = partial(with_name, references=references, name=self.new)
            self.overlay.write(path, patched(self.files.read_bytes(path), path, change))
